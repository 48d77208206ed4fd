//! Writing and reading bits, least significant first.
//!
//! Most numbers are Exp-Golomb codes. The code of order `k` spends `k + 1` bits on a number below
//! 2^k and two more for each doubling, so a field picks the order that suits its usual size.

use std::ops::Range;

#[derive(Clone, Default)]
pub(crate) struct BitWriter {
    words: Vec<u64>,
    /// The word being filled, and how many of its bits are.
    last: u64,
    used: u32,
}

impl BitWriter {
    pub fn len(&self) -> usize {
        self.words.len() * 64 + self.used as usize
    }

    pub fn clear(&mut self) {
        self.words.clear();
        (self.last, self.used) = (0, 0);
    }

    /// `value` must fit in `count` bits.
    #[inline]
    pub fn bits(&mut self, value: u64, count: u32) {
        let room = 64 - self.used;
        self.last |= value << self.used;
        self.used = (self.used + count) % 64;
        if count >= room {
            self.words.push(self.last);
            self.last = value.unbounded_shr(room);
        }
    }

    /// Returns `value`, so that what the flag announces can follow in an `if`.
    pub fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    /// Zeros that say how long the number is, a one, and the number less its own leading one.
    #[inline]
    pub fn unsigned(&mut self, value: u32, order: u32) {
        let shifted = u64::from(value) + (1 << order);
        let width = shifted.ilog2();
        let zeros = width - order;
        let rest = shifted ^ 1 << width;
        if zeros + width < 64 {
            self.bits((rest << 1 | 1) << zeros, zeros + 1 + width);
        } else {
            self.bits(1 << zeros, zeros + 1);
            self.bits(rest, width);
        }
    }

    pub fn count(&mut self, value: usize, order: u32) {
        self.unsigned(value as u32, order);
    }

    pub fn signed(&mut self, value: i32, order: u32) {
        self.unsigned(zigzag(value), order);
    }

    fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(self.last)
    }

    /// Copies a run of another writer's bits.
    #[inline]
    pub fn copy(&mut self, from: &Self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let (index, offset) = (start / 64, start as u32 % 64);
            let count = (end - start).min(64);
            let word = from.word(index) >> offset | from.word(index + 1).unbounded_shl(64 - offset);
            self.bits(word & u64::MAX >> (64 - count), count as u32);
            start += count;
        }
    }

    pub fn append(&mut self, from: &Self) {
        from.words.iter().for_each(|word| self.bits(*word, 64));
        self.bits(from.last, from.used);
    }

    /// Appends the bits to `bytes`, with zeros up to a whole byte.
    pub fn append_to(&self, bytes: &mut Vec<u8>) {
        let end = bytes.len() + self.len().div_ceil(8);
        bytes.extend(self.words.iter().flat_map(|word| word.to_le_bytes()));
        bytes.extend(self.last.to_le_bytes());
        bytes.truncate(end);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.append_to(&mut bytes);
        bytes
    }
}

/// Orders signed numbers by size: 0, -1, 1, -2, 2…
pub(super) fn zigzag(value: i32) -> u32 {
    (value << 1 ^ value >> 31) as u32
}

pub(super) fn unzigzag(value: u32) -> i32 {
    (value >> 1) as i32 ^ -((value & 1) as i32)
}

/// What is wrong with a packet, to complete "A packet was malformed: …".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Malformed(pub &'static str);

/// A run of a packet's bits and what they mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PacketField {
    /// Such as "header", "motion" or "variables".
    pub section: &'static str,
    pub meaning: String,
    pub bits: Range<usize>,
}

pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
    /// Kept only for a packet that somebody has opened to look at.
    pub fields: Option<Vec<PacketField>>,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0, fields: None }
    }

    /// Says what the bits since the last note meant, so that no bit goes unexplained.
    pub fn note(&mut self, section: &'static str, meaning: impl FnOnce() -> String) {
        if let Some(fields) = &mut self.fields {
            let bits = fields.last().map_or(0, |field| field.bits.end)..self.position;
            if !bits.is_empty() {
                fields.push(PacketField { section, meaning: meaning(), bits });
            }
        }
    }

    /// At least the next 57 bits, with zeros past the end.
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.position / 8..];
        let word = match rest.first_chunk() {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => rest.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)),
        };
        word >> (self.position % 8)
    }

    /// Reads up to 56 bits.
    pub fn bits(&mut self, count: u32) -> Result<u64, Malformed> {
        if self.position + count as usize > self.bytes.len() * 8 {
            return Err(Malformed("it ends too soon"));
        }
        let value = self.peek() & ((1 << count) - 1);
        self.position += count as usize;
        Ok(value)
    }

    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.bits(1)? == 1)
    }

    pub fn unsigned(&mut self, order: u32) -> Result<u32, Malformed> {
        let zeros = self.peek().trailing_zeros().min(33);
        self.bits(zeros + 1)?;
        let width = zeros + order;
        let value = (1 << width | self.bits(width)?) - (1 << order);
        u32::try_from(value).map_err(|_| Malformed("a number is too large"))
    }

    /// Reads a count or an index, which must not be above `max`.
    pub fn count(&mut self, order: u32, max: usize) -> Result<usize, Malformed> {
        let count = self.unsigned(order)? as usize;
        if count <= max { Ok(count) } else { Err(Malformed("a count is past its limit")) }
    }

    pub fn signed(&mut self, order: u32) -> Result<i32, Malformed> {
        self.unsigned(order).map(unzigzag)
    }

    /// Reads `count` items, reserving no memory on the word of the count alone.
    pub fn list<T>(
        &mut self,
        count: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        (0..count).map(|_| item(self)).collect()
    }

    pub fn finish(&mut self) -> Result<(), Malformed> {
        let left = self.bytes.len() * 8 - self.position;
        if left >= 8 || self.bits(left as u32)? != 0 {
            return Err(Malformed("it goes on after its end"));
        }
        self.note("padding", || "zeros up to a whole byte".into());
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn numbers_of_any_size_and_order_survive_a_copy_at_any_offset(
            offset in 0u32..57,
            numbers in prop::collection::vec((any::<i32>(), 0u32..32, 0u32..16), 0..40),
        ) {
            let (mut first, mut second) = (BitWriter::default(), BitWriter::default());
            first.bits(5, 3);
            for (number, shift, order) in &numbers {
                first.signed(number >> shift, *order);
            }
            second.bits(0, offset);
            second.copy(&first, 3..first.len());

            let bytes = second.into_bytes();
            let mut reader = BitReader::new(&bytes);
            prop_assert_eq!(reader.bits(offset), Ok(0));
            for (number, shift, order) in numbers {
                prop_assert_eq!(reader.signed(order), Ok(number >> shift));
            }
            prop_assert_eq!(reader.finish(), Ok(()));
        }
    }
}
