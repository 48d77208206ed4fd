//! Seeded random numbers.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

/// A random number generator that gives the same numbers on every platform.
#[derive(Clone)]
pub struct Rng(Pcg32);

/// FNV-1a. The standard library's hash may differ between releases and platforms.
pub fn hash(bytes: impl AsRef<[u8]>) -> u64 {
    let mix = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.as_ref().iter().fold(0xcbf2_9ce4_8422_2325, mix)
}

impl Rng {
    /// Each `purpose` and `occasion` has its own numbers, so that drawing more for one does not
    /// change those of another.
    pub fn new(seed: u64, purpose: &str, occasion: u64) -> Self {
        let spread = occasion.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self(Pcg32::seed_from_u64(seed.wrapping_add(hash(purpose)) ^ spread))
    }

    /// From `low` up to, but never, `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * f64::from(self.0.next_u32()) / 4_294_967_296.0
    }

    /// True with that probability.
    pub fn happens(&mut self, probability: f64) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// Any one of the items.
    pub fn pick<'a, T>(&mut self, from: &'a [T]) -> Option<&'a T> {
        from.get(self.between(0.0, from.len() as f64) as usize)
    }
}
