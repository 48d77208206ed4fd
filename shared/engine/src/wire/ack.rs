//! An acknowledgement: which of the server's packets a client has received.
//!
//! ```text
//! TICK newest    flag: some of the 31 before are missing    [31 bits: one for each]
//! ```

use super::bits::Code;
use super::{BitReader, BitWriter, Malformed};

/// A whole tick, which only a client sends.
pub(super) const TICK: Code = Code::order(12);

/// A set of the server's packets, each named by its tick: `newest`, and whichever of the 31 ticks
/// before it have their bit set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ack {
    pub newest: u32,
    /// Bit `n` stands for tick `newest - n`.
    pub ticks: u32,
}

impl Ack {
    /// The set with a tick added that is newer than all the rest.
    pub fn with(earlier: Option<Self>, newest: u32) -> Self {
        let kept = earlier.and_then(|earlier| earlier.ticks.checked_shl(newest - earlier.newest));
        Self { newest, ticks: kept.unwrap_or(0) | 1 }
    }

    pub fn contains(self, tick: u32) -> bool {
        let age = self.newest.checked_sub(tick);
        age.and_then(|age| self.ticks.checked_shr(age)).is_some_and(|ticks| ticks & 1 == 1)
    }

    /// Whether it names a tick that `sent` is known to lack.
    pub fn exceeds(self, sent: Self) -> bool {
        let Some(age) = sent.newest.checked_sub(self.newest) else { return true };
        self.ticks.checked_shl(age).is_some_and(|ticks| ticks & !sent.ticks != 0)
    }

    pub(super) fn write(self, writer: &mut BitWriter) {
        writer.unsigned(TICK, self.newest);
        if writer.flag(self.ticks != u32::MAX) {
            writer.bits((self.ticks >> 1).into(), 31);
        }
    }

    pub(super) fn read(reader: &mut BitReader) -> Result<Self, Malformed> {
        let newest = reader.unsigned(TICK)?;
        let ticks = if reader.flag()? { (reader.bits(31)? as u32) << 1 | 1 } else { u32::MAX };
        Ok(Self { newest, ticks })
    }
}
