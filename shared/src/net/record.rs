//! The values last sent of one actor's variables.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::engine::{Actor, Mask, Value, World, slots};
use crate::wire::Carried;

/// What a client has of an actor before it is sent anything.
pub(super) fn starting_values<'a>(actor: &'a Actor, world: &'a World) -> &'a [Value] {
    if world.is_placed(actor.id) { &actor.initial } else { &world.classes()[actor.class].defaults }
}

/// A variable that is not listed still has its starting value. Copies share their memory until
/// one of them changes.
#[derive(Clone, Default)]
pub(super) struct Record {
    listed: Mask,
    /// By rising slot.
    values: Option<Arc<SmallVec<[Carried; 8]>>>,
}

impl Record {
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.values.as_ref().map(Arc::as_ptr) == other.values.as_ref().map(Arc::as_ptr)
    }

    /// Where a variable is in `values`, or would go.
    fn rank(&self, slot: usize) -> usize {
        (self.listed & ((1 << slot) - 1)).count_ones() as usize
    }

    pub fn get(&self, slot: usize) -> Option<&Carried> {
        self.values.as_ref().filter(|_| self.listed >> slot & 1 == 1)?.get(self.rank(slot))
    }

    fn value<'a>(&'a self, slot: usize, start: &'a [Value]) -> &'a Value {
        self.get(slot).map_or(&start[slot], |sent| &sent.value)
    }

    /// The variables in which two records of one actor differ.
    pub fn difference(&self, other: &Self, start: &[Value]) -> Mask {
        let differs = |slot: &usize| self.value(*slot, start) != other.value(*slot, start);
        slots(self.listed | other.listed).filter(differs).fold(0, |all, slot| all | 1 << slot)
    }

    /// Takes the actor's current values of those variables. Returns the ones that were news.
    pub fn take(&mut self, variables: Mask, actor: &Actor, world: &World) -> Mask {
        let (start, mut news) = (starting_values(actor, world), 0);
        for slot in slots(variables) {
            if actor.values[slot] != *self.value(slot, start) {
                self.set(Carried {
                    slot,
                    first_sent: world.tick,
                    value: actor.values[slot].clone(),
                });
                news |= 1 << slot;
            }
        }
        news
    }

    fn set(&mut self, sent: Carried) {
        let (rank, bit) = (self.rank(sent.slot), 1 << sent.slot);
        let values = Arc::make_mut(self.values.get_or_insert_default());
        if self.listed & bit == 0 {
            values.insert(rank, sent);
        } else {
            values[rank] = sent;
        }
        self.listed |= bit;
    }
}
