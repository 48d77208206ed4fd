//! The flashlight, as replication tutorials write it.
//!
//! The owner flips the variable at once and tells the server, which flips its own and replicates
//! it to everybody, the owner included. So after quick presses the echo of an old press overwrites
//! a newer one, and the owner's light flickers. That fault is the pattern's own, and is kept.

use replab_engine::Route::{Server, Simulated};
use replab_engine::{ActorId, ClassBuilder, World, functions, variables};

use super::switching;

variables! {
    after switching::VARIABLES;
    pub FLASHLIGHT_ON: bool = "bFlashlightOn";
    /// Stands for the light component, which is what this machine draws.
    pub LIGHT_ENABLED: bool = "bLightEnabled";
}

functions! {
    after switching::FUNCTIONS;
    pub TOGGLE() = "Toggle";
    SERVER_TOGGLE() = "ServerToggle";
}

pub(super) fn declare(class: &mut ClassBuilder) {
    class.var(FLASHLIGHT_ON, false).replicated().repnotify();
    class.var(LIGHT_ENABLED, false);
    class.function(Simulated, TOGGLE, toggle);
    class.function(Server, SERVER_TOGGLE, |world, me, ()| world.call(me, TOGGLE, ()));
}

fn toggle(world: &mut World, me: ActorId, (): ()) {
    world.set(me, FLASHLIGHT_ON, !world.get(me, FLASHLIGHT_ON));
    update_light(world, me);
    if !world.has_authority(me) {
        world.call(me, SERVER_TOGGLE, ());
    }
}

pub(super) fn update_light(world: &mut World, me: ActorId) {
    world.set(me, LIGHT_ENABLED, world.get(me, FLASHLIGHT_ON));
}
