//! The player's weapons. `Weapon` is filled and `PendingWeapon` is dashed, and each says which it is.

use leptos::prelude::*;
use replab_shared::Command;
use replab_shared::view::{WeaponKind, WeaponSlot, WeaponState};

use crate::render::{Part, outline, weapon_name};

#[component]
pub fn WeaponBar(
    #[prop(into)] weapons: Signal<Vec<WeaponSlot>>,
    #[prop(into)] on_command: Callback<Command>,
) -> impl IntoView {
    // A button lasts as long as its weapon, so that a click or the focus survives a change of ammo.
    let button = move |first: WeaponSlot| {
        let slot = Memo::new(move |_| {
            weapons.read().iter().copied().find(|slot| slot.kind == first.kind).unwrap_or(first)
        });
        let choose = move |_| {
            for command in commands_to_choose(slot.get(), &weapons.get()) {
                on_command.run(command);
            }
        };
        view! {
            <button
                class="weapon"
                class:pending=move || slot.get().pending
                aria-pressed=move || slot.get().current.to_string()
                data-weapon=weapon_name(first.kind)
                // A click must leave Space to the game.
                on:mousedown=|press| press.prevent_default()
                on:click=choose
            >
                {icon(first.kind)}
                <span class="words">
                    <b>{first.group}</b>" "{weapon_name(first.kind)}" "
                    <b class="ammo">{move || slot.get().ammo}</b>" "
                    <span class="role">{move || role(slot.get())}</span>
                </span>
            </button>
        }
    };
    view! {
        <div class="weapon-bar" role="group" aria-label="Weapons">
            <For each=move || weapons.get() key=|slot| slot.kind as u8 children=button />
        </div>
    }
}

/// A number key cannot tell the members of a group apart, so we cycle to one of those.
fn commands_to_choose(wanted: WeaponSlot, weapons: &[WeaponSlot]) -> Vec<Command> {
    let usable: Vec<_> = weapons.iter().filter(|slot| slot.ammo != Some(0)).collect();
    let find = |test: &dyn Fn(&WeaponSlot) -> bool| usable.iter().position(|slot| test(slot));
    let Some(to) = find(&|slot| slot.kind == wanted.kind) else { return Vec::new() };
    let rival = find(&|slot| slot.group == wanted.group && slot.kind != wanted.kind);
    let from = find(&|slot| slot.pending).or(find(&|slot| slot.current));
    match rival.and(from).map(|from| (to + usable.len() - from) % usable.len()) {
        None => vec![Command::SwitchWeapon(wanted.group)],
        Some(ahead) if ahead <= usable.len() / 2 => vec![Command::NextWeapon; ahead],
        Some(ahead) => vec![Command::PrevWeapon; usable.len() - ahead],
    }
}

fn role(slot: WeaponSlot) -> Option<&'static str> {
    Some(match slot.state {
        _ if slot.pending => "PendingWeapon",
        _ if !slot.current && slot.ammo == Some(0) => "empty",
        _ if !slot.current => return None,
        WeaponState::DownWeapon => "Weapon ↓",
        WeaponState::Active => "Weapon ↑",
        WeaponState::Idle | WeaponState::Firing => "Weapon",
    })
}

fn icon(kind: WeaponKind) -> impl IntoView {
    let rect = |&Part { at, size, round, turn, .. }: &Part| {
        let corner = at - size / 2.0;
        let transform = format!("rotate({} {} {})", turn.to_degrees(), at.x, at.y);
        view! { <rect x=corner.x y=corner.y width=size.x height=size.y rx=round transform=transform /> }
    };
    let rects = outline(kind).iter().map(rect).collect_view();
    view! { <svg viewBox="-0.02 -0.45 1.3 0.9" aria-hidden="true">{rects}</svg> }
}
