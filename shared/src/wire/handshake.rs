//! Joining: the client says hello, and the server answers with the level.

use std::sync::Arc;

use super::{BitReader, BitWriter, Malformed};
use crate::Disconnect;
use crate::engine::level::{FLOOR_SIDES, MAX_PLACED_ACTORS};
use crate::engine::{Classes, Level, Placement, Text, hash};
use crate::script::{self, MAX_PROGRAM_BYTES};

/// Every build starts a handshake with these bytes and then its fingerprint, so that any two
/// builds can tell that they differ. Other packets start with an even byte.
const MAGIC: &[u8; 3] = b"Rep";

pub(crate) fn is_handshake(packet: &[u8]) -> bool {
    packet.first().is_some_and(|byte| byte & 1 == 1)
}

/// Changes with the release and with anything in the class tables that the codec relies on.
/// Scripts are left out: they come with the level.
pub(crate) fn fingerprint(classes: &Classes) -> u32 {
    let mut layout = env!("CARGO_PKG_VERSION").to_owned();
    for (_, class) in classes.built_in().iter() {
        layout += &class.name;
        layout.extend(class.variables.iter().map(|variable| &*variable.name));
        layout.extend(class.functions.iter().map(|function| &*function.name));
    }
    hash(&layout) as u32
}

fn write_greeting(fingerprint: u32) -> BitWriter {
    let mut writer = BitWriter::default();
    writer.bits(1, 8);
    MAGIC.iter().for_each(|byte| writer.bits((*byte).into(), 8));
    writer.bits(fingerprint.into(), 32);
    writer
}

fn read_greeting(reader: &mut BitReader, fingerprint: u32) -> Result<(), Disconnect> {
    if reader.bits(8)? != 1 || reader.list(3, |reader| Ok(reader.bits(8)? as u8))? != MAGIC {
        return Err(Malformed("it is not a Replab packet").into());
    }
    reader.note("header", || "a handshake".into());
    if reader.bits(32)? != u64::from(fingerprint) {
        return Err(Disconnect::OtherBuild);
    }
    reader.note("header", || format!("build {fingerprint:08x}"));
    Ok(())
}

pub(crate) struct Hello {
    pub name: Text,
}

impl Hello {
    pub fn write(&self, fingerprint: u32) -> Vec<u8> {
        let mut writer = write_greeting(fingerprint);
        writer.text(&self.name);
        writer.into_bytes()
    }

    pub fn read(reader: &mut BitReader, fingerprint: u32) -> Result<Self, Disconnect> {
        read_greeting(reader, fingerprint)?;
        let name = reader.text()?;
        reader.note("hello", || format!("my name is {name}"));
        reader.finish()?;
        Ok(Self { name })
    }
}

pub(crate) struct Welcome {
    /// The server's tick, against which the short ticks of later packets are read.
    pub tick: u32,
    /// The name that the player got.
    pub name: Text,
    pub level: Level,
}

impl Welcome {
    pub fn write(&self, fingerprint: u32) -> BitWriter {
        let classes = &self.level.classes;
        let mut writer = write_greeting(fingerprint);
        writer.bits(self.tick.into(), 32);
        writer.text(&self.name);
        writer.vector(self.level.floor, 12);
        writer.count(classes.program.len(), 0);
        classes.program.iter().for_each(|byte| writer.bits((*byte).into(), 8));
        writer.count(self.level.actors.len(), 6);
        for placed in self.level.actors.iter() {
            writer.class(placed.class, classes);
            let variables = &classes[placed.class].variables;
            for (slot, (variable, value)) in variables.iter().zip(&*placed.values).enumerate() {
                if *value != variable.default {
                    writer.flag(true);
                    writer.index(slot, variables.len());
                    writer.value(&variable.ty, value, classes);
                }
            }
            writer.flag(false);
        }
        writer
    }

    pub fn read(
        reader: &mut BitReader,
        fingerprint: u32,
        classes: &Arc<Classes>,
    ) -> Result<Self, Disconnect> {
        read_greeting(reader, fingerprint)?;
        let (tick, name) = (reader.bits(32)? as u32, reader.text()?);
        reader.note("welcome", || format!("it is tick {tick}, and you are {name}"));
        let floor = reader.vector(12)?;
        if !FLOOR_SIDES.contains(&floor.x) || !FLOOR_SIDES.contains(&floor.y) {
            return Err(Malformed("the floor's size is out of range").into());
        }
        let classes = &read_scripts(reader, classes)?;
        let count = reader.count(6, MAX_PLACED_ACTORS)?;
        reader.note("level", || format!("a floor of {:?} m with {count} actors", floor.metres()));
        let actors = reader.list(count, |reader| read_placement(reader, classes))?.into();
        reader.finish()?;
        Ok(Self { tick, name, level: Level::new(classes.clone(), floor, actors) })
    }
}

/// The joiner links the level's compiled scripts, unless it has those very ones already.
fn read_scripts(reader: &mut BitReader, known: &Arc<Classes>) -> Result<Arc<Classes>, Malformed> {
    let length = reader.count(0, MAX_PROGRAM_BYTES)?;
    let program = reader.list(length, |reader| Ok(reader.bits(8)? as u8))?;
    if length > 0 {
        reader.note("level", || format!("compiled scripts of {length} bytes"));
    }
    if *known.program == *program {
        return Ok(known.clone());
    }
    Ok(script::link(known.built_in(), &program).map_err(Malformed)?.into())
}

fn read_placement(reader: &mut BitReader, classes: &Classes) -> Result<Placement, Malformed> {
    let class = reader.class(classes)?;
    let table = &classes[class];
    let mut values = table.defaults.to_vec();
    while reader.flag()? {
        let slot = reader.index(values.len())?;
        values[slot] = reader.value(&table.variables[slot].ty, classes)?;
    }
    reader
        .note("level", || format!("a placed {}, and how it differs from the default", table.name));
    Ok(Placement { class, values: values.into(), owner: None })
}
