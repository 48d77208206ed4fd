//! What happened lately, and why.

use leptos::prelude::*;
use replab_shared::lab::{Kind, Line};

use crate::lab::widgets::{button, checkbox, hint, live, row};
use crate::lab::{Desk, words};

const MOST_LINES: usize = 80;

pub fn panel(desk: Desk) -> AnyView {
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
        let list =
            live(move || lines.get().into_iter().map(|l| line(desk, l)).collect_view().into_any());
        // A list that moved on between the press and the release would explain the wrong line.
        view! { {row(head)} <ol class="lines" on:pointerdown=move |_| desk.is_paused.set(true)>{list}</ol> }.into_any()
    })
}

fn line(desk: Desk, Line { entry, tick, on, kind, phrase }: Line) -> AnyView {
    view! {
        <li style=desk.style(on) class:crossing=kind == Kind::Carry class:nothing=kind == Kind::Skip>
            <button on:click=move |_| desk.explain(entry)>
                <small>{tick}</small>
                <span>{words::phrase(desk, phrase)}</span>
            </button>
            {super::script::line_button(desk, entry)}
        </li>
    }
    .into_any()
}
