//! What a client sends each tick: an acknowledgement, calls, and every unacknowledged input.

use super::{BitReader, BitWriter, CallSection, Malformed, expand};
use crate::engine::{Call, Vec2, World};

/// A client keeps, and a packet carries, at most this many inputs: 8 seconds' worth.
pub(crate) const MAX_INPUTS: usize = 240;
/// Commands in one input.
pub(crate) const MAX_COMMANDS: usize = 4;
/// An input aims in this many steps to the turn.
pub(crate) const AIM_STEPS: u16 = 1 << 12;

/// Which of the server's packets, each named by its tick, a set holds: `newest`, and whichever of
/// the 31 ticks before it have their bit set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ack {
    pub newest: u32,
    /// Bit `n` stands for tick `newest - n`.
    pub ticks: u32,
}

impl Ack {
    /// The set with a tick added that is newer than all the rest.
    pub fn with(earlier: Option<Self>, newest: u32) -> Self {
        let kept = earlier.and_then(|earlier| earlier.ticks.checked_shl(newest - earlier.newest));
        Self { newest, ticks: kept.unwrap_or(0) | 1 }
    }

    pub fn contains(self, tick: u32) -> bool {
        let age = self.newest.checked_sub(tick);
        age.and_then(|age| self.ticks.checked_shr(age)).is_some_and(|ticks| ticks & 1 == 1)
    }

    /// Whether it names a tick that `sent` is known to lack.
    pub fn exceeds(self, sent: Self) -> bool {
        let Some(age) = sent.newest.checked_sub(self.newest) else { return true };
        self.ticks.checked_shl(age).is_some_and(|ticks| ticks & !sent.ticks != 0)
    }
}

/// What a player did in one tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Input {
    /// In centimetres. The server shortens one that is too long.
    pub walk: Vec2,
    pub aim: u16,
    pub fire: bool,
    /// The server tick that the player was looking at; None asks for no lag compensation.
    pub saw: Option<u32>,
    pub commands: Vec<Call>,
}

impl Input {
    pub fn aim_degrees(&self) -> f32 {
        f32::from(self.aim) * (360.0 / f32::from(AIM_STEPS))
    }

    fn next_saw(&self) -> Option<u32> {
        self.saw.map(|tick| tick.wrapping_add(1))
    }

    /// Each part costs one bit if it carries on from the input before.
    fn write(&self, writer: &mut BitWriter, before: &Self, world: &World) {
        if writer.flag(self.walk != before.walk) {
            writer.vector(self.walk, 5);
        }
        if writer.flag(self.aim != before.aim) {
            writer.index(self.aim.into(), AIM_STEPS.into());
        }
        writer.flag(self.fire);
        if writer.flag(self.saw != before.next_saw()) {
            writer.flag(self.saw.is_some());
            self.saw.iter().for_each(|tick| writer.unsigned(*tick, 12));
        }
        writer.count(self.commands.len(), 0);
        self.commands.iter().for_each(|call| writer.call(call, world.classes()));
    }

    fn read(reader: &mut BitReader, before: &Self, world: &World) -> Result<Self, Malformed> {
        let walk = if reader.flag()? { reader.vector(5)? } else { before.walk };
        let aim = if reader.flag()? { reader.index(AIM_STEPS.into())? as u16 } else { before.aim };
        let fire = reader.flag()?;
        let saw = match reader.flag()? {
            true => reader.flag()?.then(|| reader.unsigned(12)).transpose()?,
            false => before.next_saw(),
        };
        let mut input = Self { walk, aim, fire, saw, commands: Vec::new() };
        let count = reader.count(0, MAX_COMMANDS)?;
        reader.note("inputs", || {
            let fire = if fire { ", fire" } else { "" };
            format!("walk {:?} m, aim {:.0}°{fire}", walk.metres(), input.aim_degrees())
        });
        input.commands = reader.list(count, |reader| reader.call(world))?;
        Ok(input)
    }
}

pub(crate) struct Up {
    /// Counts the client's packets, so that a stale or duplicate one can be told.
    pub sequence: u32,
    pub ack: Option<Ack>,
    pub calls: CallSection,
    /// The number of `inputs[0]`. The first input is number 1.
    pub first_input: u32,
    pub inputs: Vec<Input>,
}

impl Up {
    pub fn write_header(writer: &mut BitWriter, sequence: u32, ack: Option<Ack>) {
        writer.flag(false);
        writer.bits((sequence as u16).into(), 16);
        writer.flag(ack.is_some());
        if let Some(ack) = ack {
            writer.unsigned(ack.newest, 12);
            if writer.flag(ack.ticks != u32::MAX) {
                writer.bits((ack.ticks >> 1).into(), 31);
            }
        }
    }

    pub fn write_inputs<'a>(
        writer: &mut BitWriter,
        first: u32,
        inputs: impl ExactSizeIterator<Item = &'a Input>,
        world: &World,
    ) {
        writer.count(inputs.len(), 2);
        if inputs.len() > 0 {
            writer.unsigned(first, 10);
        }
        let mut before = &Input::default();
        for input in inputs {
            input.write(writer, before, world);
            before = input;
        }
    }

    /// The packet's sequence number is taken to be the one nearest to `sequence`.
    pub fn read(reader: &mut BitReader, sequence: u32, world: &World) -> Result<Self, Malformed> {
        reader.flag()?;
        let sequence = expand(reader.bits(16)? as u16, sequence);
        reader.note("header", || format!("the client's packet {sequence}"));
        let ack = reader.flag()?.then(|| read_ack(reader)).transpose()?;
        reader.note("header", || match ack {
            Some(Ack { newest, ticks }) => {
                format!(
                    "acknowledges tick {newest} and {} of the 31 before",
                    ticks.count_ones() - 1
                )
            }
            None => "nothing to acknowledge yet".into(),
        });
        let calls = CallSection::read(reader, world)?;

        let count = reader.count(2, MAX_INPUTS)?;
        let first_input = if count > 0 { reader.unsigned(10)? } else { 0 };
        reader.note("inputs", || format!("{count} unacknowledged, from number {first_input}"));
        let mut inputs: Vec<Input> = Vec::with_capacity(count);
        for _ in 0..count {
            inputs.push(Input::read(reader, inputs.last().unwrap_or(&Input::default()), world)?);
        }
        reader.finish()?;
        Ok(Self { sequence, ack, calls, first_input, inputs })
    }
}

fn read_ack(reader: &mut BitReader) -> Result<Ack, Malformed> {
    let newest = reader.unsigned(12)?;
    let ticks = if reader.flag()? { (reader.bits(31)? as u32) << 1 | 1 } else { u32::MAX };
    Ok(Ack { newest, ticks })
}
