//! Bots that play as a page does: the engine's `Client`, over a real socket.

mod player;
mod report;

pub use player::come_and_go;
pub use report::{Report, ensure_none_failed};
