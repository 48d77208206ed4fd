//! `Counter`: fires once when it has been triggered `NumToCount` times.

use replab_engine::Route::Plain;
use replab_engine::{ActorId, ClassBuilder, Presence, World, variables};

use super::{Cause, fire_own_event};
use crate::actor;

variables! {
    after actor::VARIABLES;
    pub NUM_TO_COUNT: u32 = "NumToCount";
    pub COUNT: u32 = "Count";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.exists_on(Presence::ServerOnly);
    class.var(NUM_TO_COUNT, 2);
    class.var(COUNT, 0);
    class.function(Plain, actor::TRIGGER, trigger);
    class.function(Plain, actor::RESET, |world, me, ()| world.restore(me, COUNT));
}

fn trigger(world: &mut World, me: ActorId, (_, instigator): Cause) {
    let (count, goal) = (world.get(me, COUNT), world.get(me, NUM_TO_COUNT));
    if count >= goal {
        return world.skip(Some(me), "Trigger", |world| {
            format!("{} has counted to {goal}, and is deaf until it is reset.", world.name(me))
        });
    }
    world.set(me, COUNT, count + 1);
    if count + 1 == goal {
        fire_own_event(world, me, instigator);
    }
}
