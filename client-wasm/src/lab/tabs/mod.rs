//! The tabs beside the timeline. To add one, write its file and add a line to `TABS`.

mod cast;
mod compare;
mod edit;
mod links;
mod packets;
mod rules;
mod scenario;
pub(super) mod script;
mod trace;
mod weapons;

use replab_lab::{Lab, Machine};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::LabState;
use crate::dom::*;
use crate::panels::widgets::select;

struct Tab {
    name: &'static str,
    panel: fn(LabState) -> View,
    /// True if the open tab takes some height from the panes.
    is_tall: bool,
}

const TABS: &[Tab] = &[
    Tab { name: "Compare", panel: compare::panel, is_tall: false },
    Tab { name: "Trace", panel: trace::panel, is_tall: false },
    Tab { name: "Packets", panel: packets::panel, is_tall: false },
    Tab { name: "Links", panel: links::panel, is_tall: false },
    Tab { name: "Weapons", panel: weapons::panel, is_tall: true },
    Tab { name: "Rules", panel: rules::panel, is_tall: false },
    Tab { name: "Cast", panel: cast::panel, is_tall: false },
    Tab { name: "Edit", panel: edit::panel, is_tall: true },
    Tab { name: "Script", panel: script::panel, is_tall: true },
    Tab { name: "Scenario", panel: scenario::panel, is_tall: true },
];

fn current(state: LabState) -> usize {
    TABS.iter().position(|tab| tab.name == state.tab.get()).unwrap_or(0)
}

pub fn is_tall(state: LabState) -> bool {
    TABS[current(state)].is_tall
}

pub fn tabs(state: LabState) -> View {
    let current = Watch::new(move || current(state));
    let tab = |(index, tab): (usize, &'static Tab)| {
        let is_current = move || current.get() == index;
        el("button")
            .role("tab")
            .attr("id", format!("tab-{index}"))
            .live_attr("aria-selected", move || is_current().to_string())
            .live_attr("tabindex", move || if is_current() { "0" } else { "-1" }.into())
            .on_click(move || state.tab.set(tab.name))
            .text(tab.name)
    };
    let arrow = move |key: &KeyboardEvent| {
        let ahead = match key.key().as_str() {
            "ArrowRight" => 1,
            "ArrowLeft" => TABS.len() - 1,
            _ => return,
        };
        key.stop_propagation();
        let next = (current.get() + ahead) % TABS.len();
        state.tab.set(TABS[next].name);
        let button = document().get_element_by_id(&format!("tab-{next}"));
        let _ = button.map(|button| button.unchecked_into::<HtmlElement>().focus());
    };
    let list =
        el("div").role("tablist").on("keydown", arrow).children(TABS.iter().enumerate().map(tab));
    let panel = el("div")
        .role("tabpanel")
        .attr("tabindex", 0)
        .live_attr("aria-labelledby", move || format!("tab-{}", current.get()))
        .child(live(move || {
            let panel = TABS[current.get()].panel;
            untrack(|| panel(state))
        }));
    el("section.card.tabs").named("Tools").child(list).child(panel)
}

/// The actor that was picked, or else the one most worth looking at.
fn subject(state: LabState) -> Watch<String> {
    state.watch_throttled(move |lab| match state.picked.get() {
        picked if picked.is_empty() => lab.leading_actor(),
        picked => picked,
    })
}

fn actor_select(state: LabState, subject: Watch<String>) -> View {
    let names = state.watch_throttled(move |lab: &Lab| {
        let mut names = lab.actor_names();
        names.extend(Some(subject.get()).filter(|subject| !names.contains(subject)));
        names
    });
    select("Actor", move || names.get(), move || subject.get(), move |name| state.picked.set(name))
}

#[derive(Clone, Copy, PartialEq)]
enum MachineFilter {
    /// The clients that have a link, so not a host.
    Linked,
    Clients,
    ClientsAndServer,
}

/// The first is chosen to begin with.
fn machine_select(state: LabState, filter: MachineFilter) -> (Watch<Option<Machine>>, View) {
    let options = move || {
        let clients = state
            .clients
            .get()
            .into_iter()
            .filter(|g| filter != MachineFilter::Linked || !g.is_host);
        let server = (filter == MachineFilter::ClientsAndServer).then_some(Machine::Server);
        server.into_iter().chain(clients.map(|g| Machine::Client(g.index))).collect::<Vec<_>>()
    };
    let wanted = RwSignal::new(state.playing.get_untracked().map(Machine::Client));
    let chosen = Watch::new(move || {
        wanted.get().filter(|machine| options().contains(machine)).or(options().first().copied())
    });
    let view = select(
        "Machine",
        move || options().into_iter().map(|machine| state.title(machine)).collect(),
        move || chosen.get().map(|machine| state.title(machine)).unwrap_or_default(),
        move |title| {
            wanted.set(options().into_iter().find(|machine| state.title(*machine) == title))
        },
    );
    (chosen, view)
}
