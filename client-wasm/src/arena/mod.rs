//! The arena: one player's view of a room, or of a practice game inside the tab.

mod ballot;
mod game;
mod host;
mod hud;
mod identity;
mod online;
mod page;
mod practice;
mod settings;

pub use page::page;
