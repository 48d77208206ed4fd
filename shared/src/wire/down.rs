//! What the server sends each tick: the owner's state, motion, calls and actors' updates.

use std::sync::Arc;

use super::{
    BitReader, BitWriter, CallSection, Malformed, OwnerState, Update, expand, motion, update,
};
use crate::engine::{ActorId, ClassId, HISTORY_TICKS, Motion, World};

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

/// What a client must remember to read a packet.
pub(crate) trait Known {
    fn baseline(&self, tick: u32) -> Option<&Snapshot>;
    fn actor_in(&self, slot: usize) -> Option<(ActorId, ClassId)>;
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

/// `age` is how many ticks old the baseline is, and 0 if there is none.
pub(crate) fn write_header(writer: &mut BitWriter, tick: u32, age: u32) {
    writer.bits(u64::from(tick as u16) << 1, 17);
    writer.unsigned(age, 2);
}

/// Returns the packet's tick, taken to be the one nearest to `near`.
pub(crate) fn read_header(reader: &mut BitReader, near: u32) -> Result<u32, Malformed> {
    let tick = expand((reader.bits(17)? >> 1) as u16, near);
    reader.note("header", || format!("the server's tick {tick}"));
    Ok(tick)
}

impl Down {
    /// Reads what follows `read_header`.
    pub fn read(
        reader: &mut BitReader,
        tick: u32,
        known: &impl Known,
        world: &World,
    ) -> Result<Self, Malformed> {
        let age = reader.count(2, HISTORY_TICKS as usize)? as u32;
        let baseline = (age > 0).then(|| tick.wrapping_sub(age));
        reader.note("header", || match baseline {
            Some(baseline) => format!("its baseline is tick {baseline}"),
            None => "it has no baseline".into(),
        });
        let nothing = Snapshot::default();
        let base = baseline.map_or(Some(&nothing), |tick| known.baseline(tick));
        let base = base.ok_or(Malformed("it builds on a packet that never arrived"))?;
        let owner = OwnerState::read(reader, &base.owner, age, world)?;
        let movers = motion::read(reader, &base.movers, age, world)?.into();
        let calls = CallSection::read(reader, world)?;
        let (updates, closes) = update::read(reader, tick, |slot| known.actor_in(slot), world)?;
        reader.finish()?;
        Ok(Self { baseline, snapshot: Snapshot { tick, owner, movers }, calls, updates, closes })
    }
}
