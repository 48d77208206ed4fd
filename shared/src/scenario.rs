//! Levels, and the scenarios that they are read from.

/// A floor, the actors placed on it, and the rules that they follow. Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct Level(pub(crate) replab_engine::Level);

impl Level {
    /// The stock arena.
    pub fn arena() -> Self {
        Self(replab_scenario::arena())
    }
}

/// A level, some clients, what happens when, and what should come of it.
#[derive(Clone, Debug)]
pub struct Scenario {
    title: Option<String>,
    level: Level,
    warnings: Vec<ScenarioError>,
}

impl Scenario {
    /// Reads a scenario from its TOML text.
    pub fn parse(text: &str) -> Result<Self, ScenarioError> {
        replab_scenario::Scenario::parse(text).map(Self::of).map_err(ScenarioError)
    }

    /// The same, for a scenario whose `script` may name `.uc` files. `read_file` gives the text of
    /// one, or says why it cannot.
    pub fn parse_with_files(
        text: &str,
        read_file: &dyn Fn(&str) -> Result<String, String>,
    ) -> Result<Self, ScenarioError> {
        let read = replab_scenario::Scenario::parse_with_files(text, read_file);
        read.map(Self::of).map_err(ScenarioError)
    }

    fn of(read: replab_scenario::Scenario) -> Self {
        let warnings = read.warnings.into_iter().map(ScenarioError).collect();
        Self { title: read.title, level: Level(read.level), warnings }
    }

    /// What in it or its scripts is skipped, or will probably not do what was meant.
    pub fn warnings(&self) -> &[ScenarioError] {
        &self.warnings
    }

    /// Its `title`, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Its floor, placed actors and engine.
    pub fn level(&self) -> &Level {
        &self.level
    }
}

/// Why a scenario cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct ScenarioError(replab_scenario::ScenarioError);

impl ScenarioError {
    /// The line of the fault, counting from 1.
    pub fn line(&self) -> usize {
        self.0.line()
    }

    /// Its cause.
    pub fn message(&self) -> &str {
        self.0.message()
    }
}
