//! What was in the recent packets to one client. The newest that it has acknowledged is the
//! baseline, against which the owner's state and the motion stream are coded.

use std::collections::VecDeque;

use crate::wire::{Movers, OwnerState};
use crate::world::HISTORY_TICKS;

/// Where the movers were is not kept here, but once for all clients, in `World::tracks`.
#[derive(Clone, Default)]
pub(super) struct SentSnapshot {
    pub tick: u32,
    pub owner: OwnerState,
    pub movers: Movers,
}

#[derive(Clone, Default)]
pub(super) struct SentSnapshots {
    /// None until a packet is acknowledged, and again once that one is too old.
    pub baseline: Option<SentSnapshot>,
    /// Oldest first.
    unacknowledged: VecDeque<SentSnapshot>,
}

impl SentSnapshots {
    pub fn push(&mut self, snapshot: SentSnapshot) {
        self.unacknowledged.push_back(snapshot);
    }

    pub fn acknowledge(&mut self, tick: u32) {
        while let Some(snapshot) = self.unacknowledged.pop_front_if(|sent| sent.tick <= tick) {
            self.baseline = Some(snapshot);
        }
    }

    /// Forgets those that are older than the history of motion.
    pub fn expire(&mut self, now: u32) {
        let is_too_old = |sent: &mut SentSnapshot| sent.tick + HISTORY_TICKS < now;
        self.baseline.take_if(is_too_old);
        while self.unacknowledged.pop_front_if(is_too_old).is_some() {}
    }
}
