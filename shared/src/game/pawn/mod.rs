//! `Pawn`: a player's body. Each file here declares one side of it.

pub(crate) mod carrying;
pub(crate) mod emote;
pub(crate) mod flashlight;
pub(crate) mod life;
pub(crate) mod movement;
pub(crate) mod start;
pub(crate) mod switching;

use super::collision;
use super::items::{inventory, weapon};
use crate::engine::Route::Simulated;
use crate::engine::{ActorId, ClassBuilder, Text, Vec2, World, actor};

pub(super) fn declare(class: &mut ClassBuilder) {
    class.moves();
    class.default(actor::NET_PRIORITY, 3.0);
    movement::declare(class);
    carrying::declare(class);
    emote::declare(class);
    life::declare(class);
    switching::declare(class);
    flashlight::declare(class);
    class.function(Simulated, actor::REPLICATED_EVENT, replicated_event);
}

fn replicated_event(world: &mut World, me: ActorId, variable: Text) {
    if *variable == *flashlight::FLASHLIGHT_ON.name {
        flashlight::update_light(world, me);
    } else if *variable == *emote::EMOTE.name {
        emote::play_if_new(world, me);
    }
}

/// One tick of a pawn on the server. Its owner predicts the same, less the touching.
pub(crate) fn step(world: &mut World, me: ActorId, walk: Vec2, fire: bool) {
    if world.holds(me) && !world.get(me, life::DEAD) {
        movement::step(world, me, walk);
        collision::touch(world, me);
        step_weapon(world, me, fire);
    }
}

pub(crate) fn step_weapon(world: &mut World, me: ActorId, fire: bool) {
    if let Some(weapon) = world.get(me, switching::WEAPON) {
        weapon::step(world, weapon, me, fire);
    }
}

/// The actors whose variables the pawn's owner predicts, the pawn first.
pub(crate) fn predicted_actors(world: &World, me: ActorId) -> impl Iterator<Item = ActorId> {
    world.holds(me).then_some(me).into_iter().chain(inventory::weapons(world, me))
}
