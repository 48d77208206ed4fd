//! A scenario's seed and length, which `replab run` may change without editing its file.

use super::{MAX_TICKS, Scenario};

#[doc(hidden)]
impl Scenario {
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
    }

    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    pub fn set_ticks(&mut self, ticks: u32) {
        self.ticks = ticks.clamp(1, MAX_TICKS);
    }
}
