//! The techniques that hide latency, each with a switch.

use leptos::prelude::*;
use replab_shared::lab::{Lab, Machine, Rules};

use crate::lab::Desk;
use crate::lab::watch::Watch;
use crate::lab::widgets::{checkbox, hint, live};

/// A switch that is not listed here goes by its key.
const WORDS: &[(&str, &str, &str)] = &[
    ("prediction", "Prediction", "Your pawn moves without waiting for the server."),
    ("reconciliation", "Reconciliation", "After a wrong guess, later inputs are replayed."),
    ("interpolation", "Interpolation", "Others are drawn a little late, and smoothly."),
    ("lag_compensation", "Lag compensation", "A shot is judged by what its shooter saw."),
    ("predict_weapons", "Weapon prediction", "You switch and fire without waiting."),
];

pub fn panel(desk: Desk) -> AnyView {
    let rules = desk.watch(Lab::rules);
    let rule = |key: &'static str| {
        let (_, name, meaning) =
            WORDS.iter().copied().find(|words| words.0 == key).unwrap_or((key, key, ""));
        let is_on =
            move || rules.get().switches().into_iter().any(|(of, is_on)| of == key && *is_on);
        let switch = move |is_on| {
            desk.add_step(Machine::Server, &[("rules", format!("{{ {key} = {is_on} }}"))])
        };
        item(checkbox(name, is_on, switch), meaning)
    };
    let is_classic = desk.watch(Lab::is_classic);
    let has_triggers = Watch::new(move || is_classic.get().is_some());
    let classic = move || {
        let switch = move |is_on| desk.act(|lab| lab.set_classic(is_on));
        let switch = has_triggers
            .get()
            .then(|| checkbox("bClassic", move || is_classic.get() == Some(true), switch));
        switch
            .map(|switch| item(switch, "NetworkTriggers count in a byte, as in UT2004."))
            .into_any()
    };
    let keys = Rules::default().switches().map(|(key, _)| key);
    let engine = item(
        super::script::engine_switch(desk),
        "Plain functions run anywhere; an equal value does not notify.",
    );
    view! { <ul class="rules">{keys.map(rule)}{engine}{live(classic)}</ul> }.into_any()
}

fn item(switch: AnyView, meaning: &str) -> AnyView {
    view! { <li>{switch}{hint(meaning)}</li> }.into_any()
}
