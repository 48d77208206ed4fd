//! The Lab's layout: narration, the machines, the timeline and the tabs.

use gloo_events::EventListener;
use replab_lab::{Lab, Machine};
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use super::state::MOST_CLIENTS;
use super::{LabState, address, lesson, machine, share, tabs, timeline, transport, wire, words};
use crate::dom::*;
use crate::panels::widgets::{alert, button, primary_button, row};
use crate::panels::{masthead, start_classroom_link};
use crate::{classroom, interface};

/// More than this is set in smaller type, to fit its two lines.
const LONG_NARRATION_BYTES: usize = 170;

pub fn page() -> View {
    if lesson::leave_for_linked_lesson() {
        return View::default();
    }
    let state = LabState::new();
    address::follow(state);
    let title = state.watch_throttled(|lab| lab.scenario().title.as_deref().map(str::to_owned));
    effect(move || document().set_title(&title.get().map_or("Replab".into(), |t| t + " · Replab")));
    let heading = el("h1.unseen").live_text(move || title.get().unwrap_or("The Lab".into()));
    let start = start_classroom_link()
        .on_click(move || classroom::offer_level(&state.peek(Lab::authors_text)));
    group([
        masthead("Lab", group([share::share_button(state), start])),
        layout(state, el("main.lab").child(heading)),
    ])
}

/// Fills `lab` with the machines and the tools, and sets them going.
pub(super) fn layout(state: LabState, lab: View) -> View {
    transport::start_clock(state);
    interface::publish_run();
    interface::publish_machines(move || state.peek(|lab| lab.run().machines()));
    keep(EventListener::new(&window(), "keydown", move |key| {
        if key.dyn_ref().is_some_and(|key: &KeyboardEvent| key.key() == "Escape") {
            state.stop_playing();
        }
    }));

    let machines = [side(state, true), machine::card(state, Machine::Server), side(state, false)];
    let time = [transport::transport(state), timeline::timeline(state)];
    lab.live_class("crowded", move || {
        [true, false].iter().any(|side| state.clients_beside(*side).len() > 1)
    })
    .live_class("editing", move || state.tab.get() == "Edit")
    .live_class("tall", move || tabs::is_tall(state))
    .child(narration(state))
    .child(alert(state.notice))
    .child(el("div.machines").children(machines))
    .child(el("section.card.time").named("Time").children(time))
    .child(tabs::tabs(state))
}

fn narration(state: LabState) -> View {
    let story = state.watch(Lab::narration);
    let why = move || story.get().entry.into_iter().for_each(|entry| state.explain(entry));
    let has_plate = state.watch_throttled(move |_| state.plate_walk().is_some());
    let add = move || {
        state.act(|lab| lab.add_latecomer().map(drop));
        state.is_paused.set(false);
    };
    let line = el("p")
        .role("status")
        .live_class("long", move || story.read().phrase.to_string().len() > LONG_NARRATION_BYTES)
        // While it runs it changes too often to be read aloud.
        .live_attr("aria-live", move || if state.is_paused.get() { "polite" } else { "off" }.into())
        .child(live(move || words::phrase(state, &story.read().phrase)));
    let is_free = !state.is_lesson.get_value();
    el("div.narration").child(line).child(row(vec![
        when(move || story.read().entry.is_some(), move || button("Why?", why)),
        when(
            move || is_free && state.clients.read().len() < MOST_CLIENTS,
            move || button("Add a latecomer", add),
        ),
        when(
            move || is_free && has_plate.get(),
            move || primary_button("Step on the plate", move || state.step_on_plate()),
        ),
    ]))
}

/// The clients on one side of the server, each with its wire.
fn side(state: LabState, is_left: bool) -> View {
    let linked_client = move |&client: &usize| {
        let (card, wire) =
            (machine::card(state, Machine::Client(client)), wire::wire(state, client, is_left));
        el("div.linked-client").children(if is_left { [card, wire] } else { [wire, card] })
    };
    el("div.side").child(each(move || state.clients_beside(is_left), linked_client))
}
