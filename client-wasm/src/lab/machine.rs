//! One machine's card: its name, its world and a foot.

use replab_shared::lab::{Direction, Lab, Machine};
use web_sys::HtmlElement;

use super::keys::{self, ZOOM_STEP};
use super::{Desk, pointer};
use crate::dom::*;
use crate::input::Action;
use crate::panels::weapon_bar;
use crate::panels::widgets::{button, symbol_button};
use crate::render::Pane;

pub fn card(desk: Desk, machine: Machine) -> View {
    let pane = el("div.pane").role("img").named("An empty world.");
    desk.screens.write_value().add(machine, Pane::new(&pane.cast()));
    keep(pointer::listen(desk, machine, &pane.cast()));
    let window = el("div.window")
        .role("group")
        .attr("tabindex", 0)
        .live_attr("aria-label", move || format!("View of {}", desk.title(machine)))
        .live_attr("aria-description", move || keys::help(desk, machine))
        .on("keydown", move |key| keys::press(desk, machine, key))
        .child(pane)
        .child(el("p.keys").role("status").live_text(move || keys::help(desk, machine)));

    let player = Watch::new(move || desk.player_at(machine));
    let focused: HtmlElement = window.cast();
    let status = live(move || match player.get() {
        Some(client) => play_button(desk, client, focused.clone()),
        None => el("p").text("the only true world"),
    });
    let foot = live(move || match player.get() {
        Some(client) => weapons(desk, client),
        None => summary(desk),
    });
    let (host, curtain, zoom) = match machine {
        Machine::Server => {
            (live(move || host_name(desk, player.get())), View::default(), zoom(desk))
        }
        Machine::Client(client) => (View::default(), curtain(desk, client), View::default()),
    };
    let heading = el("h2").live_text(move || desk.title(machine)).child(host);
    el("section.machine")
        .live_class("played", move || desk.is_played(machine))
        .live_attr("style", move || desk.style(machine))
        .live_attr("aria-label", move || desk.title(machine))
        .child(el("header").child(heading).child(status))
        .child(window.child(curtain))
        .child(el("footer").child(foot).child(zoom))
}

fn host_name(desk: Desk, host: Option<usize>) -> View {
    let Some(host) = host.map(Machine::Client) else { return View::default() };
    let name = el("span.who").live_attr("style", move || desk.style(host));
    View::default().text(" + ").child(name.live_text(move || desk.title(host)))
}

fn play_button(desk: Desk, client: usize, window: HtmlElement) -> View {
    let is_played = move || desk.playing.get() == Some(client);
    let label = move || if is_played() { "you are playing · Esc stops" } else { "click to play" };
    el("button.quiet").live_text(move || label().into()).on_click(move || {
        if is_played() {
            return desk.let_go();
        }
        desk.play(client);
        // Space is for firing now, and must not press this again.
        _ = window.focus();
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

fn weapons(desk: Desk, client: usize) -> View {
    let weapons = desk.watch(move |lab| lab.weapon_slots(client));
    weapon_bar(weapons, move |command| desk.press(client, Action::Command(command)))
}

fn summary(desk: Desk) -> View {
    let summary = desk.glance(move |lab: &Lab| {
        let [actors, emitters] = lab.census(Machine::Server);
        let sent = |guest: &replab_shared::lab::Guest| {
            lab.bytes_per_second(guest.index, Direction::Down, 1)
        };
        let bytes: usize = desk.guests.read().iter().flat_map(sent).sum();
        format!("{actors} actors · {emitters} emitters · {bytes}\u{a0}B/s")
    });
    el("p.hint").live_text(move || summary.get())
}

fn zoom(desk: Desk) -> View {
    let zoom = move |factor| move || desk.screens.write_value().zoom(factor);
    el("div.zoom").role("group").named("Zoom").children([
        symbol_button("−", "Zoom out", zoom(1.0 / ZOOM_STEP)),
        symbol_button("+", "Zoom in", zoom(ZOOM_STEP)),
        button("Fit", move || desk.reframe()),
    ])
}
