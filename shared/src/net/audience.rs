//! Whom each actor is relevant to, worked out once for all clients.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::grid::{Beacon, Grid};
use crate::engine::actor::{self, Role};
use crate::engine::{ActorId, BitSet, Class, Mask, SlotList, World, ticks};

/// An actor's relevancy settings, in the form in which they are asked every tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    /// The player's pawn that its Owner chain leads to.
    pub owner: Option<ActorId>,
    /// How long it stays relevant after it should not be, in ticks.
    pub timeout: u32,
    pub priority: f32,
}

#[derive(Clone, Default)]
pub(super) struct Audience {
    by_slot: Vec<Reach>,
    /// Copied when it changes, so that a client can tell what did from the set that it last saw.
    pub everybody: Arc<BitSet>,
    /// A destroyed one stays, for the clients that have yet to notice that it has gone.
    pub movers: BitSet,
    /// The movers that are relevant to everybody.
    pub common_movers: SlotList,
    /// (pawn, slot), for the owned actors that are not relevant to everybody anyway.
    owned: BTreeSet<(ActorId, usize)>,
    /// For each actor that is culled by distance: whose location counts, and the range.
    ranged: BTreeMap<usize, (ActorId, i32)>,
    beacons: Vec<Beacon>,
    grid: Grid,
    /// Rises whenever what is relevant to some client may have changed.
    pub version: u32,
}

impl Audience {
    /// The variables that an actor's reach, and that of the actors it owns, depends on.
    pub fn settings(class: &Class) -> Mask {
        actor::OWNER.bit()
            | actor::REMOTE_ROLE.bit()
            | actor::ALWAYS_RELEVANT.bit()
            | actor::ONLY_RELEVANT_TO_OWNER.bit()
            | actor::NET_CULL_DISTANCE.bit()
            | actor::RELEVANT_TIMEOUT.bit()
            | actor::NET_PRIORITY.bit()
            | class.relevant_with.map_or(0, |slot| 1 << slot)
    }

    pub fn reach(&self, slot: usize) -> Reach {
        self.by_slot.get(slot).copied().unwrap_or_default()
    }

    pub fn remove(&mut self, slot: usize) {
        self.version = self.version.wrapping_add(1);
        if self.everybody.contains(slot) {
            Arc::make_mut(&mut self.everybody).remove(slot);
        }
        self.ranged.remove(&slot);
        if let Some(owner) = self.reach(slot).owner {
            self.owned.remove(&(owner, slot));
        }
    }

    /// Files an actor anew. Returns whether it has changed hands.
    pub fn refresh(&mut self, id: ActorId, world: &World) -> bool {
        let slot = id.slot();
        self.remove(slot);
        self.movers.remove(slot);
        self.movers.insert_if(slot, world.class_of(id).moves);
        let has_own_rule = |id| {
            world.get(id, actor::ALWAYS_RELEVANT) || world.get(id, actor::ONLY_RELEVANT_TO_OWNER)
        };
        let carrier = world.class_of(id).relevant_with.filter(|_| !has_own_rule(id));
        let judged = carrier.and_then(|slot| world.resolve(world.value(id, slot))).unwrap_or(id);

        let owner = world.owning_pawn(id);
        let changed_hands = owner != self.reach(slot).owner;
        self.by_slot.resize(self.by_slot.len().max(slot + 1), Reach::default());
        self.by_slot[slot] = Reach {
            owner,
            timeout: ticks(world.get(judged, actor::RELEVANT_TIMEOUT)),
            priority: world.get(id, actor::NET_PRIORITY),
        };

        if world.get(id, actor::REMOTE_ROLE) == Role::None {
            return changed_hands;
        }
        let distance = world.get(judged, actor::NET_CULL_DISTANCE);
        if !world.get(judged, actor::ONLY_RELEVANT_TO_OWNER) {
            if world.get(judged, actor::ALWAYS_RELEVANT) || distance >= actor::UNLIMITED_DISTANCE {
                Arc::make_mut(&mut self.everybody).insert(slot);
                return changed_hands;
            }
            self.ranged.insert(slot, (judged, (distance * 100.0).round() as i32));
        }
        self.owned.extend(owner.map(|pawn| (pawn, slot)));
        changed_hands
    }

    /// Brings `common_movers` up to date, after actors have been filed or removed.
    pub fn list_common_movers(&mut self) {
        self.common_movers =
            self.movers.iter().filter(|slot| self.everybody.contains(*slot)).collect();
    }

    /// Notes where the actors that are culled by distance are now.
    pub fn locate(&mut self, world: &World) {
        self.beacons.clear();
        self.beacons.extend(self.ranged.iter().map(|(&slot, &(judged, range))| Beacon {
            slot,
            at: world.get(judged, actor::LOCATION),
            range,
        }));
        self.grid.fill(world.level.floor, &self.beacons);
        self.version = self.version.wrapping_add((!self.grid.is_empty()).into());
    }

    /// Replaces `found` with the actors that are relevant to that pawn's player right now, less
    /// those that are to everybody.
    pub fn particular_to(&self, pawn: ActorId, world: &World, found: &mut BitSet) {
        found.clear();
        if world.holds(pawn) {
            for (_, slot) in self.owned.range((pawn, 0)..).take_while(|(owner, _)| *owner == pawn) {
                found.insert(*slot);
            }
            self.grid.add_in_range(world.get(pawn, actor::LOCATION), found);
        }
    }
}
