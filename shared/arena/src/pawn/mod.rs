//! `Pawn`: a player's body. Each file here declares one side of it.

pub mod carrying;
pub mod emote;
pub mod flashlight;
pub mod life;
pub mod movement;
pub mod start;
pub mod switching;

use replab_engine::Route::Simulated;
use replab_engine::{ActorId, ClassBuilder, Part, Text, World};

use super::collision;
use super::items::weapon;
use crate::{Controls, PAWN, actor};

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

/// One tick of a pawn: on the server, and on its owner's client ahead of the server.
pub(crate) fn step(world: &mut World, me: ActorId, controls: &Controls) {
    if world.get(me, life::DEAD) {
        return;
    }
    if world.simulates(Part::Movement) {
        movement::step(world, me, controls.walk);
    }
    if world.is_server() {
        collision::touch(world, me);
    }
    if let Some(held) = world.get(me, switching::WEAPON).filter(|_| world.simulates(Part::Actions))
    {
        weapon::step(world, held, me, controls.fires());
    }
}

/// The actor, if it is a pawn. An Owner or an instigator can be any actor.
pub(crate) fn cast(world: &World, actor: Option<ActorId>) -> Option<ActorId> {
    actor.filter(|actor| world.is_a(*actor, PAWN))
}
