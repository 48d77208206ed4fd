//! `NetworkEmitter`: a NetworkTrigger whose target is its own particles.

use replab_engine::Route::Simulated;
use replab_engine::{ClassBuilder, variables};

use super::emitter::{Effect, Particles};
use super::network_trigger::{self, DO_CLIENT_RESET, TRIGGER_TARGETS};

variables! {
    after network_trigger::VARIABLES;
    EFFECT: Effect = "Effect";
    ACTIVE: bool = "bActive";
    BURSTS: u32 = "Bursts";
    RESETS: u32 = "Resets";
}

pub(crate) const PARTICLES: Particles =
    Particles { effect: EFFECT, active: ACTIVE, bursts: BURSTS, resets: RESETS };

/// A dedicated server's copy keeps the counters and has no particles.
pub(crate) fn declare(class: &mut ClassBuilder) {
    PARTICLES.declare(class);
    class.function(Simulated, DO_CLIENT_RESET, |world, me, ()| {
        if world.has_screen() {
            PARTICLES.reset(world, me);
        }
    });
    let trigger = class.function(Simulated, TRIGGER_TARGETS, |world, me, _| {
        if world.has_screen() {
            PARTICLES.trigger(world, me);
        }
    });
    trigger.untraced();
}
