//! `Trigger`: a plate that fires its Event when a pawn steps on it, or a target when it is shot.

use replab_engine::Route::Plain;
use replab_engine::{ActorId, ClassBuilder, Presence, World, ticks, variables};

use super::{Cause, fire_own_event};
use crate::actor;
use crate::collision::touchable;

variables! {
    after touchable::VARIABLES;
    pub SHOOTABLE: bool = "bShootable";
    RETRIGGER_DELAY: f32 = "ReTriggerDelay";
    TRIGGER_ONCE_ONLY: bool = "bTriggerOnceOnly";
    HAS_FIRED: bool = "bHasFired";
    LAST_FIRED: u32 = "LastFiredTick";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.exists_on(Presence::ServerOnly);
    class.var(SHOOTABLE, false);
    class.var(RETRIGGER_DELAY, 0.0);
    class.var(TRIGGER_ONCE_ONLY, false);
    class.var(HAS_FIRED, false).untraced();
    class.var(LAST_FIRED, 0).untraced();
    class.function(Plain, actor::TOUCH, touch);
    class.function(Plain, actor::TRIGGER, trigger);
    class.function(Plain, actor::RESET, |world, me, ()| world.set(me, HAS_FIRED, false));
}

fn touch(world: &mut World, me: ActorId, pawn: Option<ActorId>) {
    if !world.get(me, SHOOTABLE) {
        trigger(world, me, (pawn, pawn));
    }
}

fn trigger(world: &mut World, me: ActorId, (_, instigator): Cause) {
    let event = world.get(me, actor::EVENT);
    let since_last = world.tick.saturating_sub(world.get(me, LAST_FIRED));
    if world.get(me, HAS_FIRED) {
        if world.get(me, TRIGGER_ONCE_ONLY) {
            return world.skip(Some(me), &event, |world| {
                format!("{} has bTriggerOnceOnly, and has fired already.", world.name(me))
            });
        }
        if since_last < ticks(world.get(me, RETRIGGER_DELAY)) {
            return world.skip(Some(me), &event, |world| {
                format!(
                    "{} fired a moment ago, and its ReTriggerDelay has not passed.",
                    world.name(me)
                )
            });
        }
    }
    world.set(me, HAS_FIRED, true);
    world.set(me, LAST_FIRED, world.tick);
    fire_own_event(world, me, instigator);
}
