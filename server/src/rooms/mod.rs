//! Rooms: each is one of the engine's, ticked by a task of its own.

mod code;
mod line;
mod lobby;
mod room;

pub use code::RoomCode;
pub use line::{Incoming, Outbox, Outgoing, Role, Seat};
pub use lobby::Lobby;
pub use room::Census;
