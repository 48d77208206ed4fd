//! `EmitterSpawner`: each `Trigger` spawns a running Emitter, which that client alone holds.

use replab_engine::Route::Simulated;
use replab_engine::{ActorId, ClassBuilder, Presence, World, variables};

use super::Cause;
use super::emitter::{self, Effect};
use crate::actor::{self, COLOUR, LOCATION};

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
    emitter::trace_showing(world, me, EFFECT, true);
    let settings = [LOCATION.is(world.get(me, LOCATION)), COLOUR.is(world.get(me, COLOUR))];
    emitter::spawn(world, Some(me), world.get(me, EFFECT), world.get(me, LIFE_SPAN), &settings);
}

fn reset(world: &mut World, me: ActorId, (): ()) {
    for emitter in emitter::spawned_by(world, Some(me)) {
        world.destroy(emitter);
    }
}
