//! Which actors are relevant to one client, from tick to tick.
//!
//! What is relevant to everybody is one set that all clients share. Each lists only what is
//! relevant to it besides, so its cost follows the crowd around it and not the size of the world.

use std::sync::Arc;

use super::audience::Audience;
use crate::engine::{ActorId, BitSet, SlotList, World};

#[derive(Clone, Default)]
pub(super) struct Relevancy {
    everybody: Arc<BitSet>,
    /// The actors that the client owns or has in range, and those that linger.
    pub particular: SlotList,
    /// (slot, the tick at which it stops being relevant), for those that have gone out of range.
    lingering: Vec<(usize, u32)>,
    audience_version: Option<u32>,
}

/// What an update changed. One of these serves each client in turn.
#[derive(Clone, Default)]
pub(super) struct Turnover {
    pub entered: SlotList,
    pub left: SlotList,
    found: BitSet,
}

impl Relevancy {
    pub fn contains(&self, slot: usize) -> bool {
        self.everybody.contains(slot) || self.particular.contains(slot)
    }

    /// Returns false, and leaves `turnover` alone, if nothing can have changed.
    pub fn update(
        &mut self,
        pawn: ActorId,
        audience: &Audience,
        world: &World,
        turnover: &mut Turnover,
    ) -> bool {
        if self.audience_version == Some(audience.version) && self.lingering.is_empty() {
            return false;
        }
        self.audience_version = Some(audience.version);
        turnover.entered.clear();
        turnover.left.clear();

        if !Arc::ptr_eq(&self.everybody, &audience.everybody) {
            self.update_everybody(audience, turnover);
        }
        self.update_particular(pawn, audience, world, turnover);
        true
    }

    fn update_everybody(&mut self, audience: &Audience, turnover: &mut Turnover) {
        let before = std::mem::replace(&mut self.everybody, audience.everybody.clone());
        // These are judged next, like any other that was relevant to this client.
        before.without(&self.everybody).for_each(|slot| self.particular.insert(slot));
        for slot in self.everybody.without(&before) {
            if !self.particular.remove(slot) {
                turnover.entered.insert(slot);
            }
        }
    }

    fn update_particular(
        &mut self,
        pawn: ActorId,
        audience: &Audience,
        world: &World,
        Turnover { entered, left, found }: &mut Turnover,
    ) {
        audience.particular_to(pawn, world, found);
        let may_linger = |slot, until| until > world.tick && world.actor_in_slot(slot).is_some();
        self.lingering.retain(|&(slot, until)| {
            if found.contains(slot) || self.everybody.contains(slot) {
                return false;
            }
            let lingers = may_linger(slot, until);
            if lingers {
                found.insert(slot);
            } else {
                self.particular.remove(slot);
                left.insert(slot);
            }
            lingers
        });
        self.particular.retain(|slot| {
            if found.remove(slot) {
                return true;
            }
            let until = world.tick + audience.reach(slot).timeout;
            let lingers = may_linger(slot, until);
            if lingers {
                self.lingering.push((slot, until));
            } else {
                left.insert(slot);
            }
            lingers
        });
        // Whatever was relevant already has been struck off.
        found.iter().for_each(|slot| {
            self.particular.insert(slot);
            entered.insert(slot);
        });
    }
}
