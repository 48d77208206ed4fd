//! One actor on every machine.

use leptos::prelude::*;

use super::{actor_select, subject};
use crate::lab::Desk;
use crate::lab::widgets::{checkbox, row};
use crate::panels::{Column, Compare};

pub fn panel(desk: Desk) -> AnyView {
    let actor = subject(desk);
    let columns = desk.watch(move |lab| {
        let column = |machine| Column {
            name: lab.run().name(machine).to_string(),
            style: desk.style(machine),
            actors: lab.actor_on(machine, &actor.read()),
        };
        desk.machines().into_iter().map(column).collect::<Vec<_>>()
    });
    let level = Signal::derive(move || desk.peek(|lab| lab.scenario().level().clone()));
    let show_ghosts = move |is_on| {
        desk.shows_ghosts.set(is_on);
        desk.redraw();
    };
    let ghosts =
        checkbox("Outline the server’s pawns", move || desk.shows_ghosts.get(), show_ghosts);
    view! {
        <div class="comparing">
            {actor_select(desk, actor)}
            <Compare level actor=Signal::derive(move || actor.get()) columns=Signal::derive(move || columns.get()) />
            {row(vec![ghosts])}
        </div>
    }
    .into_any()
}
