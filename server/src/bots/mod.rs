//! Bots that play as a page does: the engine's `Client`, over a real socket.

mod client;
mod player;
mod report;

pub use player::Player;
pub use report::{Report, ensure_none_failed};
