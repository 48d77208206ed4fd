//! One actor on every machine.

use super::{actor_select, subject};
use crate::dom::*;
use crate::lab::Desk;
use crate::panels::widgets::{checkbox, row};
use crate::panels::{Column, compare};

pub fn panel(desk: Desk) -> View {
    let actor = subject(desk);
    let columns = desk.watch(move |lab| {
        let column = |machine| Column {
            name: lab.run().name(machine).to_string(),
            style: desk.style(machine),
            actors: lab.actor_on(machine, &actor.read()),
        };
        desk.machines().into_iter().map(column).collect::<Vec<_>>()
    });
    let level = move || desk.peek(|lab| lab.scenario().level().clone());
    let show_ghosts = move |is_on| {
        desk.shows_ghosts.set(is_on);
        desk.redraw();
    };
    let ghosts =
        checkbox("Outline the server’s pawns", move || desk.shows_ghosts.get(), show_ghosts);
    el("div.comparing").children([
        actor_select(desk, actor),
        compare(level, actor, columns),
        row(vec![ghosts]),
    ])
}
