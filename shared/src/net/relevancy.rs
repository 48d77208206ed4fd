//! Which actors are relevant to one client, from tick to tick.

use std::sync::Arc;

use super::Publisher;
use crate::engine::{ActorId, BitSet, World};

const MAX_SPARE_SETS: usize = 4;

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
    /// Old values of `movers`, kept so that a new one needs no allocation.
    spare_sets: Vec<Arc<BitSet>>,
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
            self.movers = self.spare_sets.pop().unwrap_or_default();
            Arc::make_mut(&mut self.movers).copy_from(&self.scratch);
        }
        true
    }

    pub fn recycle(&mut self, movers: Arc<BitSet>) {
        if Arc::strong_count(&movers) == 1 && self.spare_sets.len() < MAX_SPARE_SETS {
            self.spare_sets.push(movers);
        }
    }
}
