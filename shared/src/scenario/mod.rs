//! Scenarios: a level, some clients, what happens when, and what should come of it.
//! `docs/scenarios.md` is the reference.

mod cast;
mod document;
mod literal;
mod model;
mod names;
mod overrides;
mod read;
mod steps;

pub use document::ScenarioError;
pub(crate) use literal::to_value;
pub use model::*;

use crate::Level;

/// The size of the largest scenario, in bytes.
pub const MAX_SCENARIO_BYTES: usize = 4 << 20;

impl Scenario {
    /// Reads a scenario from its TOML text.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        document::read(text, read::scenario)
    }

    /// Its `title`, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Its floor and placed actors.
    pub fn level(&self) -> &Level {
        &self.level
    }
}

impl Level {
    /// The stock arena.
    pub fn arena() -> Self {
        Scenario::parse(include_str!("../../levels/arena.toml")).expect("the arena is valid").level
    }
}
