//! The rules that can be changed while the Lab runs.

use replab_lab::{Lab, Rule};

use crate::dom::*;
use crate::lab::LabState;
use crate::panels::widgets::checkbox;
use crate::panels::{rule_item, technique_switches};

pub fn panel(state: LabState) -> View {
    let switch = move |technique, is_on| state.switch_rule(Rule::Technique(technique, is_on));
    let is_classic = state.watch(Lab::is_classic);
    let classic = move || {
        let switch = move |is_on| state.act(|lab| lab.set_classic(is_on));
        let switch = checkbox("bClassic", move || is_classic.get() == Some(true), switch);
        rule_item(switch, "NetworkTriggers count in a byte, as in UT2004.")
    };
    let engine = rule_item(
        super::script::engine_switch(state),
        "Plain functions run anywhere; an equal value does not notify.",
    );
    let host = state.watch(|lab| lab.run().host());
    let switch_host = move |is_on: bool| {
        let first = state.clients.read().first().map(|info| info.index);
        state.edit(|lab| lab.set_host(first.filter(|_| is_on)));
    };
    let listen = rule_item(
        checkbox("Listen server", move || host.get().is_some(), switch_host),
        "The first client plays on the server, as its host. Reruns.",
    );
    el("ul.rules")
        .child(listen)
        .child(technique_switches(state.watch(|lab| lab.rules().techniques), switch))
        .child(engine)
        .child(when(move || is_classic.get().is_some(), classic))
}
