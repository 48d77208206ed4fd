//! Classes as run-time tables. The codec, the inspector and the scenario reader all read these.

use std::ops::Index;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{ActorId, Text, Type, Value, World};

/// One bit for each variable of a class.
pub(crate) type Mask = u64;

/// The set bits of a mask, lowest first.
pub(crate) fn slots(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(slot)
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ClassId(u16);

impl ClassId {
    pub const ACTOR: Self = Self(0);

    pub const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Which machines hold a placed actor. A listen server counts as a client too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Everywhere,
    ServerOnly,
    ClientsOnly,
}

impl Presence {
    pub fn includes(self, server: bool) -> bool {
        self != if server { Self::ClientsOnly } else { Self::ServerOnly }
    }
}

/// To whom a variable replicates, as a truth table over `bNetInitial` and `bNetOwner`.
///
/// Unreal's other two inputs are always true when a condition is asked: only the authority sends,
/// and only an actor with an assignment that the client lacks (`bNetDirty`) is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Condition(u8);

impl Condition {
    pub const NEVER: Self = Self(0b0000);
    pub const ALWAYS: Self = Self(0b1111);
    pub const OWNER: Self = Self(0b1010);
    pub const INITIAL: Self = Self(0b1100);

    /// `holds` takes `bNetInitial` and `bNetOwner`.
    pub fn from_fn(mut holds: impl FnMut(bool, bool) -> bool) -> Self {
        Self((0..4).map(|case| u8::from(holds(case & 2 != 0, case & 1 != 0)) << case).sum())
    }

    pub(super) fn case(initial: bool, owner: bool) -> usize {
        usize::from(initial) << 1 | usize::from(owner)
    }

    pub(super) fn holds_in(self, case: usize) -> bool {
        self.0 >> case & 1 == 1
    }
}

/// The two things that an owner predicts. Each can be switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Movement,
    Weapons,
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub name: Text,
    pub ty: Type,
    pub default: Value,
    pub condition: Condition,
    pub repnotify: bool,
    pub predicted: Option<Part>,
    /// Changes so often that it would drown the trace.
    pub untraced: bool,
}

/// Where a call runs. `World::verdict` has the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Route {
    Plain,
    Simulated,
    Server,
    Client,
    Multicast,
}

pub(crate) type Body = Arc<dyn Fn(&mut World, ActorId, &[Value]) -> Vec<Value> + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Function {
    pub name: Text,
    pub params: Vec<Type>,
    /// What stands in for each of the last parameters, which a caller may leave out.
    pub optional: Vec<Value>,
    pub returns: Option<Type>,
    pub route: Route,
    pub reliable: bool,
    /// A player asks for it in the numbered input stream, like movement.
    pub command: bool,
    /// Is seen or heard, so replaying an input must not run it again.
    pub effect: bool,
    /// Only there to be overridden, and would say nothing new in the trace.
    pub untraced: bool,
    /// Where a script declares it.
    pub line: Option<u32>,
    pub body: Body,
}

impl Function {
    /// What a parameter is when the caller leaves it out.
    pub fn omitted(&self, index: usize) -> Value {
        let given = (index + self.optional.len()).checked_sub(self.params.len());
        given.map_or_else(|| self.params[index].zero(), |index| self.optional[index].clone())
    }
}

#[derive(Clone)]
pub(crate) struct Class {
    pub name: Text,
    /// This class, its parent, and so on up to Actor.
    pub lineage: Vec<ClassId>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    pub presence: Presence,
    /// Only there to be extended.
    pub is_abstract: bool,
    /// A script declares it.
    pub is_scripted: bool,
    /// Its Location and Aim travel in the motion stream, not as variables.
    pub moves: bool,
    /// Runs every tick on each machine that holds the actor.
    pub tick: Option<fn(&mut World, ActorId)>,
    /// A reference variable: while it is set, the actor is relevant exactly when its target is.
    pub relevant_with: Option<usize>,
    /// The text variables whose events the actor hears: Tag, and perhaps one more.
    pub tags: Mask,
    pub defaults: Arc<[Value]>,
    pub predicted: Mask,
    /// The repnotify variables that can name an actor.
    pub notifying_references: Mask,
    pub(super) replicated: [Mask; 4],
}

impl Class {
    /// The variables whose condition holds for such an update.
    pub fn replicated(&self, initial: bool, owner: bool) -> Mask {
        self.replicated[Condition::case(initial, owner)]
    }

    pub fn ever_replicated(&self) -> Mask {
        self.replicated.iter().fold(0, |all, mask| all | mask)
    }

    /// Whether it has its own version of one of Actor's events.
    pub fn overrides(&self, event: usize, classes: &Classes) -> bool {
        let inherited = classes[ClassId::ACTOR].functions.get(event);
        inherited.is_none_or(|of_actor| !Arc::ptr_eq(&of_actor.body, &self.functions[event].body))
    }

    pub fn is_a(&self, ancestor: ClassId) -> bool {
        self.lineage.contains(&ancestor)
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| variable.name.eq_ignore_ascii_case(name))
    }

    pub fn function(&self, name: &str) -> Option<usize> {
        self.functions.iter().position(|function| function.name.eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Default)]
pub(crate) struct Classes {
    pub(super) tables: Vec<Class>,
    /// The scripts whose classes follow the built-in ones, on the machine that compiled them.
    pub sources: Arc<[Text]>,
    /// Those scripts compiled, as they travel. Empty if there are none.
    pub program: Arc<[u8]>,
    /// The tables as they were before those scripts.
    pub before_scripts: Option<Arc<Classes>>,
}

impl Classes {
    pub fn built_in(&self) -> &Self {
        self.before_scripts.as_deref().unwrap_or(self)
    }

    pub fn len(&self) -> usize {
        self.tables.len()
    }

    pub fn id(&self, index: usize) -> Option<ClassId> {
        (index < self.tables.len()).then(|| ClassId::new(index))
    }

    pub fn iter(&self) -> impl Iterator<Item = (ClassId, &Class)> {
        self.tables.iter().enumerate().map(|(index, class)| (ClassId::new(index), class))
    }

    pub fn named(&self, name: &str) -> Option<ClassId> {
        self.iter().find(|(_, class)| class.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }
}

impl Index<ClassId> for Classes {
    type Output = Class;
    fn index(&self, id: ClassId) -> &Class {
        &self.tables[id.index()]
    }
}
