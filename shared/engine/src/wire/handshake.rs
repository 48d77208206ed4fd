//! Joining: the client says hello, and the server answers with the level, in pieces.
//!
//! ```text
//! Both start:  01 'R' 'e' 'p'    32 bits: fingerprint
//! Hello:       name wanted    flag [16 bits: tick heard    PIECES held    32 + 32 bits: later ones]
//! Welcome:     32 bits: tick    name given    PIECES in all    flag [which    LENGTH    bytes]
//! ```

use super::bits::Code;
use super::{BitReader, BitWriter, MAX_LEVEL_BYTES, Malformed};
use crate::tools::hash;
use crate::{Classes, Disconnect, Input, Text};

/// Every build starts a handshake with these bytes and then its fingerprint, so that any two
/// builds can tell that they differ. Other packets start with a 0 bit.
const MAGIC: &[u8; 4] = b"\x01Rep";
/// With its header, a piece fits in one UDP datagram.
pub(crate) const PIECE_BYTES: usize = 1024;

const PIECES: Code = Code::order(1).up_to(MAX_LEVEL_BYTES / PIECE_BYTES);
const LENGTH: Code = Code::order(10).up_to(PIECE_BYTES);

/// Whether it is a hello or a welcome.
pub fn is_handshake(packet: &[u8]) -> bool {
    packet.first().is_some_and(|byte| byte & 1 == 1)
}

/// A hash of the release, and of everything in a game that decides how its packets are read.
/// Scripts are left out, because they come with the level.
pub(crate) fn fingerprint<I: Input>(classes: &Classes) -> u32 {
    let class_layouts = classes.built_in().iter().map(|(_, class)| {
        let functions = class.functions.iter();
        let functions: Vec<_> =
            functions.map(|f| (&f.name, &f.params, f.route, f.reliable, f.command)).collect();
        (&class.name, &class.lineage, class.presence, class.moves, &class.variables, functions)
    });
    let mut input = I::default();
    let axes: Vec<_> = input.axes().into_iter().map(|a| (a.name, a.min, a.max)).collect();
    let layout = (env!("CARGO_PKG_VERSION"), Vec::from_iter(class_layouts), axes);
    hash(postcard::to_stdvec(&layout).expect("it is plain data")) as u32
}

fn write_greeting(writer: &mut BitWriter, fingerprint: u32) {
    writer.bytes(MAGIC);
    writer.bits(fingerprint.into(), 32);
}

fn read_greeting(reader: &mut BitReader, fingerprint: u32) -> Result<(), Disconnect> {
    if reader.bytes(MAGIC.len())? != MAGIC {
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
    /// None until the client has heard from the server.
    pub progress: Option<Progress>,
}

/// How much of the level a client has.
#[derive(Clone, Copy)]
pub(crate) struct Progress {
    /// The low bits of the tick of the last packet that arrived, of any kind.
    pub heard: u16,
    /// It has every piece below this one.
    pub first_missing: usize,
    /// Bit `n` is set if it has piece `first_missing + n`.
    pub later: u64,
}

impl Progress {
    /// A client can report on this many pieces, so the server sends no further ahead.
    pub const WINDOW: usize = u64::BITS as usize;

    pub fn has(self, piece: usize) -> bool {
        let offset = piece.checked_sub(self.first_missing);
        offset.is_none_or(|offset| offset < Self::WINDOW && self.later >> offset & 1 == 1)
    }
}

impl Hello {
    pub fn write(&self, writer: &mut BitWriter, fingerprint: u32) {
        write_greeting(writer, fingerprint);
        writer.text(&self.name);
        writer.flag(self.progress.is_some());
        if let Some(Progress { heard, first_missing, later }) = self.progress {
            writer.bits(heard.into(), 16);
            writer.count(PIECES, first_missing);
            writer.bits(later, 64);
        }
    }

    pub fn read(reader: &mut BitReader, fingerprint: u32) -> Result<Self, Disconnect> {
        read_greeting(reader, fingerprint)?;
        let name = reader.text()?;
        reader.note("hello", || format!("my name is {name}"));
        let mut progress = None;
        if reader.flag()? {
            let (heard, first_missing) = (reader.bits(16)? as u16, reader.count(PIECES)?);
            let later = reader.bits(32)? | reader.bits(32)? << 32;
            progress = Some(Progress { heard, first_missing, later });
        }
        reader.note("hello", || {
            let held = progress.map_or(0, |p| p.first_missing + p.later.count_ones() as usize);
            format!("I have {held} pieces of the level")
        });
        reader.finish()?;
        Ok(Self { name, progress })
    }
}

pub(crate) struct Welcome {
    /// The server's tick, against which the short ticks of later packets are read.
    pub tick: u32,
    /// The name that the player got.
    pub name: Text,
    /// How many pieces the level has.
    pub pieces: usize,
    /// Which piece this is, and its bytes.
    pub piece: Option<(usize, Vec<u8>)>,
}

impl Welcome {
    pub fn write(&self, writer: &mut BitWriter, fingerprint: u32) {
        write_greeting(writer, fingerprint);
        writer.bits(self.tick.into(), 32);
        writer.text(&self.name);
        writer.count(PIECES, self.pieces);
        writer.flag(self.piece.is_some());
        if let Some((index, bytes)) = &self.piece {
            writer.index(*index, self.pieces);
            writer.count(LENGTH, bytes.len());
            writer.bytes(bytes);
        }
    }

    pub fn read(reader: &mut BitReader, fingerprint: u32) -> Result<Self, Disconnect> {
        read_greeting(reader, fingerprint)?;
        let (tick, name) = (reader.bits(32)? as u32, reader.text()?);
        reader.note("welcome", || format!("it is tick {tick}, and you are {name}"));
        let (pieces, mut piece) = (reader.count(PIECES)?, None);
        if reader.flag()? {
            let (index, length) = (reader.index(pieces)?, reader.count(LENGTH)?);
            reader.note("welcome", || format!("piece {} of the level's {pieces}", index + 1));
            piece = Some((index, reader.bytes(length)?));
            reader.note("level", || format!("{length} bytes of the level"));
        } else {
            reader.note("welcome", || format!("which of the level's {pieces} pieces have you?"));
        }
        reader.finish()?;
        Ok(Self { tick, name, pieces, piece })
    }
}
