//! The arena: one player's view of a room, or of a practice game inside the tab.

mod ballot;
mod connection;
mod game;
mod hud;
mod identity;
mod online;
mod page;
mod practice;
mod settings;

pub use page::{online_page, practice_page};
