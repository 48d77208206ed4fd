//! Where a world keeps its actors.

use std::sync::Arc;

use super::{Class, ClassId, Mask, Text, Value};

/// The most actors that a machine holds, not counting what a client spawned for itself.
pub(crate) const MAX_ACTORS: usize = 1 << 15;

/// Names an actor, and the same one on every machine unless a client spawned it.
///
/// Slots are small so that they are cheap to send and to index by. A slot is used again, and the
/// generation tells its actors apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ActorId {
    local: bool,
    slot: u16,
    generation: u32,
}

impl ActorId {
    pub fn new(slot: usize, generation: u32) -> Self {
        Self { local: false, slot: slot as u16, generation }
    }

    pub(super) fn local(slot: usize) -> Self {
        Self { local: true, ..Self::new(slot, 0) }
    }

    pub(super) fn next_generation(self) -> Self {
        Self { generation: self.generation.wrapping_add(1), ..self }
    }

    pub fn slot(self) -> usize {
        self.slot.into()
    }

    pub fn generation(self) -> u32 {
        self.generation
    }

    /// Whether a client spawned it for itself.
    pub fn is_local(self) -> bool {
        self.local
    }

    pub fn key(self) -> u64 {
        u64::from(self.generation) << 17 | u64::from(self.local) << 16 | u64::from(self.slot)
    }
}

#[derive(Clone)]
pub(crate) struct Actor {
    pub id: ActorId,
    pub class: ClassId,
    pub values: Vec<Value>,
    /// What it was placed or spawned with, which is what a reset goes back to.
    pub initial: Arc<[Value]>,
    /// Its class and a number, for when it has no `Name`.
    pub(super) numbered_name: Text,
    /// The variables assigned since `World::drain_changes`.
    pub(super) dirty: Mask,
    pub(super) force_net_update: bool,
    pub(super) timer: Option<u32>,
    /// The trace entry that last set it going.
    pub(super) cause: Option<u64>,
    pub(super) is_being_destroyed: bool,
    /// What a pawn stood on after its last step.
    pub touching: Vec<ActorId>,
}

#[derive(Clone)]
pub(super) struct Actors {
    /// The slots that the server numbers, and those that a client numbers for itself.
    slots: [Vec<Option<Actor>>; 2],
    /// For each class, its actors and those of the classes below it, oldest first.
    by_class: Vec<Vec<ActorId>>,
    ticking: Vec<ActorId>,
}

impl Actors {
    pub fn new(classes: usize) -> Self {
        let by_class = vec![Vec::new(); classes];
        Self { slots: Default::default(), by_class, ticking: Vec::new() }
    }

    pub fn get(&self, id: ActorId) -> Option<&Actor> {
        self.slots[usize::from(id.local)].get(id.slot())?.as_ref().filter(|actor| actor.id == id)
    }

    pub fn get_mut(&mut self, id: ActorId) -> Option<&mut Actor> {
        let slot = self.slots[usize::from(id.local)].get_mut(id.slot())?;
        slot.as_mut().filter(|actor| actor.id == id)
    }

    pub fn in_slot(&self, slot: usize) -> Option<&Actor> {
        self.slots[0].get(slot)?.as_ref()
    }

    pub fn of_class(&self, class: ClassId) -> &[ActorId] {
        &self.by_class[class.index()]
    }

    pub fn ticking(&self) -> &[ActorId] {
        &self.ticking
    }

    pub fn insert(&mut self, actor: Actor, class: &Class) {
        let id = actor.id;
        for ancestor in &class.lineage {
            self.by_class[ancestor.index()].push(id);
        }
        self.ticking.extend(class.tick.map(|_| id));
        let slots = &mut self.slots[usize::from(id.local)];
        if slots.len() <= id.slot() {
            slots.resize(id.slot() + 1, None);
        }
        slots[id.slot()] = Some(actor);
    }

    pub fn remove(&mut self, id: ActorId, class: &Class) {
        // From the back, where the short-lived ones are.
        let forget = |list: &mut Vec<ActorId>| {
            if let Some(index) = list.iter().rposition(|other| *other == id) {
                list.remove(index);
            }
        };
        for ancestor in &class.lineage {
            forget(&mut self.by_class[ancestor.index()]);
        }
        if class.tick.is_some() {
            forget(&mut self.ticking);
        }
        self.slots[usize::from(id.local)][id.slot()] = None;
    }
}
