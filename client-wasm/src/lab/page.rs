//! The Lab's layout: narration, the machines, the timeline and the tabs.

use leptos::prelude::*;
use replab_shared::lab::{Lab, Machine};

use super::desk::MOST_CLIENTS;
use super::watch::{Watch, flag, text};
use super::widgets::{button, live, primary_button};
use super::{Desk, address, machine, tabs, timeline, transport, wire, words};
use crate::interface;

/// More than this is set in smaller type, to fit its two lines.
const LONG_NARRATION_BYTES: usize = 170;

pub fn page(desk: Desk) -> AnyView {
    address::follow(desk);
    transport::start_clock(desk);
    interface::publish(move || desk.peek(|lab| lab.run().machines()));
    window_event_listener(leptos::ev::keydown, move |key| {
        if key.key() == "Escape" {
            desk.let_go();
        }
    });
    let title = desk.glance(|lab| lab.scenario().title().map(str::to_owned));
    Effect::new(move || {
        document().set_title(&title.get().map_or("Replab".into(), |t| t + " · Replab"))
    });

    let is_crowded = move || desk.guests.read().len() > 2;
    view! {
        <main class="lab" class:crowded=flag(is_crowded) class:tall=flag(move || tabs::is_tall(desk))>
            <h1>{text(move || title.get().unwrap_or("The Lab".into()))}</h1>
            {narration(desk)}
            {notice(desk)}
            <div class="machines">
                {side(desk, true)}
                {machine::card(desk, Machine::Server)}
                {side(desk, false)}
            </div>
            <section class="card time" aria-label="Time">
                {transport::transport(desk)}
                {timeline::timeline(desk)}
            </section>
            {tabs::tabs(desk)}
        </main>
    }
    .into_any()
}

fn narration(desk: Desk) -> AnyView {
    let story = desk.watch(Lab::narration);
    let is_long = Watch::new(move || story.read().phrase.to_string().len() > LONG_NARRATION_BYTES);
    let has_story = Watch::new(move || story.read().entry.is_some());
    let why = move || story.get_untracked().entry.into_iter().for_each(|e| desk.explain(e));
    let has_room = Watch::new(move || desk.guests.read().len() < MOST_CLIENTS);
    let has_plate = desk.glance(move |_| desk.errand().is_some());
    let add = move || {
        desk.act(|lab| lab.add_latecomer().map(drop));
        desk.is_paused.set(false);
    };
    let when = |shown: Watch<bool>, part: Box<dyn Fn() -> AnyView + Send>| {
        live(move || if shown.get() { part() } else { ().into_any() })
    };
    view! {
        <div class="narration">
            // While it runs it changes too often to be read aloud.
            <p class:long=flag(move || is_long.get()) role="status" aria-live=text(move || if desk.is_paused.get() { "polite" } else { "off" })>
                {live(move || words::phrase(desk, story.get().phrase))}
            </p>
            <div class="row">
                {when(has_story, Box::new(move || button("Why?", why)))}
                {when(has_room, Box::new(move || button("Add a latecomer", add)))}
                {when(has_plate, Box::new(move || primary_button("Step on the plate", move || desk.step_on_plate())))}
            </div>
        </div>
    }
    .into_any()
}

fn notice(desk: Desk) -> AnyView {
    let content = move || match desk.notice.get() {
        Some(notice) => {
            (view! { <p>{notice}</p> }, button("Dismiss", move || desk.notice.set(None))).into_any()
        }
        None => ().into_any(),
    };
    view! { <div class="alert" role="alert">{live(content)}</div> }.into_any()
}

/// The clients on one side of the server, each with its wire.
fn side(desk: Desk, is_left: bool) -> AnyView {
    let clients = move || {
        let guests = desk.guests.read();
        guests.iter().skip(usize::from(!is_left)).step_by(2).map(|g| g.index).collect::<Vec<_>>()
    };
    let berth = move |client| {
        let (card, wire) =
            (machine::card(desk, Machine::Client(client)), wire::wire(desk, client, is_left));
        view! { <div class="berth">{if is_left { [card, wire] } else { [wire, card] }}</div> }
    };
    view! { <div class="side"><For each=clients key=|client| *client children=berth /></div> }
        .into_any()
}
