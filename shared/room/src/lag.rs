//! Simulated delay and loss, on top of a real link.

use std::collections::VecDeque;

use replab_engine::{Rng, TICKS_PER_SECOND};
use serde::{Deserialize, Serialize};

/// The most that the presenter may add, and again the most that a student may.
pub const MAX_LAG_MS: u32 = 1000;
/// Like a router's buffer: what comes when it is this full is lost.
const MAX_QUEUED_BYTES: usize = 128 << 10;
const MAX_QUEUED_PACKETS: usize = 256;

/// It applies to each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lag {
    pub ms: u32,
    pub loss_percent: u32,
}

/// The packets that are being held back, going one way.
#[derive(Default)]
pub(super) struct Queue {
    /// Each with the tick at which it is due.
    packets: VecDeque<(u32, Box<[u8]>)>,
    bytes: usize,
}

impl Queue {
    /// Whether a packet should go on at once. If not, it has been queued or lost.
    pub fn lets_through(&mut self, packet: &[u8], lag: Lag, now: u32, rng: &mut Rng) -> bool {
        if lag.loss_percent > 0 && rng.happens(f64::from(lag.loss_percent) / 100.0) {
            return false;
        }
        if lag.ms == 0 && self.packets.is_empty() {
            return true;
        }
        if self.bytes < MAX_QUEUED_BYTES && self.packets.len() < MAX_QUEUED_PACKETS {
            self.bytes += packet.len();
            self.packets
                .push_back((now + (lag.ms * TICKS_PER_SECOND).div_ceil(1000), packet.into()));
        }
        false
    }

    pub fn next_due(&mut self, now: u32) -> Option<Box<[u8]>> {
        let (_, packet) = self.packets.pop_front_if(|(due, _)| *due <= now)?;
        self.bytes -= packet.len();
        Some(packet)
    }
}
