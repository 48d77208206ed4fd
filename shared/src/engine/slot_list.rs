//! A set of actor slots as a sorted list.
//!
//! A `BitSet` is as long as the world has slots. This is as long as it has members, so it suits
//! what is kept for each client: the few actors around one player in a crowd.

/// Most lists fit inline, which saves following a pointer into memory that has gone cold.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct SlotList(smallvec::SmallVec<[u16; 96]>);

impl SlotList {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|slot| usize::from(*slot))
    }

    /// How many members are below `slot`, if it is one.
    pub fn rank(&self, slot: usize) -> Option<usize> {
        self.0.binary_search(&(slot as u16)).ok()
    }

    pub fn contains(&self, slot: usize) -> bool {
        self.rank(slot).is_some()
    }

    pub fn insert(&mut self, slot: usize) {
        if let Err(rank) = self.0.binary_search(&(slot as u16)) {
            self.0.insert(rank, slot as u16);
        }
    }

    /// Returns whether it was a member.
    pub fn remove(&mut self, slot: usize) -> bool {
        self.rank(slot).map(|rank| self.0.remove(rank)).is_some()
    }

    pub fn toggle(&mut self, slot: usize) {
        match self.0.binary_search(&(slot as u16)) {
            Ok(rank) => _ = self.0.remove(rank),
            Err(rank) => self.0.insert(rank, slot as u16),
        }
    }

    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let (slots, mut kept) = (&mut self.0[..], 0);
        for index in 0..slots.len() {
            slots[kept] = slots[index];
            kept += usize::from(keep(slots[kept].into()));
        }
        self.0.truncate(kept);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Becomes a copy of `other` without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.0.clear();
        self.0.extend_from_slice(&other.0);
    }
}

impl FromIterator<usize> for SlotList {
    /// The slots must come in rising order.
    fn from_iter<I: IntoIterator<Item = usize>>(slots: I) -> Self {
        Self(slots.into_iter().map(|slot| slot as u16).collect())
    }
}
