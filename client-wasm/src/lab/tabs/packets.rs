//! The latest packets, and one of them opened down to its bits.

use leptos::prelude::*;
use replab_shared::lab::{Direction, Fate, Machine, Packet, PacketField};

use crate::lab::Desk;
use crate::lab::widgets::{button, checkbox, hint, live, primary_button, row};

const MOST_PACKETS: usize = 60;
const MOST_BITS_SHOWN: usize = 64;

pub fn panel(desk: Desk) -> AnyView {
    let opened = desk.glance(move |lab| lab.packet(desk.opened_packet.get()?));
    let shows_all = RwSignal::new(false);
    let latest = desk.glance(move |lab| {
        let is_listed = |packet: &Packet| shows_all.get() || packet.label.is_some();
        lab.packets().filter(is_listed).take(MOST_PACKETS).collect::<Vec<_>>()
    });
    live(move || {
        if let Some(packet) = opened.get() {
            return contents(desk, &packet);
        }
        let all = checkbox(
            "Also those with no news",
            move || shows_all.get(),
            move |on| shows_all.set(on),
        );
        let line = move |packet: Packet| {
            view! {
                <li style=desk.style(Machine::Client(packet.id.client)) class:nothing=packet.fate == Fate::Lost>
                    <button on:click=move |_| desk.open_packet(packet.id)>
                        <small>{packet.id.sent}</small>
                        <span><code>{packet.label.clone()}</code>" "{summary(desk, &packet)}</span>
                    </button>
                </li>
            }
        };
        let list = live(move || latest.get().into_iter().map(line).collect_view().into_any());
        view! {
            {row(vec![hint("Newest first. Pick one to open or drop it."), all])}
            <ol class="lines" on:pointerdown=move |_| desk.is_paused.set(true)>{list}</ol>
        }
        .into_any()
    })
}

fn summary(desk: Desk, packet: &Packet) -> String {
    let way = if packet.id.direction == Direction::Up { "from" } else { "to" };
    let kind = match (packet.is_duplicate, packet.is_resend) {
        (true, _) => "duplicate ",
        (_, true) => "resend ",
        _ => "",
    };
    let fate = match packet.fate {
        Fate::Lost => "lost".into(),
        Fate::InFlight => format!("arrives at tick {}", packet.arrives),
        Fate::Arrived => format!("arrived at tick {}", packet.arrives),
    };
    format!(
        "{kind}{way} {}, {} bytes, {fate}",
        desk.title(Machine::Client(packet.id.client)),
        packet.bytes.len()
    )
}

fn contents(desk: Desk, packet: &Packet) -> AnyView {
    let id = packet.id;
    let field = |PacketField { section, meaning, bits }| {
        let bit =
            |index: usize| if packet.bytes[index / 8] >> (index % 8) & 1 == 1 { '1' } else { '0' };
        let more = (bits.len() > MOST_BITS_SHOWN).then_some('…');
        let digits: String = bits.clone().take(MOST_BITS_SHOWN).map(bit).chain(more).collect();
        view! { <tr><th scope="row">{section}</th><td>{meaning}</td><td>{bits.len()}</td><td><code>{digits}</code></td></tr> }
    };
    let fields = desk.peek(|lab| lab.packet_fields(id)).unwrap_or_default();
    let mut head = vec![hint(format!("Sent at tick {}, {}.", id.sent, summary(desk, packet)))];
    if packet.fate != Fate::Lost {
        head.push(primary_button("Drop this packet", move || desk.act(|lab| lab.drop_packet(id))));
    }
    head.push(button("All packets", move || desk.opened_packet.set(None)));
    let headings =
        ["Part", "Meaning", "Bits", "As sent"].map(|name| view! { <th scope="col">{name}</th> });
    view! {
        {row(head)}
        <table class="fields">
            <thead><tr>{headings}</tr></thead>
            <tbody>{fields.into_iter().map(field).collect_view()}</tbody>
        </table>
    }
    .into_any()
}
