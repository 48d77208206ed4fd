//! What every machine loads before any actor replicates.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use super::{ClassId, Classes, Text, Value, Vec2, actor};

/// What fits in one UDP datagram on most paths, as a real game's packets must.
const DEFAULT_BYTE_BUDGET: usize = 1200;
pub(crate) const MAX_PLACED_ACTORS: usize = 2000;
/// The shortest and longest side of a floor, in centimetres.
pub(crate) const FLOOR_SIDES: std::ops::RangeInclusive<i32> = 400..=100_000;

/// A floor and the actors placed on it. Cloning one is cheap.
#[derive(Clone)]
pub struct Level {
    pub(crate) classes: Arc<Classes>,
    /// The floor runs from (0, 0) to here.
    pub(crate) floor: Vec2,
    /// A placed actor's slot is its index here.
    pub(crate) actors: Arc<[Placement]>,
    /// The size at which a packet to a client stops taking more actors' updates.
    pub(crate) byte_budget: Option<usize>,
    /// The given names that a class and a number could also spell, in lower case.
    numbered_names: Arc<BTreeSet<String>>,
}

impl Level {
    pub(crate) fn new(classes: Arc<Classes>, floor: Vec2, actors: Arc<[Placement]>) -> Self {
        let numbered_name = |placed: &Placement| match &placed.values[actor::NAME.slot] {
            Value::Text(name) if name.ends_with(char::is_numeric) => Some(name.to_lowercase()),
            _ => None,
        };
        let numbered_names = Arc::new(actors.iter().filter_map(numbered_name).collect());
        Self { classes, floor, actors, byte_budget: Some(DEFAULT_BYTE_BUDGET), numbered_names }
    }

    /// The name of an actor that was given none, such as `Pistol3`.
    pub(crate) fn numbered_name(&self, class: ClassId, number: &str) -> Text {
        let name = format!("{}{number}", self.classes[class].name);
        let is_taken = self.numbered_names.contains(&name.to_lowercase());
        if is_taken { (name + "_").into() } else { name.into() }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Placement {
    pub class: ClassId,
    pub values: Arc<[Value]>,
    /// The player whose pawn becomes its `Owner` on joining. Only the server knows.
    pub owner: Option<Text>,
}

impl fmt::Debug for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut level = f.debug_struct("Level");
        level.field("floor", &self.floor.metres()).field("actors", &self.actors.len()).finish()
    }
}
