//! `EmitterSpawner`: each `Trigger` spawns a running Emitter, which that client alone holds.

use super::emitter::Effect;
use super::{Cause, emitter};
use crate::engine::Route::Simulated;
use crate::engine::actor::{self, COLOUR, LOCATION};
use crate::engine::{ActorId, ClassBuilder, Presence, World, variables};

variables! {
    after actor::VARIABLES;
    pub EFFECT: Effect = "Effect";
    /// Of each emitter that it spawns. 0 is until the spawner is reset.
    LIFE_SPAN: f32 = "LifeSpan";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.exists_on(Presence::ClientsOnly);
    class.var(EFFECT, Effect::Sparks);
    class.var(LIFE_SPAN, 0.0);
    class.function(Simulated, actor::TRIGGER, trigger);
    class.function(Simulated, actor::RESET, reset);
}

fn trigger(world: &mut World, me: ActorId, _: Cause) {
    let settings = [LOCATION.is(world.get(me, LOCATION)), COLOUR.is(world.get(me, COLOUR))];
    emitter::spawn(world, Some(me), world.get(me, EFFECT), world.get(me, LIFE_SPAN), &settings);
}

fn reset(world: &mut World, me: ActorId, (): ()) {
    for emitter in emitter::spawned_by(world, Some(me)) {
        world.destroy(emitter);
    }
}
