//! The Lab's layout: narration, the machines, the timeline and the tabs.

use gloo_events::EventListener;
use replab_shared::lab::{Lab, Machine};
use wasm_bindgen::JsCast;
use web_sys::KeyboardEvent;

use super::desk::MOST_CLIENTS;
use super::{Desk, address, lesson, machine, share, tabs, timeline, transport, wire, words};
use crate::dom::*;
use crate::panels::masthead;
use crate::panels::widgets::{alert, button, primary_button, row};
use crate::{class, interface};

/// More than this is set in smaller type, to fit its two lines.
const LONG_NARRATION_BYTES: usize = 170;

pub fn page() -> View {
    if lesson::leave_for_linked_lesson() {
        return View::default();
    }
    let desk = Desk::new();
    address::follow(desk);
    let title = desk.glance(|lab| lab.scenario().title().map(str::to_owned));
    effect(move || document().set_title(&title.get().map_or("Replab".into(), |t| t + " · Replab")));
    let heading = el("h1.unseen").live_text(move || title.get().unwrap_or("The Lab".into()));
    let start =
        class::start_link().on_click(move || class::offer_level(&desk.peek(Lab::authors_text)));
    group([
        masthead("Lab", group([share::share_button(desk), start])),
        bench(desk, el("main.lab").child(heading)),
    ])
}

/// Fills `lab` with the machines and the tools, and sets them going.
pub(super) fn bench(desk: Desk, lab: View) -> View {
    transport::start_clock(desk);
    interface::publish(move || desk.peek(|lab| lab.run().machines()));
    keep(EventListener::new(&window(), "keydown", move |key| {
        if key.dyn_ref().is_some_and(|key: &KeyboardEvent| key.key() == "Escape") {
            desk.let_go();
        }
    }));

    let machines = [side(desk, true), machine::card(desk, Machine::Server), side(desk, false)];
    let time = [transport::transport(desk), timeline::timeline(desk)];
    lab.live_class("crowded", move || {
        [true, false].iter().any(|side| desk.clients_beside(*side).len() > 1)
    })
    .live_class("editing", move || desk.tab.get() == "Edit")
    .live_class("tall", move || tabs::is_tall(desk))
    .child(narration(desk))
    .child(alert(desk.notice))
    .child(el("div.machines").children(machines))
    .child(el("section.card.time").named("Time").children(time))
    .child(tabs::tabs(desk))
}

fn narration(desk: Desk) -> View {
    let story = desk.watch(Lab::narration);
    let why = move || story.get().entry.into_iter().for_each(|entry| desk.explain(entry));
    let has_plate = desk.glance(move |_| desk.errand().is_some());
    let add = move || {
        desk.act(|lab| lab.add_latecomer().map(drop));
        desk.is_paused.set(false);
    };
    let line = el("p")
        .role("status")
        .live_class("long", move || story.read().phrase.to_string().len() > LONG_NARRATION_BYTES)
        // While it runs it changes too often to be read aloud.
        .live_attr("aria-live", move || if desk.is_paused.get() { "polite" } else { "off" }.into())
        .child(live(move || words::phrase(desk, &story.read().phrase)));
    let is_free = !desk.is_lesson.get_value();
    el("div.narration").child(line).child(row(vec![
        when(move || story.read().entry.is_some(), move || button("Why?", why)),
        when(
            move || is_free && desk.guests.read().len() < MOST_CLIENTS,
            move || button("Add a latecomer", add),
        ),
        when(
            move || is_free && has_plate.get(),
            move || primary_button("Step on the plate", move || desk.step_on_plate()),
        ),
    ]))
}

/// The clients on one side of the server, each with its wire.
fn side(desk: Desk, is_left: bool) -> View {
    let berth = move |&client: &usize| {
        let (card, wire) =
            (machine::card(desk, Machine::Client(client)), wire::wire(desk, client, is_left));
        el("div.berth").children(if is_left { [card, wire] } else { [wire, card] })
    };
    el("div.side").child(each(move || desk.clients_beside(is_left), berth))
}
