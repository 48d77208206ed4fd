//! Event sources, which exist on the server; emitters, which exist on clients; and the
//! NetworkTrigger that joins them.

pub mod counter;
pub mod door;
pub mod emitter;
pub mod emitter_spawner;
pub mod network_emitter;
pub mod network_trigger;
pub mod round;
pub mod scripted_trigger;
pub mod trigger;

use replab_engine::{ActorId, World};

use crate::{actor, events};

/// The arguments of `Trigger`: the actor that fired the event, and the pawn behind it.
type Cause = (Option<ActorId>, Option<ActorId>);

fn fire_own_event(world: &mut World, me: ActorId, instigator: Option<ActorId>) {
    events::fire(world, &world.get(me, actor::EVENT), Some(me), instigator);
}
