//! A class, as its presenter starts it and sees it.

mod invitation;
mod memory;
mod monitors;
mod page;
mod podium;
mod roster;
mod settings;
mod start;
mod toolbar;
mod vote;
mod watched;

pub use memory::offer_level;
pub use page::page as presenters_page;
pub use start::{link as start_link, page as start_page};
