//! The motion stream: where every moving actor is, coded against an acknowledged baseline.
//!
//! Both ends assume that each actor of the baseline has carried on in a straight line. The packet
//! lists the actors that have gone, those that did something else, and the new ones.

use std::ops::Range;

use super::bits::{unzigzag, zigzag};
use super::{BitReader, BitWriter, Malformed};
use crate::engine::{ActorId, BitSet, MAX_ACTORS, Motion, SlotList, Vec2, World};

/// Every actor's change between one baseline and now, encoded once for all clients that have it.
#[derive(Clone, Default)]
pub(crate) struct MotionDeltas {
    changed: BitSet,
    changed_count: usize,
    /// Where each slot's bits are. An unchanged one has none.
    spans: Vec<Range<u32>>,
    bits: BitWriter,
    lists: Lists,
}

/// The three lists of one client's stream.
#[derive(Clone, Default)]
struct Lists {
    gone: Vec<Ranked>,
    changed: Vec<Ranked>,
    new: Vec<usize>,
}

/// An actor's rank among those of the baseline, and where the bits of its change are.
type Ranked = (usize, Range<u32>);

impl MotionDeltas {
    pub fn encode(&mut self, world: &World, baseline: Option<u32>) {
        self.changed.iter().for_each(|slot| self.spans[slot] = 0..0);
        self.changed.clear();
        self.changed_count = 0;
        self.bits.clear();
        let Some(baseline) = baseline else { return };
        let age = world.tick - baseline;
        for slot in world.tracks.changed_since(baseline) {
            let (Some(base), Some(now)) =
                (world.tracks.at(slot, baseline), world.tracks.at(slot, world.tick))
            else {
                continue;
            };
            if base.after(age) != now {
                let start = self.bits.len();
                write_change(&mut self.bits, base.after(age), now, age);
                self.spans.resize(self.spans.len().max(slot + 1), 0..0);
                self.spans[slot] = start as u32..self.bits.len() as u32;
                self.changed.insert(slot);
                self.changed_count += 1;
            }
        }
    }

    /// Writes the stream for a client that sees the slots `now`. At the baseline it saw the same,
    /// but for those that have `crossed` in or out since.
    pub fn write(
        &mut self,
        writer: &mut BitWriter,
        now: &SlotList,
        crossed: &SlotList,
        world: &World,
    ) {
        self.compare(now, crossed);
        let at_baseline = now.len() + self.lists.gone.len() - self.lists.new.len();
        self.write_ranked(writer, at_baseline, &self.lists.gone);
        self.write_ranked(writer, at_baseline, &self.lists.changed);

        writer.count(self.lists.new.len(), 0);
        let mut next_slot = 0;
        for &slot in &self.lists.new {
            let motion = world.tracks.at(slot, world.tick).unwrap_or_default();
            writer.count(slot - next_slot, 2);
            writer.unsigned(world.actor_in_slot(slot).map_or(0, |a| a.id.generation()), 0);
            writer.vector(motion.at - world.level.floor.scaled(0.5), 12);
            if writer.flag(motion.velocity != Vec2::ZERO) {
                writer.vector(motion.velocity, 5);
            }
            writer.bits(motion.aim.into(), 8);
            next_slot = slot + 1;
        }
    }

    fn compare(&mut self, now: &SlotList, crossed: &SlotList) {
        let Lists { gone, changed, new } = &mut self.lists;
        let span = |slot: usize| self.spans.get(slot).cloned().unwrap_or(0..0);
        gone.clear();
        changed.clear();
        new.clear();
        // In a crowd that stays the same, those who stand idle are skipped.
        if crossed.is_empty() && self.changed_count < now.len() {
            let ranked = |slot| Some((now.rank(slot)?, span(slot)));
            return changed.extend(self.changed.iter().filter_map(ranked));
        }
        let (mut crossed, mut rank) = (crossed.iter().peekable(), 0);
        for slot in now.iter() {
            while crossed.next_if(|other| *other < slot).is_some() {
                gone.push((rank, 0..0));
                rank += 1;
            }
            if crossed.next_if_eq(&slot).is_some() {
                new.push(slot);
            } else {
                // Taking it back is quicker than a branch that goes either way as often.
                changed.push((rank, span(slot)));
                changed.truncate(changed.len() - usize::from(span(slot).is_empty()));
                rank += 1;
            }
        }
        gone.extend((rank..).zip(crossed).map(|(rank, _)| (rank, 0..0)));
    }

    /// Lists some of the baseline's `total` actors by their rank, as the gaps between them. In a
    /// crowd that all moves, that is one bit each.
    fn write_ranked(&self, writer: &mut BitWriter, total: usize, listed: &[Ranked]) {
        writer.count(listed.len(), 1);
        let order = gap_order(total as u32, listed.len().max(1) as u32);
        let mut next_rank = 0;
        for (rank, span) in listed {
            writer.count(rank - next_rank, order);
            writer.copy(&self.bits, span.start as usize..span.end as usize);
            next_rank = rank + 1;
        }
    }
}

/// The code that suits the mean gap when `count` of `total` are listed.
fn gap_order(total: u32, count: u32) -> u32 {
    (total / count).next_power_of_two().ilog2()
}

/// An actor that left its line has usually turned once, so a change says what the velocity
/// changed by and how long ago. Whatever that leaves unexplained follows.
fn write_change(writer: &mut BitWriter, expected: Motion, now: Motion, age: u32) {
    let (turn, error) = (now.velocity - expected.velocity, now.at - expected.at);
    let left_line = writer.flag(turn != Vec2::ZERO || error != Vec2::ZERO);
    if left_line {
        let along =
            (2 * error.dot(turn) + turn.length_squared()).checked_div(2 * turn.length_squared());
        let ticks_ago = along.unwrap_or(0).clamp(0, age.into()) as i32;
        writer.vector(turn, 3);
        writer.index(ticks_ago as usize, age as usize + 1);
        let residual = error - turn * ticks_ago;
        if writer.flag(residual != Vec2::ZERO) {
            writer.vector(residual, 2);
        }
    }
    // An actor that kept to its line is listed because its aim changed, so that cannot be 0.
    let swing = zigzag((now.aim.wrapping_sub(expected.aim) as i8).into());
    writer.unsigned(swing - u32::from(!left_line), 2);
}

fn read_change(reader: &mut BitReader, expected: Motion, age: u32) -> Result<Motion, Malformed> {
    let mut now = expected;
    let left_line = reader.flag()?;
    if left_line {
        let turn = reader.vector(3)?;
        let ticks_ago = reader.index(age as usize + 1)? as i32;
        let residual = if reader.flag()? { reader.vector(2)? } else { Vec2::ZERO };
        now.velocity = now.velocity + turn;
        now.at = now.at + turn * ticks_ago + residual;
    }
    let swing = reader.count(2, 255)? as u32 + u32::from(!left_line);
    now.aim = now.aim.wrapping_add(unzigzag(swing) as u8);
    Ok(now)
}

/// Reads a list of `write_ranked`, calling `entry` with each rank.
fn read_ranked(
    reader: &mut BitReader,
    total: usize,
    title: &str,
    mut entry: impl FnMut(&mut BitReader, usize) -> Result<(), Malformed>,
) -> Result<(), Malformed> {
    let count = reader.count(1, total)?;
    reader.note("motion", || format!("{count} of the baseline's {total} moving actors {title}"));
    let mut next_rank = 0;
    for _ in 0..count {
        let rank = next_rank + reader.count(gap_order(total as u32, count as u32), total)?;
        if rank >= total {
            return Err(Malformed("it builds on an actor that its baseline lacks"));
        }
        entry(reader, rank)?;
        next_rank = rank + 1;
    }
    Ok(())
}

/// Returns every moving actor that the client sees, by rising slot.
pub(super) fn read(
    reader: &mut BitReader,
    baseline: &[(ActorId, Motion)],
    age: u32,
    world: &World,
) -> Result<Vec<(ActorId, Motion)>, Malformed> {
    let describe = |(id, motion): (ActorId, Motion)| {
        let name = if world.holds(id) { world.name(id) } else { "a new actor".into() };
        format!("{name} is at {:?}, aiming {:.0}°", motion.at.metres(), motion.aim_degrees())
    };
    let mut movers: Vec<_> = baseline.iter().map(|(id, base)| (*id, base.after(age))).collect();
    let mut gone = BitSet::default();
    read_ranked(reader, movers.len(), "are gone", |reader, rank| {
        gone.insert(movers[rank].0.slot());
        reader.note("motion", || format!("{} is gone", world.name(movers[rank].0)));
        Ok(())
    })?;
    read_ranked(reader, movers.len(), "did not just carry on", |reader, rank| {
        movers[rank].1 = read_change(reader, movers[rank].1, age)?;
        reader.note("motion", || describe(movers[rank]));
        Ok(())
    })?;
    movers.retain(|(id, _)| !gone.contains(id.slot()));

    let count = reader.count(0, MAX_ACTORS)?;
    reader.note("motion", || format!("{count} are new since the baseline"));
    let mut next_slot = 0;
    for _ in 0..count {
        let slot = next_slot + reader.count(2, MAX_ACTORS)?;
        let id = ActorId::new(slot, reader.unsigned(0)?);
        let at = reader.vector(12)? + world.level.floor.scaled(0.5);
        let velocity = if reader.flag()? { reader.vector(5)? } else { Vec2::ZERO };
        let mover = (id, Motion { at, velocity, aim: reader.bits(8)? as u8 });
        reader.note("motion", || describe(mover));
        movers.push(mover);
        next_slot = slot + 1;
        if slot >= MAX_ACTORS {
            return Err(Malformed("an actor's number is past the limit"));
        }
    }
    if count > 0 {
        movers.sort_unstable_by_key(|(id, _)| id.slot());
    }
    let is_possible = |(_, motion): &(ActorId, Motion)| {
        motion.at.is_in_range() && motion.velocity.is_within(Motion::MAX_SPEED, Vec2::ZERO)
    };
    if !movers.iter().all(is_possible) || !movers.is_sorted_by(|a, b| a.0.slot() < b.0.slot()) {
        return Err(Malformed("its motion is impossible"));
    }
    Ok(movers)
}
