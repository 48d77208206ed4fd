//! What a player's page and a presenter's have in common: a room, and a socket to it.

mod address;
mod poll;
mod socket;
mod status;

pub use address::Room;
pub use poll::{question, tally};
pub use socket::{Socket, SocketEvent};
pub use status::{Status, status_notice};
