//! One scripted actor on every machine: a button for each function, and each variable's value.

use leptos::prelude::*;
use replab_shared::lab::{Lab, Machine, quoted};
use replab_shared::script::FunctionOutline;

use crate::lab::Desk;
use crate::lab::tabs::cast::arguments;
use crate::lab::widgets::{field, hint, live, select};

pub fn controls(desk: Desk) -> AnyView {
    let names = desk.glance(Lab::scripted_actors);
    let actor = Memo::new(move |_| {
        let names = names.read();
        let picked = names.iter().find(|name| **name == *desk.picked.read());
        picked.or(names.first()).cloned().unwrap_or_default()
    });
    let outline = desk.glance(move |lab| lab.outline_of(&actor.read()));
    live(move || {
        let Some(outline) = outline.get() else {
            return hint(
                "An actor of your class gets a button here for each function on each machine.",
            );
        };
        let machines = desk.machines();
        let chooser = select(
            "Actor",
            move || names.get(),
            move || actor.get(),
            move |name| desk.picked.set(name),
        );
        let heading = |on: &Machine| {
            view! { <th scope="col" style=desk.style(*on)>{desk.title(*on)}</th> }.into_any()
        };
        let headings: Vec<_> = machines.iter().map(heading).collect();
        let variables =
            outline.variables.into_iter().map(|name| variable(desk, actor, name, &machines));
        let functions =
            outline.functions.into_iter().map(|of| function(desk, actor, of, &machines));
        let rows: Vec<_> = variables.chain(functions).collect();
        view! { <table class="members"><thead><tr><td>{chooser}</td>{headings}</tr></thead><tbody>{rows}</tbody></table> }
            .into_any()
    })
}

fn table_row(name: String, more: Vec<AnyView>, cells: Vec<AnyView>) -> AnyView {
    let cells = cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view();
    view! { <tr><th scope="row"><code>{name}</code>{more}</th>{cells}</tr> }.into_any()
}

fn variable(desk: Desk, actor: Memo<String>, name: String, machines: &[Machine]) -> AnyView {
    let cell = |on: &Machine| {
        let (on, name) = (*on, name.clone());
        let value = desk
            .watch(move |lab| lab.value_on(on, &actor.read(), &name).unwrap_or("not here".into()));
        live(move || value.get().into_any())
    };
    let cells = machines.iter().map(cell).collect();
    table_row(name, Vec::new(), cells)
}

fn function(
    desk: Desk,
    actor: Memo<String>,
    outline: FunctionOutline,
    machines: &[Machine],
) -> AnyView {
    let FunctionOutline { name, specifiers, example_args } = outline;
    let mut more = vec![hint(specifiers)];
    let takes_arguments = !example_args.is_empty();
    let typed = RwSignal::new(example_args);
    if takes_arguments {
        more.push(field(
            format!("Arguments of {name}"),
            move || typed.get(),
            move |text| typed.set(text),
        ));
    }
    let cell = |on: &Machine| {
        let (on, label, name) = (*on, format!("Call {name} on {}", desk.title(*on)), name.clone());
        let call = move |_| {
            let path = quoted(&format!("{}.{name}", actor.get_untracked()));
            desk.add_step(on, &[("call", path), ("args", arguments(&typed.get_untracked()))]);
            // While the Lab is paused, nothing would be seen to happen.
            if desk.is_paused.get_untracked() {
                desk.step();
            }
        };
        view! { <button aria-label=label style=desk.style(on) on:click=call>"Call"</button> }
            .into_any()
    };
    let cells = machines.iter().map(cell).collect();
    table_row(name, more, cells)
}
