//! A weapon switch, stage by stage, on its owner and on the server.

use replab_lab::{Carried, Machine, WeaponsInfo};

use super::{MachineFilter, machine_select};
use crate::dom::*;
use crate::lab::LabState;
use crate::panels::widgets::{button, row};

pub fn panel(state: LabState) -> View {
    let (owner, chooser) = machine_select(state, MachineFilter::Clients);
    let client =
        move || if let Machine::Client(client) = owner.get()? { Some(client) } else { None };
    let side = move |machine: Watch<Option<Machine>>| {
        let armoury = state.watch(move |lab| lab.weapons(client()?, machine.get()?));
        live(move || match machine.get().zip(armoury.get()) {
            Some((machine, armoury)) => show(state, machine, armoury),
            None => View::default(),
        })
    };
    let next = move || {
        if let Some(info) = client().and_then(|client| state.client_info(client)) {
            let function = replab_lab::quoted(&format!("{}.NextWeapon", info.name));
            state.add_step(Machine::Client(info.index), &[("call", function)]);
        }
    };
    // A host's weapons are the server's.
    let server = Watch::new(move || {
        Some(Machine::Server).filter(|server| state.player_at(*server) != client())
    });
    el("div.armouries")
        .child(row(vec![chooser, button("NextWeapon", next)]))
        .child(el("div").child(side(owner)).child(side(server)))
}

fn show(state: LabState, machine: Machine, WeaponsInfo { chain, stages }: WeaponsInfo) -> View {
    let item = |Carried { class, state, is_weapon, is_pending }| {
        let roles = [
            is_weapon.then_some("Weapon"),
            is_pending.then_some("PendingWeapon"),
            state.as_deref(),
        ];
        let roles = roles.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let item = el("li").class_if(is_weapon, "held").class_if(is_pending, "pending");
        item.child(el("b").text(class)).text(format!(" {roles}"))
    };
    let stage = |(name, tick): (&str, Option<u32>)| {
        let reached = el("b").text(tick.map_or(String::new(), |tick| tick.to_string()));
        el("li").class_if(tick.is_some(), "lit").text(format!("{name} ")).child(reached)
    };
    let stages = stages.into_iter().map(stage);
    el("section.armoury")
        .attr("style", state.style(machine))
        .named(&format!("Weapons on {}", state.title(machine)))
        .child(el("h3").text(state.title(machine)))
        .child(el("ol.chain").named("Inventory chain").children(chain.into_iter().map(item)))
        .child(el("ol.stages").named("Stages, each with its tick").children(stages))
}
