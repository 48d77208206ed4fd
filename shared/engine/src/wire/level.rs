//! The level, which a welcome carries in pieces.
//!
//! ```text
//! engine    FLOOR    PROGRAM_LENGTH, and the compiled scripts    ACTORS, and for each:
//!     class    for each variable that is not its default:  1 bit, which, its value    0 bit
//! ```

use std::sync::Arc;

use super::bits::Code;
use super::{BitReader, BitWriter, Malformed};
use crate::tools::{FLOOR_SIDES, MAX_PLACED_ACTORS, Placement};
use crate::{Classes, Engine, Level};

/// The largest level that a client accepts, as it is sent.
pub const MAX_LEVEL_BYTES: usize = 64 << 20;

const FLOOR: Code = Code::order(12);
const PROGRAM_LENGTH: Code = Code::order(0).up_to(MAX_LEVEL_BYTES);
const ACTORS: Code = Code::order(6).up_to(MAX_PLACED_ACTORS);

/// Adds compiled scripts to a game's own classes, or says what is wrong with them.
pub type Linker = fn(&Classes, &[u8]) -> Result<Classes, &'static str>;

/// The size of a level as it is sent.
pub fn level_bytes(level: &Level) -> usize {
    write_level(level).len()
}

pub(crate) fn write_level(level: &Level) -> Vec<u8> {
    let (mut writer, classes) = (BitWriter::default(), &level.classes);
    let engine = Engine::ALL.iter().position(|engine| *engine == level.engine);
    writer.index(engine.expect("every engine is listed"), Engine::ALL.len());
    writer.vector(FLOOR, level.floor);
    writer.count(PROGRAM_LENGTH, classes.program.len());
    writer.bytes(&classes.program);
    writer.count(ACTORS, level.actors().len());
    for placed in level.actors().iter() {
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
    writer.into_bytes()
}

/// `known` are the classes that the client starts with. They serve if they have the same scripts.
pub(crate) fn read_level(
    reader: &mut BitReader,
    known: &Arc<Classes>,
    link: Linker,
) -> Result<Level, Malformed> {
    let engine = Engine::ALL[reader.index(Engine::ALL.len())?];
    let floor = reader.vector(FLOOR)?;
    if !FLOOR_SIDES.contains(&floor.x) || !FLOOR_SIDES.contains(&floor.y) {
        return Err(Malformed("the floor's size is out of range"));
    }
    reader.note("level", || {
        format!("the rules of {}, and a floor of {:?} m", engine.rules().key, floor.metres())
    });
    let length = reader.count(PROGRAM_LENGTH)?;
    let program = reader.bytes(length)?;
    reader.note("level", || format!("{length} bytes of compiled scripts"));
    let classes = match *known.program == *program {
        true => known.clone(),
        false => link(known.built_in(), &program).map_err(Malformed)?.into(),
    };
    let count = reader.count(ACTORS)?;
    reader.note("level", || format!("{count} placed actors"));
    let actors = reader.list(count, |reader| read_placement(reader, &classes))?;
    reader.finish()?;
    let mut level = Level::new(classes, floor);
    level.engine = engine;
    level.set_actors(actors.into());
    Ok(level)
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
