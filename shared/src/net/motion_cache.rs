//! Shares the work of encoding motion between clients.
//!
//! Clients with the same baseline need the same bits for each actor. If they also see the same
//! actors, they need the same stream, and it is only copied.

use super::audience::Audience;
use super::baseline::Baseline;
use crate::engine::{HISTORY_TICKS, SlotList, World};
use crate::wire::{BitWriter, MotionDeltas};

#[derive(Clone, Default)]
struct ForBaseline {
    /// The tick that the rest was encoded for.
    tick: Option<u32>,
    deltas: MotionDeltas,
    /// The last stream for a client that sees only the common movers, and which of those had
    /// crossed since its baseline.
    stream: BitWriter,
    stream_is_for: Option<SlotList>,
}

#[derive(Default)]
pub(super) struct MotionCache {
    by_age: Vec<ForBaseline>,
    /// These serve each client in turn.
    seen: SlotList,
    crossed: SlotList,
}

/// A copy starts empty: nothing in a cache outlives its tick.
impl Clone for MotionCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl MotionCache {
    /// `particular` is what is relevant to the client besides what is to everybody.
    pub fn write(
        &mut self,
        out: &mut BitWriter,
        baseline: &Baseline,
        particular: &SlotList,
        audience: &Audience,
        world: &World,
    ) {
        let Self { by_age, seen, crossed } = self;
        by_age.resize_with(HISTORY_TICKS as usize + 1, ForBaseline::default);
        let cached = &mut by_age[baseline.age(world.tick) as usize];
        if cached.tick.replace(world.tick) != Some(world.tick) {
            cached.deltas.encode(world, baseline.tick);
            cached.stream_is_for = None;
        }
        seen.copy_from(particular);
        seen.retain(|slot| audience.movers.contains(slot));
        if !seen.is_empty() {
            audience.common_movers.iter().for_each(|slot| seen.insert(slot));
            baseline.list_crossed(seen, crossed);
            return cached.deltas.write(out, seen, crossed, world);
        }
        baseline.list_crossed(&audience.common_movers, crossed);
        if cached.stream_is_for.as_ref() != Some(crossed) {
            cached.stream.clear();
            cached.deltas.write(&mut cached.stream, &audience.common_movers, crossed, world);
            cached.stream_is_for = Some(crossed.clone());
        }
        out.append(&cached.stream);
    }
}
