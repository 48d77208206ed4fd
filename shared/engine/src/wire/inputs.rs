//! A client's unanswered inputs. Each is coded against the one before, so holding a key is cheap.
//!
//! ```text
//! COUNT    [NUMBER of the first]    each input:
//!     for each axis:  flag: it changed  [its value]
//!     flag: the viewed tick is not simply one later    [flag  [TICK]]
//!     COMMANDS    a call for each
//! ```

use smallvec::SmallVec;

use super::ack::TICK;
use super::bits::Code;
use super::{BitReader, BitWriter, Malformed};
use crate::world::Call;
use crate::{Input, World};

/// A client keeps, and a packet carries, at most this many inputs: 8 seconds' worth.
pub(crate) const MAX_INPUTS: usize = 240;
/// Commands in one input.
pub(crate) const MAX_COMMANDS: usize = 4;

const COUNT: Code = Code::order(2).up_to(MAX_INPUTS);
const NUMBER: Code = Code::order(10);
const COMMANDS: Code = Code::order(0).up_to(MAX_COMMANDS);

/// All that a player did in one tick.
#[derive(Clone, Default)]
pub(crate) struct InputFrame<I> {
    pub input: I,
    /// The server tick that the player was looking at. None asks for no lag compensation.
    pub viewed_tick: Option<u32>,
    pub commands: Vec<Call>,
}

impl<I: Input> InputFrame<I> {
    fn next_viewed_tick(&self) -> Option<u32> {
        self.viewed_tick.map(|tick| tick.wrapping_add(1))
    }

    fn write(&self, writer: &mut BitWriter, before: &Self, world: &World) {
        let (mut now, mut earlier) = (self.input, before.input);
        let earlier: SmallVec<[i32; 8]> = earlier.axes().into_iter().map(|a| *a.value).collect();
        for (axis, earlier) in now.axes().into_iter().zip(earlier) {
            if writer.flag(*axis.value != earlier) {
                writer.index((*axis.value - axis.min) as usize, (axis.max - axis.min) as usize + 1);
            }
        }
        if writer.flag(self.viewed_tick != before.next_viewed_tick()) {
            writer.flag(self.viewed_tick.is_some());
            self.viewed_tick.inspect(|tick| writer.unsigned(TICK, *tick));
        }
        writer.count(COMMANDS, self.commands.len());
        self.commands.iter().for_each(|call| writer.call(call, world.classes()));
    }

    fn read(reader: &mut BitReader, before: &Self, world: &World) -> Result<Self, Malformed> {
        let mut input = before.input;
        for axis in input.axes() {
            if reader.flag()? {
                *axis.value = axis.min + reader.index((axis.max - axis.min) as usize + 1)? as i32;
            }
        }
        let viewed_tick = match reader.flag()? {
            true => reader.flag()?.then(|| reader.unsigned(TICK)).transpose()?,
            false => before.next_viewed_tick(),
        };
        let count = reader.count(COMMANDS)?;
        reader.note("inputs", || input.describe());
        Ok(Self { input, viewed_tick, commands: reader.list(count, |reader| reader.call(world))? })
    }
}

pub(crate) fn write_inputs<'a, I: Input + 'a>(
    writer: &mut BitWriter,
    first: u32,
    frames: impl ExactSizeIterator<Item = &'a InputFrame<I>>,
    world: &World,
) {
    writer.count(COUNT, frames.len());
    if frames.len() > 0 {
        writer.unsigned(NUMBER, first);
    }
    let mut before = &InputFrame::default();
    for frame in frames {
        frame.write(writer, before, world);
        before = frame;
    }
}

/// Returns the number of the first input too.
pub(super) fn read<I: Input>(
    reader: &mut BitReader,
    world: &World,
) -> Result<(u32, Vec<InputFrame<I>>), Malformed> {
    let count = reader.count(COUNT)?;
    let first = if count > 0 { reader.unsigned(NUMBER)? } else { 0 };
    reader.note("inputs", || format!("{count} unacknowledged, from number {first}"));
    let (mut frames, nothing) = (Vec::with_capacity(count), InputFrame::default());
    for _ in 0..count {
        frames.push(InputFrame::read(reader, frames.last().unwrap_or(&nothing), world)?);
    }
    Ok((first, frames))
}
