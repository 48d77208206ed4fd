//! What every machine loads before any actor replicates.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::tools::{Setting, Value};
use crate::{ClassId, Classes, Engine, Text, Vec2, actor};

/// What fits in one UDP datagram on most paths, as a real game's packets must.
pub(crate) const DEFAULT_BYTE_BUDGET: usize = 1200;
/// The most actors that a level places.
pub const MAX_PLACED_ACTORS: usize = 2000;
/// The shortest and longest side of a floor, in centimetres.
pub const FLOOR_SIDES: RangeInclusive<i32> = 400..=100_000;

/// A floor, the actors placed on it, and the rules that they follow. Cloning one is cheap.
#[derive(Clone)]
pub struct Level {
    /// The game's classes, and then those of the level's scripts.
    pub classes: Arc<Classes>,
    /// The floor runs from (0, 0) to here. Each side is from 4 m to 1 km long.
    pub floor: Vec2,
    /// Whose rules it follows. Clients get this with the level, so all machines agree.
    pub engine: Engine,
    /// The size at which a packet to a client stops taking more actors' updates.
    pub byte_budget: Option<usize>,
    actors: Arc<[Placement]>,
    /// The given names that a class and a number could also spell, in lower case.
    numbered_names: Arc<BTreeSet<String>>,
}

/// An actor as the level has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// Its class.
    pub class: ClassId,
    /// One for each of the class's variables.
    pub values: Arc<[Value]>,
    /// The player whose avatar becomes its `Owner` on joining. Only the server knows.
    pub owner: Option<Text>,
}

impl Level {
    /// An empty floor.
    pub fn new(classes: impl Into<Arc<Classes>>, floor: Vec2) -> Self {
        Self {
            classes: classes.into(),
            floor,
            engine: Engine::default(),
            byte_budget: Some(DEFAULT_BYTE_BUDGET),
            actors: [].into(),
            numbered_names: Arc::default(),
        }
    }

    /// Adds an actor, with these values in place of its class's defaults. A level has room for
    /// 2,000.
    pub fn place(&mut self, class: ClassId, settings: &[Setting]) {
        let values = self.classes[class].values_with(settings).into();
        let placed = self.actors.iter().cloned().chain([Placement { class, values, owner: None }]);
        self.set_actors(placed.collect());
    }

    /// A placed actor's slot is its index here.
    pub fn actors(&self) -> &Arc<[Placement]> {
        &self.actors
    }

    /// Replaces all the placed actors.
    pub fn set_actors(&mut self, actors: Arc<[Placement]>) {
        let numbered_name = |placed: &Placement| match &placed.values[actor::NAME.slot] {
            Value::Text(name) if name.ends_with(char::is_numeric) => Some(name.to_lowercase()),
            _ => None,
        };
        self.numbered_names = Arc::new(actors.iter().filter_map(numbered_name).collect());
        self.actors = actors;
    }

    /// Where `known` has the same values, keeps those in place of its own copy.
    pub(crate) fn share_values(&mut self, known: &[Placement]) {
        for (own, known) in Arc::make_mut(&mut self.actors).iter_mut().zip(known) {
            if own.values == known.values {
                own.values = known.values.clone();
            }
        }
    }

    /// The name of an actor that was given none, such as `Ball3`.
    pub(crate) fn numbered_name(&self, class: ClassId, number: &str) -> Text {
        let name = format!("{}{number}", self.classes[class].name);
        let is_taken = self.numbered_names.contains(&name.to_lowercase());
        if is_taken { (name + "_").into() } else { name.into() }
    }
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut level = f.debug_struct("Level");
        level.field("floor", &self.floor.metres()).field("actors", &self.actors.len()).finish()
    }
}
