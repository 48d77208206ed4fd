//! Cycling weapons, in the order of Unreal Tournament's pawn.
//!
//! A command makes a weapon `PendingWeapon` and asks the one in hand to `PutDown`. When that one
//! is down it calls `ChangedWeapon`, which takes whatever is pending by then.

use replab_engine::Route::Simulated;
use replab_engine::tools::Type;
use replab_engine::{ActorId, ClassBuilder, ClassId, Condition, Part, World, functions, variables};

use super::carrying::{self, CARRIED_DECORATION, DROP_DECORATION};
use super::life;
use crate::items::weapon::{self, WeaponState};
use crate::items::{inventory, pickup};

variables! {
    after life::VARIABLES;
    /// The front of the chain of items.
    pub INVENTORY: Option<ActorId> = "Inventory";
    pub PENDING_WEAPON: Option<ActorId> = "PendingWeapon";
    pub WEAPON: Option<ActorId> = "Weapon";
}

functions! {
    after life::FUNCTIONS;
    pub SWITCH_WEAPON(u8) = "SwitchWeapon";
    GET_WEAPON(ClassId) = "GetWeapon";
    pub PREV_WEAPON() = "PrevWeapon";
    pub NEXT_WEAPON() = "NextWeapon";
    pub SWITCH_TO_BEST_WEAPON() = "SwitchToBestWeapon";
    pub THROW_WEAPON() = "ThrowWeapon";
    pub CHANGED_WEAPON() = "ChangedWeapon";
    PLAY_WEAPON_SWITCH(Option<ActorId>) = "PlayWeaponSwitch";
}

pub(super) fn declare(class: &mut ClassBuilder) {
    let (item, weapon) = (Type::Actor(crate::INVENTORY), Type::Actor(crate::WEAPON));
    class.var(INVENTORY, None).replicated_if(Condition::OWNER).of_type(item);
    class.var(PENDING_WEAPON, None).predicted(Part::Actions).of_type(weapon.clone());
    class.var(WEAPON, None).replicated().predicted(Part::Actions).of_type(weapon);

    class.function(Simulated, SWITCH_WEAPON, switch_weapon).command();
    class.function(Simulated, GET_WEAPON, get_weapon).command().taking(Type::Class(crate::WEAPON));
    class.function(Simulated, PREV_WEAPON, |world, me, ()| cycle(world, me, true)).command();
    class.function(Simulated, NEXT_WEAPON, |world, me, ()| cycle(world, me, false)).command();
    class.function(Simulated, SWITCH_TO_BEST_WEAPON, switch_to_best_weapon).command();
    class.function(Simulated, THROW_WEAPON, throw_weapon).command();
    class.function(Simulated, CHANGED_WEAPON, changed_weapon);
    // Unreal plays the pawn's animation here. Ours is drawn from the weapon's state.
    class.function(Simulated, PLAY_WEAPON_SWITCH, |_, _, _| ()).effect();
}

fn usable(world: &World, me: ActorId) -> impl Iterator<Item = ActorId> {
    inventory::weapons(world, me).filter(|id| weapon::is_usable(world, *id))
}

/// The first of `weapons` after `current` that passes the test, wrapping round.
fn first_after(
    weapons: &[ActorId],
    current: Option<ActorId>,
    test: impl Fn(ActorId) -> bool,
) -> Option<ActorId> {
    let start = weapons.iter().position(|id| Some(*id) == current).map_or(0, |index| index + 1);
    weapons[start..].iter().chain(&weapons[..start]).copied().find(|id| test(*id))
}

fn switch_weapon(world: &mut World, me: ActorId, group: u8) {
    let in_group = |id: &ActorId| world.get(*id, weapon::GROUP) == group;
    let members: Vec<_> = inventory::weapons(world, me).filter(in_group).collect();
    let chosen = first_after(&members, world.get(me, WEAPON), |id| weapon::is_usable(world, id));
    switch_to(world, me, chosen);
}

fn get_weapon(world: &mut World, me: ActorId, class: ClassId) {
    let chosen = usable(world, me).find(|id| world.class_id(*id) == class);
    switch_to(world, me, chosen);
}

/// Steps from PendingWeapon if there is one, so that a quick turn of the wheel skips weapons.
fn cycle(world: &mut World, me: ActorId, backwards: bool) {
    let mut weapons = inventory::weapons_in_order(world, me);
    if backwards {
        weapons.reverse();
    }
    let current = world.get(me, PENDING_WEAPON).or(world.get(me, WEAPON));
    let chosen = first_after(&weapons, current, |id| weapon::is_usable(world, id));
    switch_to(world, me, chosen);
}

pub(crate) fn best_weapon(world: &World, me: ActorId) -> Option<ActorId> {
    usable(world, me).max_by_key(|id| world.get(*id, weapon::PRIORITY))
}

fn switch_to_best_weapon(world: &mut World, me: ActorId, (): ()) {
    switch_to(world, me, best_weapon(world, me));
}

/// The shape that every way of switching shares.
pub(crate) fn switch_to(world: &mut World, me: ActorId, chosen: Option<ActorId>) {
    if chosen.is_none() {
        return world.skip(Some(me), "PendingWeapon", |_| {
            "This machine knows of no such weapon that can be used, so nothing changes.".into()
        });
    }
    world.set(me, PENDING_WEAPON, chosen);
    match world.get(me, WEAPON) {
        // A lowering weapon goes on down, and ChangedWeapon then brings it back up.
        Some(held) if Some(held) == chosen => {
            if world.get(held, weapon::STATE) != WeaponState::DownWeapon {
                world.set(me, PENDING_WEAPON, None);
                world.set(held, weapon::CHANGE_WEAPON, false);
            }
        }
        Some(held) => {
            if !world.call(held, weapon::PUT_DOWN, ()) {
                world.set(me, PENDING_WEAPON, None);
            }
        }
        None => world.call(me, CHANGED_WEAPON, ()),
    }
}

fn changed_weapon(world: &mut World, me: ActorId, (): ()) {
    let (held, pending) = (world.get(me, WEAPON), world.get(me, PENDING_WEAPON));
    if held == pending {
        match held {
            None => world.call(me, SWITCH_TO_BEST_WEAPON, ()),
            Some(held) if world.get(held, weapon::STATE) == WeaponState::DownWeapon => {
                world.call(held, weapon::BRING_UP, ());
            }
            Some(_) => {}
        }
    } else {
        let next = pending.or(held);
        world.set(me, PENDING_WEAPON, next);
        world.call(me, PLAY_WEAPON_SWITCH, next);
        if world.get(me, CARRIED_DECORATION).is_some() && carrying::is_too_heavy(world, next) {
            world.call(me, DROP_DECORATION, ());
        }
        world.set(me, WEAPON, next);
    }

    let selected = world.get(me, WEAPON);
    if let Some(selected) = selected {
        world.call(selected, weapon::SET_DEFAULT_DISPLAY_PROPERTIES, ());
    }
    if let Some(front) = world.get(me, INVENTORY) {
        world.call(front, inventory::CHANGED_WEAPON, ());
    }
    if let Some(selected) = selected.filter(|_| held != pending) {
        world.call(selected, weapon::RAISE_UP, held);
    }
    world.set(me, PENDING_WEAPON, None);
}

fn throw_weapon(world: &mut World, me: ActorId, (): ()) {
    let Some(held) = world.get(me, WEAPON).filter(|_| world.has_authority(me)) else { return };
    if world.get(held, weapon::STATE) == WeaponState::Firing {
        return world.skip(Some(me), "ThrowWeapon", |_| "A firing weapon cannot be thrown.".into());
    }
    world.set(me, WEAPON, None);
    world.set(me, PENDING_WEAPON, None);
    pickup::dropped::throw(world, held, me);
    world.call(me, SWITCH_TO_BEST_WEAPON, ());
}
