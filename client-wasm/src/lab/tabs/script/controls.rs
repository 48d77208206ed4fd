//! One scripted actor on every machine: a button for each function, and each variable's value.

use replab_lab::{Lab, Machine, quoted};
use replab_script::FunctionOutline;

use crate::dom::*;
use crate::lab::LabState;
use crate::lab::tabs::cast::arguments;
use crate::panels::widgets::{button, column_heading, field, hint, row_heading, select, table};

pub fn controls(state: LabState) -> View {
    let names = state.watch_throttled(Lab::scripted_actors);
    let actor = Watch::new(move || {
        let names = names.read();
        let picked = names.iter().find(|name| **name == *state.picked.read());
        picked.or(names.first()).cloned().unwrap_or_default()
    });
    let outline = state.watch_throttled(move |lab| lab.outline_of(&actor.read()));
    let machines = Watch::new(move || state.machines());
    live(move || {
        let Some(outline) = outline.get() else {
            return hint(
                "An actor of your class gets a button here for each function on each machine.",
            );
        };
        let machines = machines.read();
        let chooser = select(
            "Actor",
            move || names.get(),
            move || actor.get(),
            move |name| state.picked.set(name),
        );
        let heading =
            |on: &Machine| column_heading(&state.title(*on)).attr("style", state.style(*on));
        let headings = group([el("td").child(chooser)]).children(machines.iter().map(heading));
        let variables =
            outline.variables.into_iter().map(|name| variable(state, actor, name, &machines));
        let functions =
            outline.functions.into_iter().map(|of| function(state, actor, of, &machines));
        table("table.members", headings, group(variables.chain(functions)))
    })
}

fn table_row(name: String, more: Vec<View>, cells: Vec<View>) -> View {
    el("tr")
        .child(row_heading().child(el("code").text(name)).children(more))
        .children(cells.into_iter().map(|cell| el("td").child(cell)))
}

fn variable(state: LabState, actor: Watch<String>, name: String, machines: &[Machine]) -> View {
    let cell = |on: &Machine| {
        let (on, name) = (*on, name.clone());
        let value = state
            .watch(move |lab| lab.value_on(on, &actor.read(), &name).unwrap_or("not here".into()));
        View::default().live_text(move || value.get())
    };
    let cells = machines.iter().map(cell).collect();
    table_row(name, Vec::new(), cells)
}

fn function(
    state: LabState,
    actor: Watch<String>,
    outline: FunctionOutline,
    machines: &[Machine],
) -> View {
    let FunctionOutline { name, specifiers, example_args } = outline;
    let mut more = vec![hint(specifiers)];
    let takes_arguments = !example_args.is_empty();
    let typed = RwSignal::new(example_args);
    if takes_arguments {
        more.push(field(
            &format!("Arguments of {name}"),
            move || typed.get(),
            move |text| typed.set(text),
        ));
    }
    let cell = |on: &Machine| {
        let (on, label, name) = (*on, format!("Call {name} on {}", state.title(*on)), name.clone());
        let call = move || {
            let path = quoted(&format!("{}.{name}", actor.get_untracked()));
            state.add_step(on, &[("call", path), ("args", arguments(&typed.get_untracked()))]);
            // While the Lab is paused, nothing would be seen to happen.
            if state.is_paused.get_untracked() {
                state.step();
            }
        };
        button("Call", call).named(&label).attr("style", state.style(on))
    };
    let cells = machines.iter().map(cell).collect();
    table_row(name, more, cells)
}
