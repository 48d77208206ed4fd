//! What one client has of one actor, for as long as that is not simply the actor's shadow.
//!
//! Variables are compared with what was last *sent*, not with what was last acknowledged: a
//! client that got the 1 of 0, 1, 0 must be sent the second 0 even if the 1 was never
//! acknowledged. A value goes out once. If that packet turns out to be lost, it goes out in every
//! packet until one is acknowledged.

use super::record::Record;
use super::shadow::Shadow;
use crate::engine::trace::{Entry, Kind, Ticket};
use crate::engine::{ActorId, ClassId, Mask, Text, Value, World};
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
    sent: Record,
    /// The last tick at which a value in `sent` was replaced.
    last_news: u32,
    pub is_resending: bool,
    /// When it started waiting for room in a packet, if it is waiting.
    pub due_since: Option<u32>,
}

impl Channel {
    pub fn open(id: ActorId, class: ClassId) -> Self {
        Self {
            id,
            class,
            stage: Stage::Opening(None),
            unchecked: 0,
            unacknowledged: 0,
            sent: Record::default(),
            last_news: 0,
            is_resending: false,
            due_since: None,
        }
    }

    /// For a client that was up to date with the actor until this tick.
    pub fn resume(shadow: &Shadow, now: u32) -> Self {
        let sent = shadow.before_tick(now).clone();
        Self { stage: Stage::Open, sent, ..Self::open(shadow.id, shadow.class) }
    }

    /// Becomes a new channel, but keeps its place in the queue.
    pub fn reopen(&mut self, id: ActorId, class: ClassId) {
        *self = Self { due_since: self.due_since, ..Self::open(id, class) };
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

    /// Whether it has nothing to send, and waits for no acknowledgement.
    pub fn is_quiet(&self) -> bool {
        self.stage == Stage::Open && self.unacknowledged == 0 && self.due_since.is_none()
    }

    /// Whether the shadow says all that it does.
    pub fn is_needless(&self, shadow: &Shadow, world: &World) -> bool {
        self.is_quiet() && shadow.stood_for(&self.sent, world)
    }

    /// Takes the actor's current values. Returns whether there is now something to send.
    pub fn check(&mut self, shadow: &Shadow, is_owner: bool, world: &World) -> bool {
        let is_initial = self.stage == Stage::Opening(None);
        let mut has_news = is_initial || self.stage == Stage::Closing(None);
        if let Stage::Opening(first_sent) | Stage::Closing(first_sent) = &mut self.stage {
            first_sent.get_or_insert(world.tick);
        }
        if !self.is_closing() {
            let replicated = world.classes()[self.class].replicated(is_initial, is_owner);
            let variables = std::mem::take(&mut self.unchecked) & replicated;
            let news = self.take(variables, is_initial, shadow, world);
            if news != 0 {
                self.unacknowledged |= news;
                (self.last_news, has_news) = (world.tick, true);
            }
        }
        has_news || self.is_resending
    }

    /// Returns the variables that were news. Most often the shadow has the answer ready.
    fn take(&mut self, variables: Mask, is_initial: bool, shadow: &Shadow, world: &World) -> Mask {
        let ready = if is_initial {
            shadow.first_update(variables, world)
        } else {
            shadow.update_for(&self.sent, variables, world)
        };
        if let Some((sent, news)) = ready {
            self.sent = sent;
            return news;
        }
        world.actor(self.id).map_or(0, |actor| self.sent.take(variables, actor, world))
    }

    /// Highest slot first.
    fn owed(&self) -> impl Iterator<Item = Carried<&Value>> + Clone {
        // A shadow's values are older than the channel that starts from them.
        let opened = if let Stage::Opening(Some(tick)) = self.stage { tick } else { 0 };
        let mut rest = self.unacknowledged;
        std::iter::from_fn(move || {
            let slot = rest.checked_ilog2()? as usize;
            rest ^= 1 << slot;
            let Carried { first_sent, value, .. } = self.sent.get(slot)?;
            Some(Carried { slot, first_sent: opened.max(*first_sent), value })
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
            Stage::Closing(Some(first_sent)) if first_sent <= sent_at => return true,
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
            let value = world.show(&variable.ty, sent.value);
            Entry { value, ..carry(&variable.name, Ticket::Variable(sent.first_sent)) }
        }));
        entries.into_iter().for_each(|entry| _ = world.trace.record(entry));
    }
}
