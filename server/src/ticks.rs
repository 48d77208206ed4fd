//! The engine has no clock, so rooms and bots bring this one.

use std::time::Duration;

use replab_engine::TICKS_PER_SECOND;
use tokio::time::{Interval, MissedTickBehavior};

pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);

/// After a stall it carries on from the present, where tokio's default is a burst.
pub fn every(period: Duration) -> Interval {
    let mut interval = tokio::time::interval(period);
    interval.set_missed_tick_behavior(MissedTickBehavior::Skip);
    interval
}
