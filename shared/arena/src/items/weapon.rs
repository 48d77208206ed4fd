//! `Weapon`: the states that every weapon goes through.
//!
//! ```text
//! DownWeapon --BringUp--> Active --> Idle <--> Firing
//!      ^------------PutDown-+---------+----------+ (after its shot)
//! ```

use replab_engine::Route::{Plain, Simulated};
use replab_engine::{ActorId, ClassBuilder, Part, World, enumeration, functions, variables};
use serde::{Deserialize, Serialize};

use super::inventory;
use crate::pawn::switching::{self, CHANGED_WEAPON, PENDING_WEAPON, SWITCH_TO_BEST_WEAPON};
use crate::{actor, pawn};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WeaponState {
    /// Lowering, or put away.
    DownWeapon,
    /// Rising.
    Active,
    Idle,
    Firing,
}

enumeration!(WeaponState {
    WeaponState::DownWeapon => "DownWeapon",
    WeaponState::Active => "Active",
    WeaponState::Idle => "Idle",
    WeaponState::Firing => "Firing",
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Look {
    Default,
    Amplifier,
    Cloak,
}

enumeration!(Look {
    Look::Default => "Default",
    Look::Amplifier => "Amplifier",
    Look::Cloak => "Cloak",
});

/// How long a weapon takes to go down, in ticks.
pub const LOWER_TICKS: u32 = 8;
/// How long a weapon takes to come up, in ticks.
pub const RAISE_TICKS: u32 = 15;
const MAX_AMMO: u32 = 999;

variables! {
    after inventory::VARIABLES;
    pub GROUP: u8 = "InventoryGroup";
    pub MASS: f32 = "Mass";
    pub PRIORITY: u8 = "Priority";
    /// 0 for a weapon that needs no ammo.
    pub PICKUP_AMMO: u32 = "PickupAmmo";
    /// 0 for a weapon that stays in Firing until the server ends its shot.
    pub SHOT_TICKS: u32 = "ShotTicks";
    pub LOOK: Look = "Look";
    pub AMMO: u32 = "Ammo";
    /// How long the state has to go. It counts the owner's inputs, not the clock.
    pub STATE_TICKS: u32 = "StateTicks";
    /// A switch is waiting for the shot to finish.
    pub CHANGE_WEAPON: bool = "bChangeWeapon";
    pub STATE: WeaponState = "State";
}

functions! {
    after inventory::FUNCTIONS;
    /// Returns false to refuse the switch.
    pub PUT_DOWN() -> bool = "PutDown";
    pub BRING_UP() = "BringUp";
    /// Takes the weapon that was in hand before.
    pub RAISE_UP(Option<ActorId>) = "RaiseUp";
    pub SET_DEFAULT_DISPLAY_PROPERTIES() = "SetDefaultDisplayProperties";
    FIRE() = "Fire";
    /// What the owner sees of a shot without waiting for the server.
    pub PLAY_FIRING() = "PlayFiring";
    /// What a shot really does.
    pub DISCHARGE() = "Discharge";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.make_abstract();
    class.var(GROUP, 0).replicated();
    class.var(MASS, 0.0).replicated();
    class.var(PRIORITY, 0).replicated();
    class.var(PICKUP_AMMO, 0).replicated();
    class.var(SHOT_TICKS, 1).replicated();
    class.var(LOOK, Look::Default).replicated();
    class.var(AMMO, 0).predicted(Part::Actions);
    class.var(STATE_TICKS, 0).predicted(Part::Actions).untraced();
    class.var(CHANGE_WEAPON, false).predicted(Part::Actions);
    class.var(STATE, WeaponState::DownWeapon).replicated().predicted(Part::Actions);

    class.function(Simulated, PUT_DOWN, put_down);
    class.function(Simulated, BRING_UP, |world, me, ()| {
        enter(world, me, WeaponState::Active, RAISE_TICKS);
    });
    class.function(Simulated, RAISE_UP, |world, me, _| world.call(me, BRING_UP, ()));
    class.function(Simulated, SET_DEFAULT_DISPLAY_PROPERTIES, |world, me, ()| {
        set_look(world, me, Look::Default);
    });
    class.function(Simulated, FIRE, fire);
    class.function(Simulated, PLAY_FIRING, |_, _, ()| ()).effect();
    class.function(Plain, DISCHARGE, |_, _, ()| ()).untraced();
}

pub(crate) fn needs_ammo(world: &World, me: ActorId) -> bool {
    world.get(me, PICKUP_AMMO) > 0
}

pub(crate) fn is_usable(world: &World, me: ActorId) -> bool {
    !needs_ammo(world, me) || world.get(me, AMMO) > 0
}

pub(super) fn add_ammo(world: &mut World, me: ActorId, amount: u32) {
    world.set(me, AMMO, world.get(me, AMMO).saturating_add(amount).min(MAX_AMMO));
}

/// The look is not predicted. If the owner set it in a switch that the server then rejected,
/// nothing would ever put it right.
pub(super) fn set_look(world: &mut World, me: ActorId, look: Look) {
    if world.has_authority(me) {
        world.set(me, LOOK, look);
    }
}

pub(super) fn enter(world: &mut World, me: ActorId, state: WeaponState, ticks: u32) {
    world.set(me, STATE, state);
    world.set(me, STATE_TICKS, ticks);
    world.set(me, CHANGE_WEAPON, false);
}

pub(super) fn put_down(world: &mut World, me: ActorId, (): ()) -> bool {
    world.remember_cause(me);
    match world.get(me, STATE) {
        WeaponState::Idle | WeaponState::Active => {
            enter(world, me, WeaponState::DownWeapon, LOWER_TICKS);
        }
        WeaponState::Firing => world.set(me, CHANGE_WEAPON, true),
        WeaponState::DownWeapon => {}
    }
    true
}

fn fire(world: &mut World, me: ActorId, (): ()) {
    if world.get(me, STATE) != WeaponState::Idle || !is_usable(world, me) {
        return;
    }
    world.set(me, AMMO, world.get(me, AMMO).saturating_sub(1));
    enter(world, me, WeaponState::Firing, world.get(me, SHOT_TICKS));
    if world.has_authority(me) {
        world.call(me, DISCHARGE, ());
    } else {
        world.call(me, PLAY_FIRING, ());
    }
}

/// One tick of the weapon in a pawn's hand.
pub(crate) fn step(world: &mut World, me: ActorId, pawn: ActorId, fire: bool) {
    if world.get(me, STATE_TICKS) == 0 {
        finish_state(world, me, pawn);
    }
    if world.get(me, STATE) == WeaponState::Idle {
        if !is_usable(world, me) {
            let is_stuck = world.get(pawn, PENDING_WEAPON).is_none();
            if is_stuck && switching::best_weapon(world, pawn).is_some() {
                world.call(pawn, SWITCH_TO_BEST_WEAPON, ());
            }
        } else if fire {
            world.call(me, FIRE, ());
        }
    }
    // This tick counts for whichever weapon is in hand by now.
    if let Some(held) = world.get(pawn, switching::WEAPON) {
        world.set(held, STATE_TICKS, world.get(held, STATE_TICKS).saturating_sub(1));
    }
}

fn finish_state(world: &mut World, me: ActorId, pawn: ActorId) {
    match world.get(me, STATE) {
        WeaponState::DownWeapon => {
            world.because_of(me, |world| world.call(pawn, CHANGED_WEAPON, ()));
        }
        WeaponState::Active => enter(world, me, WeaponState::Idle, 0),
        WeaponState::Firing if world.get(me, SHOT_TICKS) > 0 => finish_shot(world, me),
        WeaponState::Firing | WeaponState::Idle => {}
    }
}

/// A waiting switch beats a held fire button.
pub(super) fn finish_shot(world: &mut World, me: ActorId) {
    if world.get(me, CHANGE_WEAPON) {
        enter(world, me, WeaponState::DownWeapon, LOWER_TICKS);
    } else {
        enter(world, me, WeaponState::Idle, 0);
    }
}

/// The pawn that holds the weapon.
pub(super) fn holder(world: &World, me: ActorId) -> Option<ActorId> {
    pawn::cast(world, world.get(me, actor::OWNER))
}
