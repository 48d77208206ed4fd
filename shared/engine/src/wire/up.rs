//! What a client sends in each tick.
//!
//! ```text
//! 0 bit    16 bits: sequence number    flag [acknowledgement]    calls    inputs
//! ```

use super::{Ack, BitReader, BitWriter, CallSection, InputFrame, Malformed, expand, inputs};
use crate::{Input, World};

pub(crate) struct Up<I> {
    /// Counts the client's packets, so that a stale or duplicate one can be told.
    pub sequence: u32,
    pub ack: Option<Ack>,
    pub calls: CallSection,
    /// The number of `inputs[0]`. The first input is number 1.
    pub first_input: u32,
    pub inputs: Vec<InputFrame<I>>,
}

impl<I: Input> Up<I> {
    pub fn write_header(writer: &mut BitWriter, sequence: u32, ack: Option<Ack>) {
        writer.flag(false);
        writer.bits((sequence as u16).into(), 16);
        writer.flag(ack.is_some());
        ack.inspect(|ack| ack.write(writer));
    }

    /// The packet's sequence number is taken to be the one nearest to `sequence`.
    pub fn read(reader: &mut BitReader, sequence: u32, world: &World) -> Result<Self, Malformed> {
        reader.flag()?;
        let sequence = expand(reader.bits(16)? as u16, sequence);
        reader.note("header", || format!("the client's packet {sequence}"));
        let ack = reader.flag()?.then(|| Ack::read(reader)).transpose()?;
        reader.note("header", || match ack {
            Some(Ack { newest, ticks }) => {
                let earlier = ticks.count_ones() - 1;
                format!("acknowledges tick {newest} and {earlier} of the 31 before")
            }
            None => "nothing to acknowledge yet".into(),
        });
        let calls = CallSection::read(reader, world)?;
        let (first_input, inputs) = inputs::read(reader, world)?;
        reader.finish()?;
        Ok(Self { sequence, ack, calls, first_input, inputs })
    }
}
