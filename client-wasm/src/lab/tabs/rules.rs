//! The kind of server and the techniques that hide latency, each with a switch.

use replab_shared::lab::{Lab, Machine, Rules};

use crate::dom::*;
use crate::lab::Desk;
use crate::panels::widgets::{checkbox, hint};

/// A switch that is not listed here goes by its key.
const WORDS: &[(&str, &str, &str)] = &[
    ("prediction", "Prediction", "Your pawn moves without waiting for the server."),
    ("reconciliation", "Reconciliation", "After a wrong guess, later inputs are replayed."),
    ("interpolation", "Interpolation", "Others are drawn a little late, and smoothly."),
    ("lag_compensation", "Lag compensation", "A shot is judged by what its shooter saw."),
    ("predict_weapons", "Weapon prediction", "You switch and fire without waiting."),
];

pub fn panel(desk: Desk) -> View {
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
    let classic = move || {
        let switch = move |is_on| desk.act(|lab| lab.set_classic(is_on));
        let switch = checkbox("bClassic", move || is_classic.get() == Some(true), switch);
        item(switch, "NetworkTriggers count in a byte, as in UT2004.")
    };
    let keys = Rules::default().switches().map(|(key, _)| key);
    let engine = item(
        super::script::engine_switch(desk),
        "Plain functions run anywhere; an equal value does not notify.",
    );
    let host = desk.watch(|lab| lab.run().host());
    let switch_host = move |is_on: bool| {
        let first = desk.guests.read().first().map(|guest| guest.index);
        desk.edit(|lab| lab.set_host(first.filter(|_| is_on)));
    };
    let listen = item(
        checkbox("Listen server", move || host.get().is_some(), switch_host),
        "The first client plays on the server, as its host. Reruns.",
    );
    el("ul.rules")
        .child(listen)
        .children(keys.map(rule))
        .child(engine)
        .child(when(move || is_classic.get().is_some(), classic))
}

fn item(switch: View, meaning: &str) -> View {
    el("li").child(switch).child(hint(meaning))
}
