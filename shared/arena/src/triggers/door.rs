//! `Door` replicates its own state, so unlike an Emitter it needs no NetworkTrigger.

use replab_engine::Route::{Plain, Server};
use replab_engine::{ClassBuilder, Vec2, functions, variables};

use crate::actor;
use crate::collision::solid;

variables! {
    after solid::VARIABLES;
    pub OPEN: bool = "bOpen";
}

functions! {
    after actor::FUNCTIONS;
    /// Works only for a client that owns the door, which is the classic surprise.
    SERVER_OPEN() = "ServerOpen";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.default(solid::SIZE, Vec2::new(200, 50));
    class.var(OPEN, false).replicated();
    class.function(Plain, actor::TRIGGER, |world, me, _| world.set(me, OPEN, !world.get(me, OPEN)));
    class.function(Plain, actor::RESET, |world, me, ()| world.restore(me, OPEN));
    class.function(Server, SERVER_OPEN, |world, me, ()| world.set(me, OPEN, true));
}
