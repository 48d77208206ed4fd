//! A server and its clients in one value, joined by simulated links.
//!
//! A [`Run`] is a scenario while it runs, and a [`Report`] runs one to its end. The [`Lab`] is a run
//! that can be rewound, played, edited and asked why. The page only draws what it answers.

mod act;
mod ask;
mod draft;
mod edit;
mod hand;
mod history;
mod journal;
mod link;
mod path;
mod report;
mod run;
mod scripts;
pub mod share;
mod story;
mod trial;

pub use ask::*;
pub use edit::Placed;
pub use hand::{Errand, Hand};
pub use history::{KEPT_TICKS, Lab};
pub use link::Flight;
pub use report::{Checked, Report, TraceTooLong};
pub use run::{Record, Run};
pub use scripts::EXAMPLE_SCRIPT;
pub use story::*;
pub use trial::{Finding, TRIAL_SEEDS, Verdict};

pub use crate::engine::Rules;
pub use crate::engine::trace::{Entry, Kind, Ticket};
pub use crate::scenario::source::{literal, quoted};
pub use crate::scenario::{Direction, Link, MAX_SEED, MAX_TICKS, Machine, Quality};
pub use crate::wire::PacketField;

/// What the Lab shows first.
pub const FIRST_SCREEN: &str = include_str!("../../levels/plate.toml");

/// Scenarios to start from, each with its name.
pub fn starters() -> [(&'static str, String); 3] {
    let arena =
        [include_str!("../../levels/arena.toml"), include_str!("../../levels/visitors.toml")];
    [
        ("Plate and sparks", FIRST_SCREEN.into()),
        ("Empty floor", include_str!("../../levels/blank.toml").into()),
        ("Arena", arena.join("\n")),
    ]
}
