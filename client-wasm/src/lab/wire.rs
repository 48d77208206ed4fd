//! The link between a client's pane and the server's, with the packets that are on it.

use leptos::prelude::*;
use replab_shared::lab::{Direction, Fate, Link, Packet, Quality};

use super::Desk;
use super::watch::{Watch, text};

/// A packet goes each way in most ticks. Of those with no news, one in this many is drawn.
const PLAIN_PACKET_TICKS: u32 = 4;
const MOST_DELAY_MS: f64 = 500.0;

/// `is_left` says on which side of the server the client is.
pub fn wire(desk: Desk, client: usize, is_left: bool) -> AnyView {
    let link = Watch::new(move || desk.guest(client).map(|guest| guest.link).unwrap_or_default());
    let dragged = RwSignal::new(None::<f64>);
    let delay = move || dragged.get().unwrap_or(link.get().down.delay_ms);
    let set_delay = move |_| {
        let (delay_ms, Link { up, down }) = (untrack(delay), link.get_untracked());
        let [up, down] = [up, down].map(|way| Quality { delay_ms, ..way });
        desk.act(|lab| lab.set_link(client, Link { up, down }));
        dragged.set(None);
    };
    let loss = move || match link.get().down.loss.max(link.get().up.loss) {
        0.0 => "no loss".to_owned(),
        loss => format!("{:.0}% lost", loss * 100.0),
    };
    let name =
        move || format!("Delay of {}", desk.guest(client).map(|g| g.name).unwrap_or_default());
    let packets = desk.watch(move |lab| lab.on_wires(client));
    view! {
        <div class="wire">
            <div class="dial">
                <p><b>{text(move || format!("{} ms", delay()))}</b>" one way"</p>
                <p>{text(loss)}</p>
                <input type="range" max=MOST_DELAY_MS step="10" aria-label=text(name) prop:value=text(delay)
                    on:input=move |moved| dragged.set(event_target_value(&moved).parse().ok())
                    on:change=set_delay />
            </div>
            {strand(desk, packets, Direction::Down, is_left)}
            {strand(desk, packets, Direction::Up, !is_left)}
        </div>
    }
    .into_any()
}

/// One way of the link. The Packets tab has the same for the keyboard and for screen readers.
fn strand(
    desk: Desk,
    packets: Watch<Vec<Packet>>,
    direction: Direction,
    is_leftward: bool,
) -> AnyView {
    let drawn = move || {
        let is_drawn = |packet: &Packet| {
            let stands_out = packet.label.is_some() || packet.fate == Fate::Lost;
            packet.id.direction == direction
                && (stands_out || packet.id.sent.is_multiple_of(PLAIN_PACKET_TICKS))
        };
        packets.get().into_iter().filter(is_drawn).collect::<Vec<_>>()
    };
    let key = |packet: &Packet| {
        (
            packet.id.sent,
            packet.arrives,
            packet.fate == Fate::Lost,
            packet.label.clone(),
            packet.is_duplicate,
        )
    };
    let dot = move |Packet { id, arrives, fate, label, is_resend, .. }: Packet| {
        let is_lost = fate == Fate::Lost;
        let prefix = if is_lost {
            "✕ "
        } else if is_resend {
            "↻ "
        } else {
            ""
        };
        view! {
            <span class="packet" class:news=label.is_some() class:lost=is_lost
                style=format!("--sent: {}; --arrives: {arrives}", id.sent)
                on:pointerdown=move |_| desk.open_packet(id)>
                {format!("{prefix}{}", label.clone().unwrap_or_default())}
            </span>
        }
    };
    let cargo = if direction == Direction::Down { "state" } else { "input" };
    view! {
        <div class="strand" class:leftward=is_leftward aria-hidden="true">
            <div class="line" style=text(move || format!("--time: {:.2}", desk.time.get()))>
                <For each=drawn key=key children=dot />
            </div>
            <p>{cargo}<span class="way">{if is_leftward { " ←" } else { " →" }}</span></p>
        </div>
    }
    .into_any()
}
