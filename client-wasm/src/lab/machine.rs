//! One machine's card: its name, its world and a footer.

use replab_lab::{Direction, Lab, Machine};
use web_sys::HtmlElement;

use super::keys::{self, ZOOM_STEP};
use super::{LabState, pointer};
use crate::dom::*;
use crate::input::Action;
use crate::panels::weapon_bar;
use crate::panels::widgets::{button, symbol_button};
use crate::render::Pane;

pub fn card(state: LabState, machine: Machine) -> View {
    let pane = el("div.pane").role("img").named("An empty world.");
    state.panes.write_value().add(machine, Pane::new(&pane.cast()));
    keep(pointer::listen(state, machine, &pane.cast()));
    let window = el("div.window")
        .role("group")
        .attr("tabindex", 0)
        .live_attr("aria-label", move || format!("View of {}", state.title(machine)))
        .live_attr("aria-description", move || keys::help(state, machine))
        .on("keydown", move |key| keys::press(state, machine, key))
        .child(pane)
        .child(el("p.keys").role("status").live_text(move || keys::help(state, machine)));

    let player = Watch::new(move || state.player_at(machine));
    let focused: HtmlElement = window.cast();
    let status = live(move || match player.get() {
        Some(client) => play_button(state, client, focused.clone()),
        None => el("p").text("the only true world"),
    });
    let foot = live(move || match player.get() {
        Some(client) => weapons(state, client),
        None => summary(state),
    });
    let (host, placeholder, zoom) = match machine {
        Machine::Server => {
            (live(move || host_name(state, player.get())), View::default(), zoom(state))
        }
        Machine::Client(client) => (View::default(), placeholder(state, client), View::default()),
    };
    let heading = el("h2").live_text(move || state.title(machine)).child(host);
    el("section.machine")
        .live_class("played", move || state.is_played(machine))
        .live_attr("style", move || state.style(machine))
        .live_attr("aria-label", move || state.title(machine))
        .child(el("header").child(heading).child(status))
        .child(window.child(placeholder))
        .child(el("footer").child(foot).child(zoom))
}

fn host_name(state: LabState, host: Option<usize>) -> View {
    let Some(host) = host.map(Machine::Client) else { return View::default() };
    let name = el("span.who").live_attr("style", move || state.style(host));
    View::default().text(" + ").child(name.live_text(move || state.title(host)))
}

fn play_button(state: LabState, client: usize, window: HtmlElement) -> View {
    let is_played = move || state.playing.get() == Some(client);
    let label = move || if is_played() { "you are playing · Esc stops" } else { "click to play" };
    el("button.quiet").live_text(move || label().into()).on_click(move || {
        if is_played() {
            return state.stop_playing();
        }
        state.play(client);
        // Space is for firing now, and must not press this again.
        _ = window.focus();
    })
}

/// Says why a client's pane is empty.
fn placeholder(state: LabState, client: usize) -> View {
    let words = state.watch(move |lab| match state.client_info(client) {
        Some(info) if info.join >= lab.tick() => format!("Joins at tick {}", info.join),
        Some(_) if lab.run().client(client).is_none() => "Disconnected".to_owned(),
        Some(_) if lab.census(Machine::Client(client))[0] == 0 => if state.is_paused.get() {
            "Paused before the level arrived. Press Run."
        } else {
            "Waiting for the level…"
        }
        .to_owned(),
        _ => String::new(),
    });
    el("p.placeholder").live_text(move || words.get())
}

fn weapons(state: LabState, client: usize) -> View {
    let weapons = state.watch(move |lab| lab.weapon_slots(client));
    weapon_bar(weapons, move |command| state.press(client, Action::Command(command)))
}

fn summary(state: LabState) -> View {
    let summary = state.watch_throttled(move |lab: &Lab| {
        let [actors, emitters] = lab.census(Machine::Server);
        let sent =
            |info: &replab_lab::ClientInfo| lab.bytes_per_second(info.index, Direction::Down, 1);
        let bytes: usize = state.clients.read().iter().flat_map(sent).sum();
        format!("{actors} actors · {emitters} emitters · {bytes}\u{a0}B/s")
    });
    el("p.hint").live_text(move || summary.get())
}

fn zoom(state: LabState) -> View {
    let zoom = move |factor| move || state.panes.write_value().zoom(factor);
    el("div.zoom").role("group").named("Zoom").children([
        symbol_button("−", "Zoom out", zoom(1.0 / ZOOM_STEP)),
        symbol_button("+", "Zoom in", zoom(ZOOM_STEP)),
        button("Fit", move || state.reframe()),
    ])
}
