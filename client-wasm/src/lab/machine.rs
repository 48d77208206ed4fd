//! One machine's card: its name, its world and a foot.

use replab_shared::lab::{Direction, Lab, Machine};
use web_sys::HtmlElement;

use super::{Desk, pointer, words};
use crate::dom::*;
use crate::input::Action;
use crate::panels::weapon_bar;
use crate::panels::widgets::{button, symbol_button};
use crate::render::Pane;

const ZOOM_STEP: f32 = 1.4;

pub fn card(desk: Desk, machine: Machine) -> View {
    let description = desk.glance(move |lab| words::describe(&lab.run().scene(machine)));
    let pane = el("div.pane").role("img").live_attr("aria-label", move || description.get());
    desk.screens.write_value().add(machine, Pane::new(&pane.cast()));
    keep(pointer::listen(desk, machine, &pane.cast()));
    let (status, curtain, foot) = match machine {
        Machine::Server => {
            (el("p").text("the only true world"), View::default(), server_foot(desk))
        }
        Machine::Client(client) => {
            (play_button(desk, client), curtain(desk, client), client_foot(desk, client))
        }
    };
    el("section.machine")
        .live_class("played", move || desk.playing.get().map(Machine::Client) == Some(machine))
        .live_attr("style", move || desk.style(machine))
        .live_attr("aria-label", move || desk.title(machine))
        .child(el("header").child(el("h2").live_text(move || desk.title(machine))).child(status))
        .child(el("div.window").child(pane).child(curtain))
        .child(el("footer").child(foot))
}

fn play_button(desk: Desk, client: usize) -> View {
    let is_played = move || desk.playing.get() == Some(client);
    let label = move || if is_played() { "you are playing · Esc stops" } else { "click to play" };
    let button = el("button.quiet").live_text(move || label().into());
    let focused: HtmlElement = button.cast();
    button.on_click(move || {
        if is_played() {
            desk.let_go()
        } else {
            desk.play(client)
        }
        // Space is for firing now, and must not press this again.
        _ = focused.blur();
    })
}

/// Says why a client's pane is empty.
fn curtain(desk: Desk, client: usize) -> View {
    let words = desk.watch(move |lab| match desk.guest(client) {
        Some(guest) if guest.join >= lab.tick() => format!("Joins at tick {}", guest.join),
        Some(_) if lab.run().client(client).is_none() => "Disconnected".to_owned(),
        Some(_) if lab.census(Machine::Client(client))[0] == 0 => if desk.is_paused.get() {
            "Paused before the level arrived. Press Run."
        } else {
            "Waiting for the level…"
        }
        .to_owned(),
        _ => String::new(),
    });
    el("p.curtain").live_text(move || words.get())
}

fn client_foot(desk: Desk, client: usize) -> View {
    let weapons = desk.watch(move |lab| lab.weapon_slots(client));
    weapon_bar(weapons, move |command| desk.press(client, Action::Command(command)))
}

fn server_foot(desk: Desk) -> View {
    let summary = desk.glance(move |lab: &Lab| {
        let [actors, emitters] = lab.census(Machine::Server);
        let sent = |guest: &replab_shared::lab::Guest| {
            lab.bytes_per_second(guest.index, Direction::Down, 1)
        };
        let bytes: usize = desk.guests.read().iter().flat_map(sent).sum();
        format!("{actors} actors · {emitters} emitters · {bytes}\u{a0}B/s")
    });
    let zoom = move |factor| move || desk.screens.write_value().zoom(factor);
    let buttons = el("div.zoom").role("group").named("Zoom").children([
        symbol_button("−", "Zoom out", zoom(1.0 / ZOOM_STEP)),
        symbol_button("+", "Zoom in", zoom(ZOOM_STEP)),
        button("Fit", move || desk.reframe()),
    ]);
    group([el("p.hint").live_text(move || summary.get()), buttons])
}
