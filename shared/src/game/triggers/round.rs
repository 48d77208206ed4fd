//! Restarting the round, and `RoundRestart`, which does so when it is triggered.

use crate::engine::Route::Plain;
use crate::engine::{ClassBuilder, ClassId, Presence, World, actor};

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.exists_on(Presence::ServerOnly);
    // At the next tick, so that the resets are no part of the cascade that asked for them.
    class.function(Plain, actor::TRIGGER, |world, me, _| {
        if world.rules.restarts {
            world.set_timer(me, 1);
        }
    });
    class.function(Plain, actor::TIMER, |world, _, ()| restart(world));
}

pub(crate) fn restart(world: &mut World) {
    for id in world.all(ClassId::ACTOR).to_vec() {
        world.call(id, actor::RESET, ());
    }
}
