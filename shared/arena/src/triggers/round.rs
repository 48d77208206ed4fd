//! Restarting the round, and `RoundRestart`, which does so when it is triggered.

use replab_engine::Route::Plain;
use replab_engine::{ClassBuilder, ClassId, Presence, World};

use crate::{Settings, actor};

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.exists_on(Presence::ServerOnly);
    // At the next tick, so that the resets are no part of the cascade that asked for them.
    class.function(Plain, actor::TRIGGER, |world, me, _| {
        if Settings::of(world).restarts {
            world.set_timer(me, 1);
        }
    });
    class.function(Plain, actor::TIMER, |world, _, ()| restart(world));
}

pub fn restart(world: &mut World) {
    for id in world.all(ClassId::ACTOR).to_vec() {
        world.call(id, actor::RESET, ());
    }
}
