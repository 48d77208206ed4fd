//! A weapon switch, stage by stage, on its owner and on the server.

use leptos::prelude::*;
use replab_shared::lab::{Armoury, Carried, Machine};

use super::machine_select;
use crate::lab::Desk;
use crate::lab::watch::Watch;
use crate::lab::widgets::{button, live, row};

pub fn panel(desk: Desk) -> AnyView {
    let (owner, chooser) = machine_select(desk, false);
    let client =
        move || if let Machine::Client(client) = owner.get()? { Some(client) } else { None };
    let side = move |machine: Watch<Option<Machine>>| {
        let armoury = desk.watch(move |lab| lab.armoury(client()?, machine.get()?));
        live(move || match machine.get().zip(armoury.get()) {
            Some((machine, armoury)) => show(desk, machine, armoury),
            None => ().into_any(),
        })
    };
    let next = move || {
        if let Some(guest) = client().and_then(|client| desk.guest(client)) {
            let function = replab_shared::lab::quoted(&format!("{}.NextWeapon", guest.name));
            desk.add_step(Machine::Client(guest.index), &[("call", function)]);
        }
    };
    view! {
        <div class="armouries">
            {row(vec![chooser, button("NextWeapon", next)])}
            <div>{side(owner)}{side(Watch::new(|| Some(Machine::Server)))}</div>
        </div>
    }
    .into_any()
}

fn show(desk: Desk, machine: Machine, Armoury { chain, stages }: Armoury) -> AnyView {
    let item = |Carried { class, state, is_weapon, is_pending }| {
        let roles = [
            is_weapon.then_some("Weapon"),
            is_pending.then_some("PendingWeapon"),
            state.as_deref(),
        ];
        let roles = roles.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        view! { <li class:held=is_weapon class:pending=is_pending><b>{class}</b>" "{roles}</li> }
    };
    let stage = |(name, tick): (&'static str, Option<u32>)| {
        view! { <li class:lit=tick.is_some()>{name}" "<b>{tick}</b></li> }
    };
    view! {
        <section class="armoury" style=desk.style(machine) aria-label=format!("Weapons on {}", desk.title(machine))>
            <h3>{desk.title(machine)}</h3>
            <ol class="chain" aria-label="Inventory chain">{chain.into_iter().map(item).collect_view()}</ol>
            <ol class="stages" aria-label="Stages, each with its tick">{stages.into_iter().map(stage).collect_view()}</ol>
        </section>
    }
    .into_any()
}
