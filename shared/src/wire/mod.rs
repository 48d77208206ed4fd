//! Packets as bits. `docs/wire-format.md` describes them in words.

mod bits;
mod calls;
mod down;
mod handshake;
mod motion;
mod owner;
mod up;
mod update;
mod value;

pub use bits::PacketField;
pub(crate) use bits::{BitReader, BitWriter, Malformed};
pub(crate) use calls::{CallSection, write_call_section};
pub(crate) use down::{Down, Known, Snapshot, read_header, write_header};
pub(crate) use handshake::{Hello, Welcome, fingerprint, is_handshake};
pub(crate) use motion::MotionDeltas;
pub(crate) use owner::{OwnerState, Predicted};
pub(crate) use up::{AIM_STEPS, Ack, Input, MAX_COMMANDS, MAX_INPUTS, Up};
pub(crate) use update::{Carried, Open, Update, UpdateWriter};

/// The largest packet that a server accepts from a client, in bytes.
pub const MAX_CLIENT_PACKET: usize = 8192;

/// The number nearest to `near` that ends in these 16 bits.
fn expand(low_bits: u16, near: u32) -> u32 {
    near.saturating_add_signed((low_bits.wrapping_sub(near as u16) as i16).into())
}
