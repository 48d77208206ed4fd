//! The scenario's text, which follows whatever is done in the Lab and can be typed in.

use leptos::html::Textarea;
use leptos::prelude::*;
use replab_shared::lab::{Lab, starters};
use replab_shared::{Scenario, ScenarioError};

use crate::lab::Desk;
use crate::lab::share::file_opener;
use crate::lab::watch;
use crate::lab::watch::Watch;
use crate::lab::widgets::{button, live, primary_button, row, select};

const START: &str = "Start from…";

pub fn panel(desk: Desk) -> AnyView {
    let area = NodeRef::<Textarea>::new();
    let running = desk.glance(|lab: &Lab| lab.text().to_owned());
    let text = move || desk.unapplied.get().unwrap_or_else(|| running.get());
    let fault =
        RwSignal::new(desk.unapplied.get_untracked().and_then(|text| Scenario::parse(&text).err()));
    let apply = move || {
        let text = untrack(text);
        fault.set(desk.set_text(&text).err());
        match fault.get_untracked().zip(area.get_untracked()) {
            Some((fault, area)) => select_line(&area, &text, &fault),
            None => desk.is_paused.set(false),
        }
    };
    let revert = move || {
        desk.unapplied.set(None);
        fault.set(None);
    };
    let start = move |name: String| {
        if let Some((_, text)) = starters().into_iter().find(|(of, _)| *of == name) {
            fault.set(desk.set_text(&text).err());
            desk.picked.set(String::new());
            desk.is_paused.set(false);
        }
    };
    let names =
        || [START].into_iter().chain(starters().map(|(name, _)| name)).map(String::from).collect();
    let state = Watch::new(move || (desk.unapplied.read().is_some(), desk.undos.read().is_empty()));
    let controls = vec![
        primary_button("Apply", apply),
        live(move || match state.get() {
            (true, _) => button("Revert", revert),
            (false, false) => button("Undo", move || desk.undo()),
            (false, true) => ().into_any(),
        }),
        select(START, names, || START.into(), start),
        file_opener(desk, move || fault.set(None)),
    ];
    let message = move || {
        fault.get().map(|fault| {
            format!(
                "Line {}: {}. The last good scenario is still running.",
                fault.line(),
                fault.message().trim_end_matches('.')
            )
        })
    };
    view! {
        <div class="editor">
            {row(controls)}
            <p class="fault" role="alert">{watch::text(move || message().unwrap_or_default())}</p>
            <textarea node_ref=area aria-label="Scenario" spellcheck="false" autocapitalize="off" wrap="off"
                prop:value=watch::text(text)
                on:input=move |typed| desk.unapplied.set(Some(event_target_value(&typed)))
                on:keydown=move |key| if key.key() == "Enter" && (key.ctrl_key() || key.meta_key()) { apply() } />
        </div>
    }
    .into_any()
}

fn select_line(area: &web_sys::HtmlTextAreaElement, text: &str, fault: &ScenarioError) {
    // The browser counts in UTF-16.
    let start_of = |line: usize| {
        text.split_inclusive('\n').take(line - 1).flat_map(str::encode_utf16).count() as u32
    };
    let (start, end) = (start_of(fault.line()), start_of(fault.line() + 1));
    // Taking the focus scrolls to a caret, but not to a selection.
    let _ = area.set_selection_range(start, start).and(area.blur()).and(area.focus());
    let _ = area.set_selection_range(start, end);
}
