//! One machine's card: its name, its world and a foot.

use leptos::html::Div;
use leptos::prelude::*;
use replab_shared::lab::{Direction, Lab, Machine};

use super::watch::{flag, text};
use super::widgets::{button, symbol_button};
use super::{Desk, pointer, words};
use crate::input::Action;
use crate::panels::WeaponBar;
use crate::render::Pane;

const ZOOM_STEP: f32 = 1.4;

pub fn card(desk: Desk, machine: Machine) -> AnyView {
    let surface = NodeRef::<Div>::new();
    let listeners = StoredValue::new_local(Vec::new());
    surface.on_load(move |surface| {
        desk.screens.write_value().add(machine, Pane::new(&surface));
        listeners.set_value(pointer::listen(desk, machine, &surface));
    });
    let description = desk.glance(move |lab| words::describe(&lab.run().scene(machine)));
    let (status, curtain, foot) = match machine {
        Machine::Server => {
            (view! { <p>"the only true world"</p> }.into_any(), ().into_any(), server_foot(desk))
        }
        Machine::Client(client) => {
            (play_button(desk, client), curtain(desk, client), client_foot(desk, client))
        }
    };
    let is_played = move || desk.playing.get().map(Machine::Client) == Some(machine);
    view! {
        <section class="machine" class:played=flag(is_played) style=text(move || desk.style(machine)) aria-label=text(move || desk.title(machine))>
            <header><h2>{text(move || desk.title(machine))}</h2>{status}</header>
            <div class="window">
                <div class="pane" node_ref=surface role="img" aria-label=text(move || description.get()) />
                {curtain}
            </div>
            <footer>{foot}</footer>
        </section>
    }
    .into_any()
}

fn play_button(desk: Desk, client: usize) -> AnyView {
    let is_played = move || desk.playing.get() == Some(client);
    let toggle = move |click: leptos::ev::MouseEvent| {
        if is_played() {
            desk.let_go()
        } else {
            desk.play(client)
        }
        // Space is for firing now, and must not press this again.
        let _ = event_target::<web_sys::HtmlElement>(&click).blur();
    };
    let label = move || if is_played() { "you are playing · Esc stops" } else { "click to play" };
    view! { <button class="quiet" on:click=toggle>{text(label)}</button> }.into_any()
}

/// Says why a client's pane is empty.
fn curtain(desk: Desk, client: usize) -> AnyView {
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
    view! { <p class="curtain">{text(move || words.get())}</p> }.into_any()
}

fn client_foot(desk: Desk, client: usize) -> AnyView {
    let weapons = desk.watch(move |lab| lab.weapon_slots(client));
    let on_command = move |command| desk.press(client, Action::Command(command));
    view! { <WeaponBar weapons=Signal::derive(move || weapons.get()) on_command /> }.into_any()
}

fn server_foot(desk: Desk) -> AnyView {
    let summary = desk.glance(move |lab: &Lab| {
        let [actors, emitters] = lab.census(Machine::Server);
        let sent = |guest: &replab_shared::lab::Guest| {
            lab.bytes_per_second(guest.index, Direction::Down, 1)
        };
        let bytes: usize = desk.guests.read().iter().flat_map(sent).sum();
        format!("{actors} actors · {emitters} emitters · {bytes}\u{a0}B/s")
    });
    let zoom = move |factor| move || desk.screens.write_value().zoom(factor);
    view! {
        <p class="hint">{text(move || summary.get())}</p>
        <div class="zoom" role="group" aria-label="Zoom">
            {symbol_button("−", "Zoom out", zoom(1.0 / ZOOM_STEP))}
            {symbol_button("+", "Zoom in", zoom(ZOOM_STEP))}
            {button("Fit", move || desk.reframe())}
        </div>
    }
    .into_any()
}
