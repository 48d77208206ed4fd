//! What the server sends each tick: the owner's state, motion, calls and actors' updates.

use std::sync::Arc;

use super::{BitReader, BitWriter, CallSection, Malformed, OwnerState, expand, motion};
use crate::engine::{ActorId, Class, ClassId, Classes, HISTORY_TICKS, Motion, Text, Value, World};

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

/// Marks an actor's first update. It is repeated until one that has it is acknowledged.
#[derive(Clone, Copy)]
pub(crate) struct Open {
    pub id: ActorId,
    pub class: ClassId,
    pub first_sent: u32,
}

pub(crate) struct Received {
    pub slot: usize,
    /// Tells a resent value from a new one that happens to be equal.
    pub first_sent: u32,
    pub value: Value,
}

pub(crate) struct Update {
    pub id: ActorId,
    pub open: Option<Open>,
    /// In declaration order.
    pub values: Vec<Received>,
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

/// `values` are (slot, first sent, value), from the highest slot down: a class's own variables
/// come last in its table and change most, so they get the shortest codes.
pub(crate) fn write_update<'a>(
    writer: &mut BitWriter,
    (id, class): (ActorId, ClassId),
    opened: Option<u32>,
    values: impl Iterator<Item = (usize, u32, &'a Value)>,
    world: &World,
) {
    let (classes, now) = (world.classes(), world.tick);
    writer.flag(true);
    writer.slot(id.slot());
    if writer.flag(opened.is_some()) {
        writer.flag(true);
        writer.unsigned(now - opened.unwrap_or(now), 0);
        if !world.is_placed(id) {
            writer.unsigned(id.generation(), 0);
            writer.class(class, classes);
        }
    }
    let mut unlisted = classes[class].ever_replicated();
    for (slot, first_sent, value) in values {
        writer.flag(true);
        writer.unsigned((unlisted >> slot).count_ones() - 1, 1);
        writer.unsigned(now - first_sent, 0);
        writer.value(&classes[class].variables[slot].ty, value, classes);
        unlisted &= (1 << slot) - 1;
    }
    writer.flag(false);
}

pub(crate) fn write_close(writer: &mut BitWriter, slot: usize) {
    writer.flag(true);
    writer.slot(slot);
    writer.flag(true);
    writer.flag(false);
}

pub(crate) fn write_end(writer: &mut BitWriter) {
    writer.flag(false);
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

        let (mut updates, mut closes) = (Vec::new(), Vec::new());
        while reader.flag()? {
            let slot = reader.slot()?;
            let opens_or_closes = reader.flag()?;
            if opens_or_closes && !reader.flag()? {
                let name = || known.actor_in(slot).map_or("None".into(), |(id, _)| world.name(id));
                reader.note("actors", || format!("destroy {}", name()));
                closes.push(slot);
            } else {
                updates.push(read_update(reader, slot, opens_or_closes, tick, known, world)?);
            }
        }
        reader.note("actors", || "no more actors".into());
        reader.finish()?;
        updates.sort_by_key(|update| update.id);
        if !updates.is_sorted_by(|a, b| a.id.slot() < b.id.slot()) {
            return Err(Malformed("it updates an actor twice"));
        }
        Ok(Self { baseline, snapshot: Snapshot { tick, owner, movers }, calls, updates, closes })
    }
}

fn read_first_sent(reader: &mut BitReader, now: u32) -> Result<u32, Malformed> {
    now.checked_sub(reader.unsigned(0)?).ok_or(Malformed("it dates from before the first tick"))
}

fn read_open(
    reader: &mut BitReader,
    slot: usize,
    now: u32,
    world: &World,
) -> Result<Open, Malformed> {
    let first_sent = read_first_sent(reader, now)?;
    let (generation, class) = match world.level.actors.get(slot) {
        Some(placed) => (0, placed.class),
        None => (reader.unsigned(0)?, reader.class(world.classes())?),
    };
    Ok(Open { id: ActorId::new(slot, generation), class, first_sent })
}

fn read_update(
    reader: &mut BitReader,
    slot: usize,
    opens: bool,
    now: u32,
    known: &impl Known,
    world: &World,
) -> Result<Update, Malformed> {
    let open = opens.then(|| read_open(reader, slot, now, world)).transpose()?;
    let actor = open.map(|open| (open.id, open.class)).or_else(|| known.actor_in(slot));
    let (id, class) = actor.ok_or(Malformed("it updates an actor that was never opened"))?;
    let class = &world.classes()[class];
    let name = || -> Text { if world.holds(id) { world.name(id) } else { class.name.clone() } };
    reader.note("actors", || {
        format!("{} {}", if opens { "first update of" } else { "update" }, name())
    });

    let mut values = Vec::new();
    let mut unlisted = class.ever_replicated();
    while reader.flag()? {
        let received = read_variable(reader, class, &mut unlisted, now, world.classes())?;
        reader.note("actors", || {
            let variable = &class.variables[received.slot];
            let again = if received.first_sent < now { ", sent again" } else { "" };
            format!("{} = {}{again}", variable.name, world.show(&variable.ty, &received.value))
        });
        values.push(received);
    }
    reader.note("actors", || format!("end of {}", name()));
    values.reverse();
    Ok(Update { id, open, values })
}

fn read_variable(
    reader: &mut BitReader,
    class: &Class,
    unlisted: &mut u64,
    now: u32,
    classes: &Classes,
) -> Result<Received, Malformed> {
    let mut slot = 0;
    for _ in 0..=reader.count(1, 63)? {
        let highest = unlisted.checked_ilog2();
        slot = highest.ok_or(Malformed("it names a variable that does not replicate"))? as usize;
        *unlisted ^= 1 << slot;
    }
    let first_sent = read_first_sent(reader, now)?;
    Ok(Received { slot, first_sent, value: reader.value(&class.variables[slot].ty, classes)? })
}
