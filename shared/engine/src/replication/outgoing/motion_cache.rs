//! Shares the work of encoding motion between clients. Without this, a crowd's cost would grow
//! with the square of its size.
//!
//! Clients with the same baseline need the same bits for each actor. If they also see the same
//! actors, they need the same stream, and it is only copied.

use super::snapshots::SentSnapshot;
use crate::World;
use crate::wire::{BitWriter, MotionDeltas, Movers};
use crate::world::HISTORY_TICKS;

#[derive(Clone, Default)]
struct ForBaseline {
    /// The tick that the rest was encoded for.
    tick: Option<u32>,
    deltas: MotionDeltas,
    /// The last stream that was written, and what its client saw at the baseline and sees now.
    stream: BitWriter,
    stream_is_for: Option<(Movers, Movers)>,
}

#[derive(Default)]
pub(super) struct MotionCache {
    /// By the baseline's age, with 0 for none.
    by_age: Vec<ForBaseline>,
    no_movers: Movers,
}

/// A copy starts empty, because nothing in the cache is used after its tick.
impl Clone for MotionCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl MotionCache {
    pub fn write(
        &mut self,
        out: &mut BitWriter,
        baseline: Option<&SentSnapshot>,
        now: &Movers,
        world: &World,
    ) {
        self.by_age.resize_with(HISTORY_TICKS as usize + 1, ForBaseline::default);
        let cached = &mut self.by_age[baseline.map_or(0, |base| world.tick - base.tick) as usize];
        if cached.tick.replace(world.tick) != Some(world.tick) {
            cached.deltas.encode(world, baseline.map(|base| base.tick));
            cached.stream_is_for = None;
        }
        let before = baseline.map_or(&self.no_movers, |base| &base.movers);
        if cached.stream_is_for.as_ref().is_none_or(|(b, n)| (b, n) != (before, now)) {
            cached.stream.clear();
            cached.deltas.write(&mut cached.stream, before, now, world);
            cached.stream_is_for = Some((before.clone(), now.clone()));
        }
        out.append(&cached.stream);
    }
}
