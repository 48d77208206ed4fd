//! Rooms: each is one engine `Server`, ticked by a task of its own.

mod code;
mod lobby;
mod room;

pub use code::RoomCode;
pub use lobby::{Lobby, Seat};
pub use room::{Census, Outbox};
