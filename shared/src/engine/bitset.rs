//! A set of actor slots, 64 to a word.

#[derive(Clone, Debug, Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
}

impl BitSet {
    pub fn contains(&self, slot: usize) -> bool {
        self.word(slot / 64) >> (slot % 64) & 1 == 1
    }

    pub fn insert(&mut self, slot: usize) {
        self.insert_if(slot, true);
    }

    pub fn insert_if(&mut self, slot: usize, wanted: bool) {
        if slot / 64 >= self.words.len() {
            self.words.resize(slot / 64 + 1, 0);
        }
        self.words[slot / 64] |= u64::from(wanted) << (slot % 64);
    }

    /// Inserts those of `candidates`, all below `limit`, that are wanted. It does not branch on
    /// that, which a distance test makes hard to foresee.
    pub fn insert_those(&mut self, limit: usize, candidates: impl Iterator<Item = (usize, bool)>) {
        self.insert_if(limit, false);
        let words = &mut self.words[..];
        candidates.for_each(|(slot, wanted)| words[slot / 64] |= u64::from(wanted) << (slot % 64));
    }

    /// Returns whether it was a member.
    pub fn remove(&mut self, slot: usize) -> bool {
        let was_member = self.contains(slot);
        if was_member {
            self.words[slot / 64] ^= 1 << (slot % 64);
        }
        was_member
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    /// In rising order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let occupied = self.words.iter().enumerate().filter(|(_, word)| **word != 0);
        occupied.flat_map(|(index, word)| members(index, *word))
    }

    /// The members that `other` lacks, in rising order.
    pub fn without(&self, other: &Self) -> impl Iterator<Item = usize> {
        let words = self.words.iter().enumerate();
        words.flat_map(|(index, word)| members(index, word & !other.word(index)))
    }
}

fn members(index: usize, word: u64) -> impl Iterator<Item = usize> {
    super::slots(word).map(move |bit| index * 64 + bit)
}
