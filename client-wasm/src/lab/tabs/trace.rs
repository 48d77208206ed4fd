//! What happened lately, and why.

use replab_shared::lab::{Kind, Line};
use web_sys::Event;

use crate::dom::*;
use crate::lab::{Desk, words};
use crate::panels::widgets::{button, checkbox, hint, row};

const MOST_LINES: usize = 80;

pub fn panel(desk: Desk) -> View {
    let is_complete = RwSignal::new(false);
    let chain = desk.glance(move |lab| {
        desk.explained.get().map(|entry| lab.explain(entry)).unwrap_or_default()
    });
    let latest = desk.glance(move |lab| lab.trace(is_complete.get(), MOST_LINES));
    live(move || {
        let (head, lines) = if chain.read().is_empty() {
            let every =
                checkbox("Every call", move || is_complete.get(), move |on| is_complete.set(on));
            (vec![hint("Newest first. Pick a line to see its causes."), every], latest)
        } else {
            let back = button("Whole trace", move || desk.explained.set(None));
            (vec![hint("Its causes, from first to last."), back], chain)
        };
        let list = el("ol.lines")
            // A list that moved on between the press and the release would explain the wrong line.
            .on("pointerdown", move |_: &Event| desk.is_paused.set(true))
            .child(each(move || lines.get(), move |told| line(desk, told)));
        group([row(head), list])
    })
}

fn line(desk: Desk, &Line { entry, tick, on, kind, ref phrase }: &Line) -> View {
    let button = el("button")
        .child(el("small").text(tick.to_string()))
        .child(el("span").child(words::phrase(desk, phrase)));
    el("li")
        .attr("style", desk.style(on))
        .class_if(kind == Kind::Carry, "crossing")
        .class_if(kind == Kind::Skip, "nothing")
        .child(button.on_click(move || desk.explain(entry)))
        .child(super::script::line_button(desk, entry))
}
