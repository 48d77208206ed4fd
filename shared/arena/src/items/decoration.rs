//! `Crate`: a decoration that a pawn can carry.

use replab_engine::Route::Plain;
use replab_engine::tools::Type;
use replab_engine::{ActorId, ClassBuilder, World, variables};

use crate::pawn::carrying::CARRIED_DECORATION;
use crate::{PAWN, actor};

variables! {
    after actor::VARIABLES;
    pub CARRIER: Option<ActorId> = "Carrier";
}

pub(crate) fn declare(class: &mut ClassBuilder) {
    class.moves();
    class.relevant_with(CARRIER);
    class.var(CARRIER, None).replicated().of_type(Type::Actor(PAWN));
    class.function(Plain, actor::RESET, reset);
}

fn reset(world: &mut World, me: ActorId, (): ()) {
    if let Some(carrier) = world.get(me, CARRIER) {
        world.set(carrier, CARRIED_DECORATION, None);
    }
    world.set(me, CARRIER, None);
    world.restore(me, actor::LOCATION);
}
