//! The parts of the page that are not tied to one screen.

mod compare;
mod controls;
mod copy_link;
mod legend;
mod masthead;
mod scoreboard;
mod weapon_bar;
pub mod widgets;

pub use compare::{Column, compare};
pub use controls::controls_card;
pub use copy_link::copy_link;
pub use legend::legend;
pub use masthead::masthead;
pub use scoreboard::{Score, scoreboard};
pub use weapon_bar::weapon_bar;
