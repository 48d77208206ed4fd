//! A scenario's `rules`: the level's engine, and the techniques that its clients use.

use std::fmt;

use replab_arena::TECHNIQUES;
use replab_engine::{Engine, Technique, Techniques};

use super::document::{Node, Reading, optional};

/// One key of a `rules` table. It displays as TOML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    Engine(Engine),
    Technique(Technique, bool),
}

/// A whole `rules` table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    pub engine: Engine,
    pub techniques: Techniques,
}

impl Rules {
    #[must_use]
    pub fn with(self, changes: &[Rule]) -> Self {
        changes.iter().fold(self, |rules, change| match *change {
            Rule::Engine(engine) => Self { engine, ..rules },
            Rule::Technique(technique, is_on) => {
                Self { techniques: rules.techniques.with(technique, is_on), ..rules }
            }
        })
    }

    /// The keys in which it differs from the default.
    pub fn changes(self) -> impl Iterator<Item = Rule> {
        let engine = (self.engine != Engine::default()).then_some(Rule::Engine(self.engine));
        let off = TECHNIQUES.into_iter().filter(move |(_, of)| !self.techniques.has(*of));
        engine.into_iter().chain(off.map(|(_, technique)| Rule::Technique(technique, false)))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Engine(engine) => write!(f, "engine = \"{}\"", engine.rules().key),
            Self::Technique(technique, is_on) => {
                let mut keys = TECHNIQUES.iter().filter(|(_, of)| *of == technique);
                keys.try_for_each(|(key, _)| write!(f, "{key} = {is_on}"))
            }
        }
    }
}

pub(super) fn read(node: Node) -> Reading<Vec<Rule>> {
    let mut table = node.table()?;
    let engines: Vec<_> = Engine::ALL.iter().map(|engine| engine.rules().key).collect();
    let engine = optional(table.take("engine"), |node| node.one_of(&engines))?;
    let mut rules = Vec::from_iter(engine.map(|index| Rule::Engine(Engine::ALL[index])));
    for ((_, technique), node) in TECHNIQUES.into_iter().zip(table.only(TECHNIQUES.map(|t| t.0))?) {
        rules.extend(optional(node, |node| node.flag())?.map(|on| Rule::Technique(technique, on)));
    }
    Ok(rules)
}
