//! A map from actor slots that is as small as its contents, and keeps a few of them inline.

use smallvec::SmallVec;

use super::compact::trim;

const INLINE: usize = 14;

#[derive(Clone)]
pub(super) struct SlotMap<T> {
    /// (slot, its place in `items`), by rising slot.
    index: SmallVec<[(u16, u16); INLINE]>,
    items: SmallVec<[(u16, T); INLINE]>,
}

impl<T> Default for SlotMap<T> {
    fn default() -> Self {
        Self { index: SmallVec::new(), items: SmallVec::new() }
    }
}

impl<T> SlotMap<T> {
    fn rank(&self, slot: u16) -> Result<usize, usize> {
        self.index.binary_search_by_key(&slot, |(slot, _)| *slot)
    }

    fn place(&self, rank: usize) -> usize {
        self.index[rank].1.into()
    }

    pub fn get(&self, slot: u16) -> Option<&T> {
        Some(&self.items[self.place(self.rank(slot).ok()?)].1)
    }

    pub fn get_mut(&mut self, slot: u16) -> Option<&mut T> {
        let place = self.place(self.rank(slot).ok()?);
        Some(&mut self.items[place].1)
    }

    pub fn get_or_insert_with(&mut self, slot: u16, new: impl FnOnce() -> T) -> &mut T {
        let rank = self.rank(slot).unwrap_or_else(|rank| {
            self.index.insert(rank, (slot, self.items.len() as u16));
            self.items.push((slot, new()));
            rank
        });
        let place = self.place(rank);
        &mut self.items[place].1
    }

    pub fn remove(&mut self, slot: u16) {
        let Ok(rank) = self.rank(slot) else { return };
        let (_, place) = self.index.remove(rank);
        self.items.swap_remove(place.into());
        if let Some(Ok(moved)) = self.items.get(usize::from(place)).map(|item| self.rank(item.0)) {
            self.index[moved].1 = place;
        }
        trim(&mut self.items);
        trim(&mut self.index);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn it_holds_what_a_plain_map_would_as_it_grows_and_shrinks(
            steps in prop::collection::vec((0u16..40, any::<bool>()), 0..200),
        ) {
            let (mut map, mut plain) = (SlotMap::default(), BTreeMap::new());
            let emptying = (0..40).map(|slot| (slot, false));
            for (number, (slot, inserts)) in steps.into_iter().chain(emptying).enumerate() {
                if inserts {
                    map.get_or_insert_with(slot, || number);
                    plain.entry(slot).or_insert(number);
                } else {
                    map.remove(slot);
                    plain.remove(&slot);
                }
                prop_assert!((0..40).all(|slot| map.get(slot) == plain.get(&slot)));
            }
            prop_assert!(!map.items.spilled() && !map.index.spilled());
        }
    }
}
