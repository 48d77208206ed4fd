//! A set of actor slots, 64 to a word.

#[derive(Clone, Debug, Default)]
pub(crate) struct BitSet {
    /// Most worlds fit inline, which saves every client an allocation a tick.
    words: smallvec::SmallVec<[u64; 16]>,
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

    pub fn remove(&mut self, slot: usize) {
        if let Some(word) = self.words.get_mut(slot / 64) {
            *word &= !(1 << (slot % 64));
        }
    }

    pub fn clear(&mut self) {
        self.words.clear();
    }

    /// Becomes a copy of `other` without allocating.
    pub fn copy_from(&mut self, other: &Self) {
        self.words.clear();
        self.words.extend_from_slice(&other.words);
    }

    pub fn intersect(&mut self, other: &Self) {
        self.words.truncate(other.words.len());
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word &= other);
    }

    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The members that `other` lacks, in rising order.
    pub fn without<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> + 'a {
        self.words.iter().enumerate().flat_map(|(index, word)| {
            super::slots(word & !other.word(index)).map(move |bit| index * 64 + bit)
        })
    }
}

impl PartialEq for BitSet {
    fn eq(&self, other: &Self) -> bool {
        (0..self.words.len().max(other.words.len())).all(|i| self.word(i) == other.word(i))
    }
}
