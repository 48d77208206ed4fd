//! Event sources, which exist on the server; emitters, which exist on clients; and the
//! NetworkTrigger that joins them.

pub(crate) mod counter;
pub(crate) mod door;
pub(crate) mod emitter;
pub(crate) mod emitter_spawner;
pub(crate) mod network_emitter;
pub(crate) mod network_trigger;
pub(crate) mod round;
pub(crate) mod scripted_trigger;
pub(crate) mod trigger;

use crate::engine::{ActorId, World, actor};

/// The arguments of `Trigger`: the actor that fired the event, and the pawn behind it.
type Cause = (Option<ActorId>, Option<ActorId>);

fn fire_own_event(world: &mut World, me: ActorId, instigator: Option<ActorId>) {
    world.fire_event(&world.get(me, actor::EVENT), Some(me), instigator);
}
