//! Doing things on any machine. Each becomes a step of the scenario.

use replab_lab::{Machine, Members, literal, quoted};

use super::{MachineFilter, actor_select, machine_select, subject};
use crate::dom::*;
use crate::lab::LabState;
use crate::panels::widgets::{button, captioned, checkbox, field, row, select};

/// One of an actor's members, and what has been typed for it.
#[derive(Clone, Copy)]
struct Choice {
    name: Watch<String>,
    typed: Watch<String>,
}

pub fn panel(state: LabState) -> View {
    let (machine, chooser) = machine_select(state, MachineFilter::ClientsAndServer);
    let on = move || machine.get().unwrap_or(Machine::Server);
    let actor = subject(state);
    // Asked afresh only for another actor or machine, so that a field holds still to be typed in.
    let is_held = state.watch_throttled(move |lab| lab.actor_names().contains(&actor.read()));
    let members = Watch::new(move || {
        is_held.track();
        state.peek(|lab| lab.members(on(), &actor.read()))
    });
    let path = move |choice: Choice| quoted(&format!("{}.{}", actor.read(), choice.name.read()));

    let (function, mut calling) =
        choice(members, |members| &members.functions, ["Function", "Arguments"]);
    calling.push(button("Call", move || {
        state.add_step(
            on(),
            &[("call", path(function)), ("args", arguments(&function.typed.get()))],
        );
    }));
    let (variable, mut setting) =
        choice(members, |members| &members.variables, ["Variable", "Value"]);
    setting.push(button("Set", move || {
        state.add_step(on(), &[("set", path(variable)), ("to", literal(&variable.typed.get()))]);
    }));
    let event = RwSignal::new(String::new());
    let firing = vec![
        captioned("Event", field("Event", move || event.get(), move |typed| event.set(typed))),
        button("Fire", move || state.add_step(on(), &[("event", quoted(event.get().trim()))])),
    ];
    let head = vec![
        captioned("On", chooser),
        captioned("Actor", actor_select(state, actor)),
        live(move || fate(state, on())),
    ];
    el("div.cast").children([head, calling, setting, firing].map(row))
}

/// What can be done to the machine itself.
fn fate(state: LabState, on: Machine) -> View {
    let step = move |key, is_on: bool| state.add_step(on, &[(key, is_on.to_string())]);
    let Machine::Client(client) = on else {
        return button("Restart the round", move || step("restart", true));
    };
    let has_bot = move || state.client_info(client).is_some_and(|info| info.has_bot);
    let remove = move || {
        step("leave", true);
        state.step();
    };
    group([
        checkbox("Bot", has_bot, move |is_on| step("bot", is_on)),
        button("Remove client", remove),
    ])
}

fn choice(
    members: Watch<Members>,
    list: fn(&Members) -> &Vec<(String, String)>,
    [kind, content]: [&'static str; 2],
) -> (Choice, Vec<View>) {
    let wanted = RwSignal::new(String::new());
    let member = Watch::new(move || {
        let members = members.read();
        let found = list(&members).iter().find(|(name, _)| *name == *wanted.read());
        found.or(list(&members).first()).cloned().unwrap_or_default()
    });
    let name = Watch::new(move || member.get().0);
    // The member that it was typed for, and the text.
    let entered = RwSignal::new(None::<(String, String)>);
    let typed = Watch::new(move || {
        entered.get().filter(|(of, _)| *of == name.get()).unwrap_or(member.get()).1
    });
    let names = move || list(&members.read()).iter().map(|(name, _)| name.clone()).collect();
    let controls = vec![
        captioned(kind, select(kind, names, move || name.get(), move |name| wanted.set(name))),
        field(content, move || typed.get(), move |text| entered.set(Some((name.get(), text)))),
    ];
    (Choice { name, typed }, controls)
}

/// A TOML list of what was typed, in which bare words are text.
pub(super) fn arguments(typed: &str) -> String {
    let list = format!("[{typed}]");
    if literal(&list) == list {
        return list;
    }
    format!("[{}]", typed.split(',').map(literal).collect::<Vec<_>>().join(", "))
}
