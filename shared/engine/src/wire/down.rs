//! What the server sends in each tick.
//!
//! ```text
//! 0 bit    16 bits: tick    BASELINE_AGE    owner's state    motion    calls    actors' updates
//! ```

use std::sync::Arc;

use super::bits::Code;
use super::{
    BitReader, BitWriter, CallSection, Malformed, OwnerState, Update, expand, motion, update,
};
use crate::world::{HISTORY_TICKS, Motion};
use crate::{ActorId, ClassId, World};

/// In ticks, and 0 if there is no baseline.
const BASELINE_AGE: Code = Code::order(2).up_to(HISTORY_TICKS as usize);

/// The part of one packet that later ones are coded against.
#[derive(Clone, Default)]
pub(crate) struct Snapshot {
    pub tick: u32,
    pub owner: OwnerState,
    /// By rising slot.
    pub movers: Arc<[(ActorId, Motion)]>,
}

impl Snapshot {
    pub fn motion_of(&self, id: ActorId) -> Option<Motion> {
        let index = self.movers.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(self.movers[index].1)
    }
}

pub(crate) struct Down {
    pub baseline: Option<u32>,
    pub snapshot: Snapshot,
    pub calls: CallSection,
    /// By rising slot.
    pub updates: Vec<Update>,
    /// The slots whose actors the client should destroy.
    pub closes: Vec<usize>,
}

pub(crate) fn write_header(writer: &mut BitWriter, tick: u32, baseline_age: u32) {
    writer.flag(false);
    writer.bits((tick as u16).into(), 16);
    writer.unsigned(BASELINE_AGE, baseline_age);
}

/// Returns the packet's tick, taken to be the one nearest to `near`.
pub(crate) fn read_header(reader: &mut BitReader, near: u32) -> Result<u32, Malformed> {
    reader.flag()?;
    let tick = expand(reader.bits(16)? as u16, near);
    reader.note("header", || format!("the server's tick {tick}"));
    Ok(tick)
}

impl Down {
    /// Reads what follows `read_header`. That needs what the client remembers: its snapshot of a
    /// tick, and its actor in a slot.
    pub fn read<'s>(
        reader: &mut BitReader,
        tick: u32,
        snapshot_of: impl FnOnce(u32) -> Option<&'s Snapshot>,
        actor_in: impl Fn(usize) -> Option<(ActorId, ClassId)>,
        world: &World,
    ) -> Result<Self, Malformed> {
        let age = reader.unsigned(BASELINE_AGE)?;
        let baseline = (age > 0).then(|| tick.wrapping_sub(age));
        reader.note("header", || match baseline {
            Some(baseline) => format!("its baseline is tick {baseline}"),
            None => "it has no baseline".into(),
        });
        let nothing = Snapshot::default();
        let base = match baseline {
            Some(tick) => snapshot_of(tick),
            None => Some(&nothing),
        };
        let base = base.ok_or(Malformed("it builds on a packet that never arrived"))?;
        let owner = OwnerState::read(reader, &base.owner, age, world)?;
        let movers = motion::read(reader, &base.movers, age, world)?.into();
        let calls = CallSection::read(reader, world)?;
        let (updates, closes) = update::read(reader, tick, actor_in, world)?;
        reader.finish()?;
        Ok(Self { baseline, snapshot: Snapshot { tick, owner, movers }, calls, updates, closes })
    }
}
