//! The limits on how fast one socket may send.

use std::time::{Duration, Instant};

/// A leaky bucket: each message adds a fixed time to a debt, which may reach one burst's worth.
pub struct RateLimit {
    cost: Duration,
    burst: u32,
    paid_off_at: Instant,
}

impl RateLimit {
    pub fn new(per_second: u32, burst: u32, now: Instant) -> Self {
        Self { cost: Duration::from_secs(1) / per_second, burst, paid_off_at: now }
    }

    pub fn allows_message(&mut self, now: Instant) -> bool {
        self.paid_off_at = self.paid_off_at.max(now) + self.cost;
        self.paid_off_at - now <= self.cost * self.burst
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::{MESSAGE_BURST, MESSAGES_PER_SECOND};

    fn allowed_in_a_row(start_after: Duration, gap: Duration) -> usize {
        let opened = Instant::now();
        let mut limit = RateLimit::new(MESSAGES_PER_SECOND, MESSAGE_BURST, opened);
        (0..100_000).take_while(|&n| limit.allows_message(opened + start_after + gap * n)).count()
    }

    #[test]
    fn the_stated_rate_can_go_on_and_a_faster_one_cannot() {
        let gap = Duration::from_secs(1) / MESSAGES_PER_SECOND;
        assert_eq!(allowed_in_a_row(Duration::ZERO, gap), 100_000);
        assert!(allowed_in_a_row(Duration::ZERO, gap * 9 / 10) < 100_000);
    }

    #[test]
    fn a_long_quiet_earns_one_burst_and_no_more() {
        let allowed = allowed_in_a_row(Duration::from_secs(3600), Duration::ZERO);
        assert_eq!(allowed, MESSAGE_BURST as usize);
    }
}
