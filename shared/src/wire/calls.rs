//! The part of a packet that carries calls. It is the same in both directions.

use super::{BitReader, BitWriter, Malformed};
use crate::engine::{Call, Classes, World};

/// No packet carries more calls of one kind.
const MAX_CALLS: usize = 1024;

#[derive(Clone, Default)]
pub(crate) struct CallSection {
    /// How many reliable calls the sender has received.
    pub acknowledged: Option<u32>,
    /// The number of `reliable[0]`.
    pub first: u32,
    pub reliable: Vec<Call>,
    pub unreliable: Vec<Call>,
}

/// Writes a section from calls that are already encoded, each run with its count.
pub(crate) fn write_call_section(
    writer: &mut BitWriter,
    acknowledged: Option<u32>,
    first: u32,
    [reliable, unreliable]: [(usize, &BitWriter); 2],
) {
    if !writer.flag(acknowledged.is_some() || reliable.0 + unreliable.0 > 0) {
        return;
    }
    writer.flag(acknowledged.is_some());
    acknowledged.iter().for_each(|count| writer.unsigned(*count, 3));
    if writer.flag(reliable.0 > 0) {
        writer.unsigned(first, 3);
        writer.count(reliable.0 - 1, 0);
        writer.append(reliable.1);
    }
    writer.count(unreliable.0, 1);
    writer.append(unreliable.1);
}

impl CallSection {
    pub(super) fn read(reader: &mut BitReader, world: &World) -> Result<Self, Malformed> {
        let mut section = Self::default();
        if !reader.flag()? {
            reader.note("calls", || "no calls".into());
            return Ok(section);
        }
        if reader.flag()? {
            let count = reader.unsigned(3)?;
            reader.note("calls", || format!("{count} reliable calls received so far"));
            section.acknowledged = Some(count);
        }
        if reader.flag()? {
            section.first = reader.unsigned(3)?;
            let count = reader.count(0, MAX_CALLS - 1)? + 1;
            reader.note("calls", || format!("{count} reliable, from number {}", section.first));
            section.reliable = reader.list(count, |reader| reader.call(world))?;
        }
        let count = reader.count(1, MAX_CALLS)?;
        reader.note("calls", || format!("{count} unreliable"));
        section.unreliable = reader.list(count, |reader| reader.call(world))?;
        Ok(section)
    }
}

impl BitWriter {
    pub fn call(&mut self, call: &Call, classes: &Classes) {
        let functions = &classes[call.class].functions;
        self.actor(call.actor);
        self.class(call.class, classes);
        self.index(call.function, functions.len());
        for (ty, arg) in functions[call.function].params.iter().zip(&call.args) {
            self.value(ty, arg, classes);
        }
    }
}

impl BitReader<'_> {
    pub fn call(&mut self, world: &World) -> Result<Call, Malformed> {
        let classes = world.classes();
        let (actor, class) = (self.actor()?, self.class(classes)?);
        let slot = self.index(classes[class].functions.len())?;
        let function = &classes[class].functions[slot];
        let args: Vec<_> =
            function.params.iter().map(|ty| self.value(ty, classes)).collect::<Result<_, _>>()?;
        self.note("calls", || {
            let shown = function.params.iter().zip(&args).map(|(ty, arg)| world.show(ty, arg));
            let shown: Vec<_> = shown.map(|arg| arg.to_string()).collect();
            format!("{}.{}({})", world.name(actor), function.name, shown.join(", "))
        });
        Ok(Call { actor, class, function: slot, args })
    }
}
