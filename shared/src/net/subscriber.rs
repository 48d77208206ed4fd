//! Replication to one client: what goes into each tick's packet.

use super::baseline::Baseline;
use super::channels::{Channels, Recipient};
use super::relevancy::{Relevancy, Turnover};
use super::{CallStream, Publisher};
use crate::Disconnect;
use crate::engine::{ActorId, Outgoing, Route, TICKS_PER_SECOND, Text, World};
use crate::wire::{Ack, BitWriter, OwnerState, Predicted, write_header};

/// When nothing happens, a packet still goes this often, to keep the baseline young.
const QUIET_TICKS: u32 = TICKS_PER_SECOND;

#[derive(Clone)]
pub(crate) struct Subscriber {
    pub name: Text,
    pub pawn: ActorId,
    pub calls: CallStream,
    /// Its `last_input` is for the connection to raise.
    pub owner: OwnerState,
    relevancy: Relevancy,
    channels: Channels,
    sent: Option<Ack>,
    /// The newest one waits for this client's turn in the tick, which needs the same memory.
    unread_ack: Option<Ack>,
    baseline: Baseline,
    destroyed_placed_told: usize,
}

impl Subscriber {
    pub fn new(name: Text, pawn: ActorId) -> Self {
        Self {
            name,
            pawn,
            calls: CallStream::default(),
            owner: OwnerState::default(),
            relevancy: Relevancy::default(),
            channels: Channels::default(),
            sent: None,
            unread_ack: None,
            baseline: Baseline::default(),
            destroyed_placed_told: 0,
        }
    }

    pub fn acknowledge(&mut self, ack: Ack, now: u32) -> Result<(), Disconnect> {
        if self.sent.is_none_or(|sent| ack.exceeds(sent)) {
            return Err(Disconnect::FalseAcknowledgement);
        }
        self.read_ack(now);
        self.unread_ack = Some(ack);
        Ok(())
    }

    fn read_ack(&mut self, now: u32) {
        let Some(ack) = self.unread_ack.take() else { return };
        self.baseline.acknowledge(ack.newest);
        self.channels.acknowledge(ack, now);
    }

    /// Opens and closes channels, and queues this tick's calls and assignments.
    pub fn gather(
        &mut self,
        publisher: &mut Publisher,
        calls: &[Outgoing],
        world: &World,
    ) -> Result<(), Disconnect> {
        self.read_ack(world.tick);
        self.drop_needless_channels(publisher, world);
        let Publisher { audience, turnover, .. } = publisher;
        let changed = self.relevancy.update(self.pawn, audience, world, turnover);
        if changed {
            self.open_channels(publisher, world);
            self.close_channels(publisher, world);
            self.note_crossings(publisher, world.tick);
        }
        let left = &publisher.turnover.left;
        for outgoing in calls {
            let (call, slot) = (&outgoing.call, outgoing.call.actor.slot());
            // An actor's last words, such as an explosion, go out with its destruction.
            let is_last_word = || changed && left.contains(slot) && !world.holds(call.actor);
            let route = world.classes()[call.class].functions[call.function].route;
            let is_owner = publisher.audience.reach(slot).owner == Some(self.pawn);
            if (route == Route::Multicast || is_owner)
                && (self.relevancy.contains(slot) || is_last_word())
            {
                self.calls.queue(outgoing.clone(), world)?;
            }
        }
        let checked = publisher.checked(&self.relevancy.particular);
        checked
            .for_each(|shadow| self.channels.mark_assigned(shadow, shadow.checked(), world.tick));
        self.channels.give_up_on_old_updates(world.tick);
        Ok(())
    }

    fn drop_needless_channels(&mut self, publisher: &Publisher, world: &World) {
        self.channels.drop_needless(|channel| {
            let slot = channel.id.slot();
            let is_left_behind = world.is_placed(channel.id) && !self.relevancy.contains(slot);
            !is_left_behind && channel.is_needless(publisher.shadow(slot), world)
        });
    }

    fn open_channels(&mut self, publisher: &Publisher, world: &World) {
        for shadow in publisher.turnover.entered.iter().map(|slot| publisher.shadow(slot)) {
            // A placed actor stays on the client while it is out of range, and so does its channel.
            if !(world.is_placed(shadow.id) && self.channels.has(shadow.id)) {
                self.channels.open(shadow.id, shadow.class, world.tick);
            }
            self.channels.mark_assigned(shadow, shadow.ever_assigned(), world.tick);
        }
    }

    fn close_channels(&mut self, publisher: &Publisher, world: &World) {
        for shadow in publisher.turnover.left.iter().map(|slot| publisher.shadow(slot)) {
            if world.is_placed(shadow.id) {
                self.channels.leave_behind(shadow, world.tick);
            } else {
                self.channels.close(shadow.id, shadow.class, world.tick);
            }
        }
        // A client has these from the level, whether or not they were ever relevant to it.
        for &id in &publisher.destroyed_placed[self.destroyed_placed_told..] {
            self.channels.close(id, world.level.actors[id.slot()].class, world.tick);
        }
        self.destroyed_placed_told = publisher.destroyed_placed.len();
    }

    fn note_crossings(&mut self, publisher: &Publisher, now: u32) {
        let Turnover { entered, left, .. } = &publisher.turnover;
        let slots = entered.iter().chain(left.iter());
        for slot in slots.filter(|slot| publisher.audience.movers.contains(*slot)) {
            self.baseline.note_crossing(slot, now);
        }
    }

    /// Brings the owner's state up to date. `predicted` lists the pawn and then its items.
    pub fn capture_owner_state<I: Iterator<Item = ActorId>>(
        &mut self,
        publisher: &Publisher,
        world: &World,
        predicted: impl FnOnce() -> I,
    ) {
        if self.sent.is_none() || publisher.owner_state_changed.contains(self.pawn.slot()) {
            let actors = predicted().map(|id| Predicted::capture(world, id)).collect();
            // Keeping an equal one lets later comparisons stop at its address.
            if actors != self.owner.actors {
                self.owner.actors = actors;
            }
        }
        self.owner.unsampled_move = publisher.unsampled_move(self.pawn, world);
    }

    pub fn has_something_to_send(&self, world: &World) -> bool {
        let is_recent =
            |tick| world.tracks.last_activity <= tick && world.tick < tick + QUIET_TICKS;
        !self.baseline.tick.is_some_and(is_recent)
            || !self.baseline.has_same_movers()
            || !self.baseline.owner.is_same_as(&self.owner)
            || !self.channels.are_settled()
            || self.calls.has_something_to_send()
    }

    pub fn write_packet(
        &mut self,
        out: &mut BitWriter,
        publisher: &mut Publisher,
        world: &mut World,
    ) {
        let now = world.tick;
        self.baseline.expire(now);
        let base = &self.baseline;
        let age = base.age(now);
        write_header(out, now, age);
        let mut nothing = None;
        let base_owner = if age > 0 { &base.owner } else { nothing.insert(OwnerState::default()) };
        self.owner.write(out, base_owner, age, world.classes());
        publisher.motion.write(out, base, &self.relevancy.particular, &publisher.audience, world);
        let may_close = self.calls.write(out, world, Some(&self.name));
        let to = Recipient { name: &self.name, pawn: self.pawn, may_close };
        self.channels.write(out, &to, publisher, world);

        self.baseline.note_owner(&self.owner, now);
        self.sent = Some(Ack::with(self.sent, now));
    }
}
