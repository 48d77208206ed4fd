//! Carrying a crate, which takes a light weapon. Picking up and dropping are never predicted.

use replab_engine::Route::Simulated;
use replab_engine::tools::Type;
use replab_engine::{ActorId, ClassBuilder, Vec2, World, functions, variables};

use super::life::DEAD;
use super::{movement, switching};
use crate::actor::{self, AIM, LOCATION};
use crate::items::{decoration, weapon};
use crate::{CRATE, collision};

/// A pawn cannot carry a crate and hold a weapon heavier than this.
const MAX_WEAPON_MASS: f32 = 20.0;
const GRAB_DISTANCE: i32 = 200;
const DROP_DISTANCE: i32 = 110;

variables! {
    after movement::VARIABLES;
    pub CARRIED_DECORATION: Option<ActorId> = "CarriedDecoration";
}

functions! {
    after actor::FUNCTIONS;
    pub GRAB() = "Grab";
    pub DROP_DECORATION() = "DropDecoration";
}

pub(super) fn declare(class: &mut ClassBuilder) {
    class.var(CARRIED_DECORATION, None).replicated().of_type(Type::Actor(CRATE));
    class.function(Simulated, GRAB, grab).command();
    class.function(Simulated, DROP_DECORATION, drop_decoration);
}

pub(super) fn is_too_heavy(world: &World, weapon: Option<ActorId>) -> bool {
    weapon.is_some_and(|weapon| world.get(weapon, weapon::MASS) > MAX_WEAPON_MASS)
}

fn grab(world: &mut World, me: ActorId, (): ()) {
    if !world.has_authority(me) || world.get(me, DEAD) {
        return;
    }
    if world.get(me, CARRIED_DECORATION).is_some() {
        return world.call(me, DROP_DECORATION, ());
    }
    let here = world.get(me, LOCATION);
    let lying = world.all(CRATE).iter().filter(|id| world.get(**id, decoration::CARRIER).is_none());
    let nearest = lying.min_by_key(|id| (world.get(**id, LOCATION) - here).length_squared());
    let Some(&found) =
        nearest.filter(|id| here.is_within(GRAB_DISTANCE, world.get(**id, LOCATION)))
    else {
        return world.skip(Some(me), "Grab", |_| "No crate lies within 2 m.".into());
    };
    if is_too_heavy(world, world.get(me, switching::WEAPON)) {
        super::life::tell(world, me, "Too heavy: take the Pistol or the Beam to carry a crate");
        return world.skip(Some(me), "Grab", |_| {
            format!("The weapon in hand has a mass above {MAX_WEAPON_MASS}, so no hand is free.")
        });
    }
    world.set(me, CARRIED_DECORATION, Some(found));
    world.set(found, decoration::CARRIER, Some(me));
    bring_along(world, me);
}

fn drop_decoration(world: &mut World, me: ActorId, (): ()) {
    let Some(carried) = carried_on_authority(world, me) else { return };
    let ahead = Vec2::polar(world.get(me, AIM), DROP_DISTANCE);
    world.set(carried, LOCATION, collision::reach(world, world.get(me, LOCATION), ahead, 45));
    world.set(carried, decoration::CARRIER, None);
    world.set(me, CARRIED_DECORATION, None);
}

pub(super) fn bring_along(world: &mut World, me: ActorId) {
    if let Some(carried) = carried_on_authority(world, me) {
        world.set(carried, LOCATION, world.get(me, LOCATION));
    }
}

fn carried_on_authority(world: &World, me: ActorId) -> Option<ActorId> {
    world.get(me, CARRIED_DECORATION).filter(|_| world.has_authority(me))
}
