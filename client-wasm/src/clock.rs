//! Turns frames, which come when they like, into ticks, which come thirty times a second.

use replab_engine::TICKS_PER_SECOND;

/// Time beyond this between two frames is skipped. Catching up would delay the next frame too.
const MOST_TICKS_A_FRAME: f64 = 10.0;

#[derive(Default)]
pub struct Clock {
    /// The latest tick that has run.
    tick: u32,
    /// Ticks of time since the latest was due. It is negative when that one ran early.
    overdue: f64,
}

impl Clock {
    pub fn advance(&mut self, seconds: f64) {
        self.overdue += (seconds * f64::from(TICKS_PER_SECOND)).min(MOST_TICKS_A_FRAME);
    }

    /// The number of the next tick, if it should run now.
    ///
    /// A key pressed between ticks would wait for the next. So an `urgent` tick runs at once, and
    /// the one after it keeps its usual time. We never get more than one ahead.
    pub fn next_tick(&mut self, urgent: bool) -> Option<u32> {
        (self.overdue >= if urgent { 0.0 } else { 1.0 }).then(|| {
            self.overdue -= 1.0;
            self.tick += 1;
            self.tick
        })
    }

    /// The moment to draw, in ticks. It runs one behind, so that there are two scenes to blend.
    pub fn time(&self) -> f64 {
        f64::from(self.tick) + self.overdue - 1.0
    }

    /// Leaves a gap in the numbering, after ticks that nobody saw.
    pub fn skip(&mut self) {
        self.tick += 1;
        self.overdue = 1.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_in_frame(clock: &mut Clock, seconds: f64, urgent: bool) -> usize {
        clock.advance(seconds);
        std::iter::from_fn(|| clock.next_tick(urgent)).count()
    }

    #[test]
    fn an_urgent_tick_runs_at_once_without_moving_the_time_drawn() {
        let mut clock = Clock::default();
        assert_eq!(ticks_in_frame(&mut clock, 1.0 / 120.0, false), 0);
        let time = clock.time();
        assert_eq!(clock.next_tick(true), Some(1));
        assert_eq!(clock.time(), time);
    }

    #[test]
    fn urgency_in_every_frame_gains_only_one_tick() {
        let mut clock = Clock::default();
        let ticks: usize = (0..640).map(|_| ticks_in_frame(&mut clock, 1.0 / 64.0, true)).sum();
        assert_eq!(ticks, 301);
    }

    #[test]
    fn a_long_stall_is_not_fast_forwarded() {
        assert_eq!(ticks_in_frame(&mut Clock::default(), 60.0, false), 10);
    }
}
