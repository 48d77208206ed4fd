//! `NetworkTrigger` carries an event from the server to every client, with no remote call.
//!
//! The server only counts. Each client fires the Event once for every step that it is behind the
//! count. Because the count is state and not a message, a latecomer catches up like anybody else.
//! A listen server both counts and fires, since nothing replicates to its host.

use replab_engine::Route::Simulated;
use replab_engine::tools::Kind;
use replab_engine::{ActorId, ClassBuilder, World, functions, variables};

use super::{Cause, fire_own_event};
use crate::{actor, events};

/// Catching up on more than this goes on in the next tick, so a huge count stalls nobody.
const MAX_CALLS_PER_TICK: u32 = 1000;

variables! {
    after actor::VARIABLES;
    /// Behave as UT2004's actor does, faults included.
    CLASSIC: bool = "bClassic";
    pub TRIGGER_COUNT: u32 = "TriggerCount";
    pub RESET_COUNT: u32 = "ResetCount";
    OLD_TRIGGER_COUNT: u32 = "OldTriggerCount";
    OLD_RESET_COUNT: u32 = "OldResetCount";
    NOT_FIRST_CALL: bool = "bNotFirstCall";
    /// The last tick in which it caught up, and how many calls that made.
    CATCH_UP_TICK: u32 = "CatchUpTick";
    CATCH_UP_CALLS: u32 = "CatchUpCalls";
}

functions! {
    after actor::FUNCTIONS;
    UPDATE_TRIGGER_COUNT() = "UpdateTriggerCount";
    pub DO_CLIENT_RESET() = "DoClientReset";
    /// What one trigger does on a client.
    pub TRIGGER_TARGETS(Option<ActorId>) = "TriggerTargets";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.default(actor::ALWAYS_RELEVANT, true);
    class.var(CLASSIC, false).replicated();
    class.var(TRIGGER_COUNT, 0).replicated();
    class.var(RESET_COUNT, 0).replicated();
    class.var(OLD_TRIGGER_COUNT, 0);
    class.var(OLD_RESET_COUNT, 0);
    class.var(NOT_FIRST_CALL, false);
    class.var(CATCH_UP_TICK, 0).untraced();
    class.var(CATCH_UP_CALLS, 0).untraced();

    class.function(Simulated, actor::TRIGGER, trigger);
    class.function(Simulated, actor::RESET, reset);
    class.function(Simulated, actor::POST_NET_BEGIN_PLAY, post_net_begin_play);
    class.function(Simulated, actor::POST_NET_RECEIVE, post_net_receive);
    class.function(Simulated, actor::TIMER, |world, me, ()| {
        world.call(me, UPDATE_TRIGGER_COUNT, ())
    });
    class.function(Simulated, UPDATE_TRIGGER_COUNT, update_trigger_count);
    class.function(Simulated, DO_CLIENT_RESET, do_client_reset);
    class.function(Simulated, TRIGGER_TARGETS, fire_own_event).untraced();
}

/// A classic counter is a byte, and goes from 255 to 0.
fn next(world: &World, me: ActorId, count: u32) -> u32 {
    count.wrapping_add(1) & if world.get(me, CLASSIC) { 0xff } else { u32::MAX }
}

fn trigger(world: &mut World, me: ActorId, (_, instigator): Cause) {
    if world.is_server() {
        world.set(me, TRIGGER_COUNT, next(world, me, world.get(me, TRIGGER_COUNT)));
        world.force_net_update(me);
    }
    if world.has_screen() {
        world.call(me, TRIGGER_TARGETS, instigator);
    }
}

fn reset(world: &mut World, me: ActorId, (): ()) {
    if world.is_server() {
        world.set(me, RESET_COUNT, next(world, me, world.get(me, RESET_COUNT)));
        world.set(me, TRIGGER_COUNT, 0);
        world.force_net_update(me);
        if world.has_screen() {
            world.call(me, DO_CLIENT_RESET, ());
        }
    }
}

fn post_net_begin_play(world: &mut World, me: ActorId, (): ()) {
    world.set(me, OLD_RESET_COUNT, world.get(me, RESET_COUNT));
    world.call(me, DO_CLIENT_RESET, ());
    world.call(me, UPDATE_TRIGGER_COUNT, ());
}

/// The first update only reports resets from before this client came, so it causes none.
fn post_net_receive(world: &mut World, me: ActorId, (): ()) {
    if world.get(me, CLASSIC) {
        return classic_post_net_receive(world, me);
    }
    let resets = world.get(me, RESET_COUNT);
    if resets != world.get(me, OLD_RESET_COUNT) {
        world.set(me, OLD_RESET_COUNT, resets);
        world.set(me, OLD_TRIGGER_COUNT, 0);
        if world.get(me, NOT_FIRST_CALL) {
            world.call(me, DO_CLIENT_RESET, ());
        }
    }
    world.call(me, UPDATE_TRIGGER_COUNT, ());
    world.set(me, NOT_FIRST_CALL, true);
}

/// Has two faults. "Greater than" misses a counter that has wrapped, and a reset that came before
/// a trigger is applied after it.
fn classic_post_net_receive(world: &mut World, me: ActorId) {
    let (triggers, resets) = (world.get(me, TRIGGER_COUNT), world.get(me, RESET_COUNT));
    let (old_triggers, old_resets) =
        (world.get(me, OLD_TRIGGER_COUNT), world.get(me, OLD_RESET_COUNT));
    if triggers > old_triggers {
        world.call(me, UPDATE_TRIGGER_COUNT, ());
    } else if triggers < old_triggers && resets == old_resets {
        world.skip(Some(me), "UpdateTriggerCount", |_| {
            format!(
                "TriggerCount is a byte and has wrapped from {old_triggers} to {triggers}. That \
                 is not greater, so these triggers are lost."
            )
        });
    }
    // UpdateTriggerCount raises it by itself, perhaps over several ticks.
    if triggers <= old_triggers {
        world.set(me, OLD_TRIGGER_COUNT, triggers);
    }
    if resets > old_resets && world.get(me, NOT_FIRST_CALL) {
        world.call(me, DO_CLIENT_RESET, ());
    }
    world.set(me, OLD_RESET_COUNT, resets);
    world.set(me, NOT_FIRST_CALL, true);
}

fn update_trigger_count(world: &mut World, me: ActorId, (): ()) {
    let is_same_tick = world.get(me, CATCH_UP_TICK) == world.tick;
    let mut calls = if is_same_tick { world.get(me, CATCH_UP_CALLS) } else { 0 };
    let mut calls_per_trigger = 1;
    while world.get(me, OLD_TRIGGER_COUNT) < world.get(me, TRIGGER_COUNT) {
        if calls.saturating_add(calls_per_trigger) > MAX_CALLS_PER_TICK {
            world.set(me, CATCH_UP_CALLS, MAX_CALLS_PER_TICK);
            return world.set_timer(me, 1);
        }
        let calls_before = events::calls_ever(world);
        world.set(me, OLD_TRIGGER_COUNT, world.get(me, OLD_TRIGGER_COUNT) + 1);
        if calls == 0 {
            world.trace.annotate(Kind::CatchUp, TRIGGER_COUNT.name, true);
        }
        world.call(me, TRIGGER_TARGETS, None);
        calls_per_trigger = (events::calls_ever(world) - calls_before).max(1) as u32;
        calls += calls_per_trigger;
        world.set(me, CATCH_UP_TICK, world.tick);
        world.set(me, CATCH_UP_CALLS, calls);
    }
}

fn do_client_reset(world: &mut World, me: ActorId, (): ()) {
    events::reset_tagged(world, &world.get(me, actor::EVENT));
}
