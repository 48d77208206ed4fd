//! Shares the work of encoding motion between clients.
//!
//! Clients with the same baseline need the same bits for each actor. If they also see the same
//! actors, they need the same stream, and it is only copied.

use std::sync::Arc;

use crate::engine::{HISTORY_TICKS, SlotList, World};
use crate::wire::{BitWriter, MotionDeltas};

#[derive(Clone, Default)]
struct ForBaseline {
    /// The tick that the rest was encoded for.
    tick: Option<u32>,
    deltas: MotionDeltas,
    /// The last stream that was written, and the actors seen at the baseline and now.
    stream: BitWriter,
    stream_is_for: Option<[Arc<SlotList>; 2]>,
}

/// Indexed by the baseline's age.
#[derive(Default)]
pub(super) struct MotionCache(Vec<ForBaseline>);

/// A copy starts empty: nothing in a cache outlives its tick.
impl Clone for MotionCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl MotionCache {
    /// `seen` is the moving actors that the client saw `age` ticks ago, and those it sees now.
    /// Only if those are the common ones is another client likely to need the same stream.
    pub fn write(
        &mut self,
        out: &mut BitWriter,
        age: u32,
        seen: [&Arc<SlotList>; 2],
        is_common: bool,
        world: &World,
    ) {
        self.0.resize_with(HISTORY_TICKS as usize + 1, ForBaseline::default);
        let cached = &mut self.0[age as usize];
        if cached.tick.replace(world.tick) != Some(world.tick) {
            cached.deltas.encode(world, (age > 0).then(|| world.tick - age));
            cached.stream_is_for = None;
        }
        let is_same =
            |[a, b]: &[Arc<SlotList>; 2]| Arc::ptr_eq(a, seen[0]) && Arc::ptr_eq(b, seen[1]);
        if !is_common {
            return cached.deltas.write(out, seen[0], seen[1], world);
        }
        if !cached.stream_is_for.as_ref().is_some_and(is_same) {
            cached.stream.clear();
            cached.deltas.write(&mut cached.stream, seen[0], seen[1], world);
            cached.stream_is_for = Some(seen.map(Arc::clone));
        }
        out.append(&cached.stream);
    }
}
