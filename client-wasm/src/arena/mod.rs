//! The arena: one player's view of a room, or of a practice game inside the tab.

mod game;
mod host;
mod hud;
mod names;
mod online;
mod page;
mod practice;
mod room;

pub use page::page;
