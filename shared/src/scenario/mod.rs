//! Scenarios: a level, some clients, what happens when, and what should come of it.
//! `docs/scenarios.md` is the reference.

mod cast;
mod checks;
mod document;
mod lesson;
mod literal;
mod model;
mod names;
mod overrides;
mod read;
mod scripts;
pub(crate) mod source;
mod steps;

pub use document::ScenarioError;
pub use lesson::{Choice, LESSONS, Lesson, Stop, Task};
pub(crate) use literal::to_value;
pub use model::*;

use crate::Level;

/// The size of the largest scenario, in bytes.
pub const MAX_SCENARIO_BYTES: usize = 4 << 20;
/// The largest seed, which is the largest whole number that a browser holds exactly.
pub const MAX_SEED: u64 = (1 << 53) - 1;

impl Scenario {
    /// Reads a scenario from its TOML text.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        Self::parse_with_files(text, &|_| {
            Err("only the command line can open files; paste its text instead".into())
        })
    }

    /// The same, for a scenario whose `script` may name `.uc` files. `read_file` gives the text of
    /// one, or says why it cannot.
    pub fn parse_with_files(
        text: &str,
        read_file: &dyn Fn(&str) -> Result<String, String>,
    ) -> Result<Self, ScenarioError> {
        Self::read(text, read_file, true)
    }

    fn read(text: &str, files: scripts::Files, may_teach: bool) -> Result<Self, ScenarioError> {
        // TOML leaves them as they are inside a string of several lines, such as a script.
        let text = &*text.replace("\r\n", "\n");
        let whole = may_teach.then_some(text);
        let (scenario, warnings) = document::read(text, |top| read::scenario(top, files, whole))?;
        let warnings = warnings.into_iter().map(|warning| warning.locate(text)).collect();
        Ok(Self { warnings, ..scenario })
    }

    /// What in it or its scripts is skipped, or will probably not do what was meant.
    pub fn warnings(&self) -> &[ScenarioError] {
        &self.warnings
    }

    /// Its `title`, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Its `[lesson]`, if it has one.
    #[doc(hidden)]
    pub fn lesson(&self) -> Option<&Lesson> {
        self.lesson.as_deref()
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
