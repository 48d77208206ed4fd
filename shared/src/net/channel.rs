//! What one client has of one actor.
//!
//! Variables are compared with what was last *sent*, not with what was last acknowledged: a
//! client that got the 1 of 0, 1, 0 must be sent the second 0 even if the 1 was never
//! acknowledged. A value goes out once. If that packet turns out to be lost, it goes out in every
//! packet until one is acknowledged.

use crate::engine::trace::{Entry, Kind, Ticket};
use crate::engine::{Actor, ActorId, ClassId, Mask, Text, Value, World, slots};
use crate::wire::{Carried, UpdateWriter};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Holds the tick at which the first update was first sent, once it has been.
    Opening(Option<u32>),
    Open,
    Closing(Option<u32>),
}

#[derive(Clone)]
pub(super) struct Channel {
    pub id: ActorId,
    class: ClassId,
    stage: Stage,
    /// Assigned on the server since this channel last compared them.
    unchecked: Mask,
    unacknowledged: Mask,
    ever_sent: Mask,
    /// The last value sent of each of those, by rising slot.
    sent: Vec<Carried>,
    /// The last tick at which a value in `sent` was replaced.
    last_news: u32,
    pub is_resending: bool,
    /// When it started waiting for room in a packet, if it is waiting.
    pub due_since: Option<u32>,
}

/// What a client has of an actor before it is sent anything.
pub(super) fn starting_values<'a>(actor: &'a Actor, world: &'a World) -> &'a [Value] {
    if world.is_placed(actor.id) { &actor.initial } else { &world.classes()[actor.class].defaults }
}

impl Channel {
    pub fn open(id: ActorId, class: ClassId) -> Self {
        Self {
            id,
            class,
            stage: Stage::Opening(None),
            unchecked: 0,
            unacknowledged: 0,
            ever_sent: 0,
            sent: Vec::new(),
            last_news: 0,
            is_resending: false,
            due_since: None,
        }
    }

    /// Becomes a new channel, but keeps its memory and its place in the queue.
    pub fn reopen(&mut self, id: ActorId, class: ClassId) {
        let mut sent = std::mem::take(&mut self.sent);
        sent.clear();
        *self = Self { sent, due_since: self.due_since, ..Self::open(id, class) };
    }

    pub fn close(&mut self) {
        (self.stage, self.unacknowledged, self.is_resending) = (Stage::Closing(None), 0, false);
    }

    pub fn is_closing(&self) -> bool {
        matches!(self.stage, Stage::Closing(_))
    }

    pub fn mark_assigned(&mut self, variables: Mask) {
        self.unchecked |= variables;
    }

    /// Reads what is about to be needed. A crowd's channels do not fit in the processor's cache, and
    /// a loop that does little else waits for many of them at once.
    pub fn warm(&self) {
        let slot = (self.unchecked | self.unacknowledged | 1 << (Mask::BITS - 1)).trailing_zeros();
        let sent = self.sent.get(self.rank(slot as usize));
        std::hint::black_box((self.stage, self.due_since, sent.map(|sent| sent.first_sent)));
    }

    /// Takes the actor's current values. Returns whether there is now something to send.
    pub fn check(&mut self, world: &World, is_owner: bool) -> bool {
        let is_initial = self.stage == Stage::Opening(None);
        let mut has_news = is_initial || self.stage == Stage::Closing(None);
        if let Stage::Opening(first_sent) | Stage::Closing(first_sent) = &mut self.stage {
            first_sent.get_or_insert(world.tick);
        }
        if let Some(actor) = world.actor(self.id).filter(|_| !self.is_closing()) {
            let class = &world.classes()[self.class];
            let start = starting_values(actor, world);
            let candidates = self.unchecked & class.replicated(is_initial, is_owner);
            self.unchecked = 0;
            for slot in slots(candidates) {
                has_news |= self.take(slot, &actor.values[slot], &start[slot], world.tick);
            }
        }
        has_news || self.is_resending
    }

    /// Where a variable is in `sent`, or would go.
    fn rank(&self, slot: usize) -> usize {
        (self.ever_sent & ((1 << slot) - 1)).count_ones() as usize
    }

    fn take(&mut self, slot: usize, value: &Value, start: &Value, now: u32) -> bool {
        let (rank, was_sent) = (self.rank(slot), self.ever_sent >> slot & 1 == 1);
        if value == if was_sent { &self.sent[rank].value } else { start } {
            return false;
        }
        let sent = Carried { slot, first_sent: now, value: value.clone() };
        if was_sent {
            self.sent[rank] = sent;
        } else {
            self.sent.insert(rank, sent);
        }
        self.ever_sent |= 1 << slot;
        self.unacknowledged |= 1 << slot;
        self.last_news = now;
        true
    }

    /// Highest slot first.
    fn owed(&self) -> impl Iterator<Item = &Carried> + Clone {
        let mut rest = self.unacknowledged;
        std::iter::from_fn(move || {
            let slot = rest.checked_ilog2()? as usize;
            rest ^= 1 << slot;
            Some(&self.sent[self.rank(slot)])
        })
    }

    /// Writes everything that is unacknowledged, so that any one update brings the client up to
    /// date by itself.
    pub fn write(&self, writer: &mut UpdateWriter, world: &World) {
        let opened = match self.stage {
            Stage::Closing(_) => return writer.close(self.id.slot()),
            Stage::Opening(first_sent) => first_sent,
            Stage::Open => None,
        };
        writer.update((self.id, self.class), opened, self.owed(), world);
    }

    /// The update of tick `sent_at` arrived. Returns whether that finishes the channel.
    pub fn on_acknowledged(&mut self, sent_at: u32) -> bool {
        self.unacknowledged &= !self.carried_at(sent_at);
        match self.stage {
            Stage::Opening(Some(first_sent)) if first_sent <= sent_at => self.stage = Stage::Open,
            Stage::Closing(Some(first_sent)) if first_sent <= sent_at => {
                // Repeats of the close may still be in flight, and must not finish it again.
                self.close();
                return true;
            }
            _ => {}
        }
        self.is_resending &= self.unacknowledged != 0 || self.stage != Stage::Open;
        false
    }

    /// The update of tick `sent_at` did not arrive. Returns whether it must be sent again.
    pub fn on_lost(&mut self, sent_at: u32) -> bool {
        let stage_was_carried = match self.stage {
            Stage::Opening(first) | Stage::Closing(first) => first.is_some_and(|t| t <= sent_at),
            Stage::Open => false,
        };
        self.is_resending |= stage_was_carried || self.carried_at(sent_at) != 0;
        self.is_resending
    }

    /// The unacknowledged variables whose current values were in the update of that tick.
    fn carried_at(&self, tick: u32) -> Mask {
        if self.last_news <= tick {
            return self.unacknowledged;
        }
        self.owed().filter(|sent| sent.first_sent <= tick).fold(0, |all, sent| all | 1 << sent.slot)
    }

    pub fn trace_carry(&self, peer: &Text, world: &mut World) {
        let class = &world.level.classes[self.class];
        let carry = |name: &Text, ticket| {
            let entry = Entry::new(Kind::Carry, Some(world.name(self.id)), name.clone());
            Entry { peer: Some(peer.clone()), ticket: Some(ticket), ..entry }
        };
        let mut entries = match self.stage {
            Stage::Opening(Some(first_sent)) => vec![carry(&class.name, Ticket::Open(first_sent))],
            Stage::Closing(_) => vec![carry(&class.name, Ticket::Close)],
            _ => Vec::new(),
        };
        entries.extend(self.owed().map(|sent| {
            let variable = &class.variables[sent.slot];
            let value = world.show(&variable.ty, &sent.value);
            Entry { value, ..carry(&variable.name, Ticket::Variable(sent.first_sent)) }
        }));
        entries.into_iter().for_each(|entry| _ = world.trace.record(entry));
    }
}
