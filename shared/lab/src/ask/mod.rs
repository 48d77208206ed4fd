//! Questions about the machines as they stand now, answered as plain data for the page.

mod compare;
mod machines;
mod members;
mod packets;
mod weapons;

pub use compare::{Cell, Comparison, Reach, Row};
pub use machines::ClientInfo;
pub use members::Members;
pub(super) use members::choices;
pub use packets::{Packet, PacketId};
pub use weapons::{Carried, WeaponsInfo};
