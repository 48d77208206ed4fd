//! The newest packet that a client is known to have, which later ones are coded against.
//!
//! No packet is kept. What has changed since the baseline is, and that is usually little.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::compact::trim;
use crate::engine::{HISTORY_TICKS, SlotList};
use crate::wire::OwnerState;

#[derive(Clone, Default)]
pub(super) struct Baseline {
    /// None until a packet is acknowledged, and again once that is too old.
    pub tick: Option<u32>,
    pub owner: OwnerState,
    /// Each change in the owner's state that has been sent since, oldest first.
    later_owners: VecDeque<(u32, OwnerState)>,
    /// (tick, slot) for each time since that a moving actor came or went, oldest first.
    crossings: SmallVec<[(u32, u16); 12]>,
}

impl Baseline {
    /// In ticks, and 0 if there is none.
    pub fn age(&self, now: u32) -> u32 {
        self.tick.map_or(0, |tick| now - tick)
    }

    pub fn note_owner(&mut self, owner: &OwnerState, now: u32) {
        let last_sent = self.later_owners.back().map_or(&self.owner, |(_, owner)| owner);
        if !owner.is_same_as(last_sent) {
            self.later_owners.push_back((now, owner.clone()));
        }
    }

    pub fn note_crossing(&mut self, slot: usize, now: u32) {
        self.crossings.push((now, slot as u16));
    }

    pub fn has_same_movers(&self) -> bool {
        self.crossings.is_empty()
    }

    /// Replaces `crossed` with the moving actors that the client saw then or `sees` now, but not
    /// both. With no baseline it saw none.
    pub fn list_crossed(&self, sees: &SlotList, crossed: &mut SlotList) {
        if self.tick.is_none() {
            return crossed.copy_from(sees);
        }
        crossed.clear();
        self.crossings.iter().for_each(|(_, slot)| crossed.toggle(usize::from(*slot)));
    }

    pub fn acknowledge(&mut self, tick: u32) {
        self.tick = self.tick.max(Some(tick));
        self.forget_up_to(tick);
    }

    /// Lets go of what the history no longer reaches.
    pub fn expire(&mut self, now: u32) {
        if let Some(too_old) = now.checked_sub(HISTORY_TICKS + 1) {
            self.tick.take_if(|tick| *tick <= too_old);
            self.forget_up_to(too_old);
        }
    }

    fn forget_up_to(&mut self, tick: u32) {
        while let Some((_, owner)) = self.later_owners.pop_front_if(|(sent, _)| *sent <= tick) {
            self.owner = owner;
        }
        let forgotten = self.crossings.iter().take_while(|(crossed, _)| *crossed <= tick).count();
        self.crossings.drain(..forgotten);
        trim(&mut self.crossings);
    }
}
