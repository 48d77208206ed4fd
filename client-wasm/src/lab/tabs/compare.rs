//! One actor on every machine.

use super::{actor_select, subject};
use crate::dom::*;
use crate::lab::LabState;
use crate::panels::widgets::{checkbox, row};
use crate::panels::{Column, compare};

pub fn panel(state: LabState) -> View {
    let actor = subject(state);
    let columns = state.watch(move |lab| {
        let column = |machine| Column {
            name: lab.run().name(machine).to_string(),
            style: state.style(machine),
            actors: lab.actor_on(machine, &actor.read()),
        };
        state.machines().into_iter().map(column).collect::<Vec<_>>()
    });
    let level = move || state.peek(|lab| lab.scenario().level.clone());
    let show_ghosts = move |is_on| {
        state.shows_ghosts.set(is_on);
        state.redraw();
    };
    let ghosts =
        checkbox("Outline the server’s pawns", move || state.shows_ghosts.get(), show_ghosts);
    el("div.comparing").children([
        actor_select(state, actor),
        compare(level, actor, columns),
        row(vec![ghosts]),
    ])
}
