//! The scenario's UnrealScript: an editor, and controls for what it declares.

mod controls;
mod editor;

use leptos::prelude::*;
use replab_shared::lab::{EXAMPLE_SCRIPT, Machine};
use replab_shared::script::{Diagnostic, sources};

use crate::lab::Desk;
use crate::lab::widgets::{button, checkbox, live, primary_button, row, select};

/// What outlasts a visit to another tab.
#[derive(Clone, Copy, Default)]
pub struct Workbench {
    /// Which of the scenario's scripts is open.
    open: RwSignal<usize>,
    /// What has been typed and not yet applied.
    unapplied: RwSignal<Option<String>>,
    /// The line that the trace or a message has led to.
    pointed: RwSignal<Option<usize>>,
}

pub fn panel(desk: Desk) -> AnyView {
    let Workbench { open, unapplied, pointed } = desk.workbench;
    let count = desk.glance(|lab| sources(lab.scenario().level()).count());
    let index = Memo::new(move |_| open.get().min(count.get().saturating_sub(1)));
    let running = desk.glance(move |lab| {
        let source = sources(lab.scenario().level()).nth(index.get());
        source.map_or(String::new(), |(_, text)| text.to_owned())
    });
    let text = Memo::new(move |_| unapplied.get().unwrap_or_else(|| running.get()));
    let is_changed = Memo::new(move |_| *text.read() != *running.read());
    let diagnostics = Memo::new(move |_| {
        is_changed.track();
        desk.peek(|lab| lab.check_script(index.get(), &text.read()))
    });

    let apply = move || {
        if let Some(error) = diagnostics.get_untracked().iter().find(|found| found.is_error) {
            return pointed.set((error.source == index.get_untracked()).then_some(error.line));
        }
        desk.edit(|lab| lab.set_script(index.get_untracked(), &text.read_untracked()));
        if desk.notice.read_untracked().is_none() {
            unapplied.set(None);
            desk.is_paused.set(false);
        }
    };
    let example = move || {
        unapplied.set(Some(EXAMPLE_SCRIPT.into()));
        apply();
    };
    let state = Memo::new(move |_| (is_changed.get(), text.read().is_empty()));
    let name = |index: usize| format!("Script {}", index + 1);
    let choose = move |chosen: String| match unapplied.get().filter(|_| is_changed.get()) {
        Some(_) => desk.notice.set(Some("Apply or revert this script first.".into())),
        None => {
            show(desk, (0..count.get()).find(|index| name(*index) == chosen).unwrap_or(0), None)
        }
    };
    let head = row(vec![
        primary_button("Apply", apply),
        live(move || match state.get() {
            (true, _) => button("Revert", move || unapplied.set(None)),
            (false, true) => button("Try an example", example),
            (false, false) => ().into_any(),
        }),
        live(move || match count.get() {
            0 | 1 => ().into_any(),
            count => select(
                "Script",
                move || (0..count).map(name).collect(),
                move || name(index.get()),
                choose,
            ),
        }),
        engine_switch(desk),
    ]);
    let editor = editor::editor(desk, editor::Page { index, text, is_changed, diagnostics }, apply);
    let messages = live(move || {
        diagnostics
            .read()
            .iter()
            .map(|found| message(desk, found, index.get()))
            .collect_view()
            .into_any()
    });
    view! {
        <div class="script">
            {editor}
            <div class="beside">
                {head}
                <ul class="diagnostics" aria-label="Errors and lints" aria-live="polite">{messages}</ul>
                {controls::controls(desk)}
            </div>
        </div>
    }
    .into_any()
}

fn message(desk: Desk, found: &Diagnostic, open: usize) -> AnyView {
    let (source, line) = (found.source, found.line);
    let kind = if found.is_error { "Error" } else { "Lint" };
    let script = if source == open { String::new() } else { format!("script {}, ", source + 1) };
    let fix = found.fix.as_ref().map_or(String::new(), |fix| format!(". Fix: {fix}"));
    let words =
        format!("{kind} at {script}line {line}, column {}: {}{fix}", found.column, found.message);
    // What stands in backticks is code.
    let part = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned().into_any(),
        _ => view! { <code>{part.to_owned()}</code> }.into_any(),
    };
    let parts: Vec<_> = words.split('`').enumerate().map(part).collect();
    let class = if found.is_error { "error" } else { "lint" };
    view! { <li class=class><button on:click=move |_| show(desk, source, Some(line))>{parts}</button></li> }.into_any()
}

/// Opens a script, unless another has changes that would be lost.
fn show(desk: Desk, script: usize, line: Option<usize>) {
    let Workbench { open, unapplied, pointed } = desk.workbench;
    if open.get_untracked() == script || unapplied.read_untracked().is_none() {
        open.set(script);
        pointed.set(line);
    }
    desk.tab.set("Script");
}

/// For a trace entry that a line of script made, a button that leads there.
pub fn line_button(desk: Desk, entry: u64) -> AnyView {
    let Some((script, line)) = desk.peek(|lab| lab.script_line(entry)) else {
        return ().into_any();
    };
    let go = move |_| show(desk, script, Some(line as usize));
    view! { <button class="to-script" on:click=go>{format!("line {line}")}</button> }.into_any()
}

pub fn engine_switch(desk: Desk) -> AnyView {
    let is_on = desk.watch(|lab| lab.rules().ue5);
    let switch = move |is_on| {
        let engine = if is_on { "ue5" } else { "ue3" };
        desk.add_step(Machine::Server, &[("rules", format!("{{ engine = \"{engine}\" }}"))]);
    };
    checkbox("Unreal 5 rules", move || is_on.get(), switch)
}
