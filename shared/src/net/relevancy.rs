//! Which actors are relevant to one client, from tick to tick.

use std::sync::Arc;

use super::Publisher;
use crate::engine::{ActorId, BitSet, World};

#[derive(Clone, Default)]
pub(super) struct Relevancy {
    /// `in_range`, and the actors that have not been out of it for long.
    pub actors: BitSet,
    /// Those of `actors` that move. Clients that see the same ones share the set.
    pub movers: Arc<BitSet>,
    in_range: BitSet,
    /// (slot, the tick at which it stops being relevant).
    lingering: Vec<(usize, u32)>,
    audience_version: Option<u32>,
    /// `actors` as it was before the last update.
    pub previous: BitSet,
    scratch: BitSet,
}

impl Relevancy {
    /// Returns false if nothing can have changed.
    pub fn update(&mut self, pawn: ActorId, publisher: &Publisher, world: &World) -> bool {
        let audience = &publisher.audience;
        if self.audience_version == Some(audience.version) && self.lingering.is_empty() {
            return false;
        }
        self.audience_version = Some(audience.version);

        std::mem::swap(&mut self.in_range, &mut self.scratch);
        audience.relevant_to(pawn, world, &mut self.in_range);
        let just_left = self.scratch.without(&self.in_range);
        self.lingering.extend(just_left.map(|s| (s, world.tick + audience.reach(s).timeout)));
        self.lingering.retain(|&(slot, until)| {
            until > world.tick
                && !self.in_range.contains(slot)
                && world.actor_in_slot(slot).is_some()
        });

        std::mem::swap(&mut self.actors, &mut self.previous);
        self.actors.copy_from(&self.in_range);
        self.lingering.iter().for_each(|(slot, _)| self.actors.insert(*slot));

        self.scratch.copy_from(&self.actors);
        self.scratch.intersect(&publisher.movers);
        if self.scratch == *publisher.common_movers {
            self.movers = publisher.common_movers.clone();
        } else if self.scratch != *self.movers {
            self.movers = Arc::new(self.scratch.clone());
        }
        true
    }
}
