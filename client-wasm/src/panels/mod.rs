//! The parts of the page that are not tied to one screen.

mod compare;
mod controls;
mod copy_link;
mod legend;
mod scoreboard;
mod weapon_bar;

pub use compare::{Column, Compare};
pub use controls::ControlsCard;
pub use copy_link::CopyLink;
pub use legend::Legend;
pub use scoreboard::{Score, Scoreboard};
pub use weapon_bar::WeaponBar;
