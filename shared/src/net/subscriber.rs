//! Replication to one client: what goes into each tick's packet.

use std::collections::VecDeque;
use std::sync::Arc;

use super::channels::{Channels, Recipient};
use super::relevancy::Relevancy;
use super::{CallStream, Publisher};
use crate::Disconnect;
use crate::engine::{
    ActorId, HISTORY_TICKS, Outgoing, Route, SlotList, TICKS_PER_SECOND, Text, World,
};
use crate::wire::{Ack, BitWriter, OwnerState, Predicted, write_header};

/// When nothing happens, a packet still goes this often, to keep the baseline young.
const QUIET_TICKS: u32 = TICKS_PER_SECOND;

/// What a packet said that later ones can be coded against.
#[derive(Clone, Default)]
struct Baseline {
    tick: u32,
    movers: Arc<SlotList>,
    owner: OwnerState,
}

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
    unacknowledged: VecDeque<Baseline>,
    baseline: Option<Baseline>,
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
            unacknowledged: VecDeque::new(),
            baseline: None,
            destroyed_placed_told: 0,
        }
    }

    pub fn acknowledge(&mut self, ack: Ack, now: u32) -> Result<(), Disconnect> {
        if self.sent.is_none_or(|sent| ack.exceeds(sent)) {
            return Err(Disconnect::FalseAcknowledgement);
        }
        while let Some(sent) = self.unacknowledged.pop_front_if(|sent| sent.tick <= ack.newest) {
            let unneeded =
                if sent.tick == ack.newest { self.baseline.replace(sent) } else { Some(sent) };
            unneeded.into_iter().for_each(|old| self.relevancy.recycle(old.movers));
        }
        self.channels.acknowledge(ack, now);
        Ok(())
    }

    /// Opens and closes channels, and queues this tick's calls and assignments.
    pub fn gather(
        &mut self,
        publisher: &mut Publisher,
        calls: &[Outgoing],
        world: &World,
    ) -> Result<(), Disconnect> {
        let Publisher { audience, turnover, .. } = publisher;
        let changed = self.relevancy.update(self.pawn, audience, world, turnover);
        if changed {
            self.open_channels(publisher, world);
            self.close_channels(publisher, world);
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
            .for_each(|(slot, assigned)| self.channels.mark_assigned(slot, assigned, world.tick));
        self.channels.give_up_on_old_updates(world.tick);
        Ok(())
    }

    fn open_channels(&mut self, publisher: &Publisher, world: &World) {
        let entered = publisher.turnover.entered.iter();
        for actor in entered.filter_map(|slot| world.actor_in_slot(slot)) {
            let slot = actor.id.slot();
            // A placed actor stays on the client while it is out of range, and so does its channel.
            if !(world.is_placed(actor.id) && self.channels.has(slot)) {
                self.channels.open(actor.id, actor.class, world.tick);
            }
            self.channels.mark_assigned(slot, publisher.ever_assigned(slot), world.tick);
        }
    }

    fn close_channels(&mut self, publisher: &Publisher, world: &World) {
        let left = publisher.turnover.left.iter();
        for slot in left.filter(|slot| *slot >= world.level.actors.len()) {
            self.channels.close(slot, world.tick);
        }
        // A client has these from the level, whether or not they were ever relevant to it.
        for &id in &publisher.destroyed_placed[self.destroyed_placed_told..] {
            self.channels.open(id, world.level.actors[id.slot()].class, world.tick);
            self.channels.close(id.slot(), world.tick);
        }
        self.destroyed_placed_told = publisher.destroyed_placed.len();
    }

    /// Brings the owner's state up to date. `predicted` lists the pawn and then its items.
    pub fn capture_owner_state<I: Iterator<Item = ActorId>>(
        &mut self,
        publisher: &Publisher,
        world: &World,
        predicted: impl FnOnce() -> I,
    ) {
        if self.sent.is_none() || publisher.owner_state_changed.contains(self.pawn.slot()) {
            self.owner.actors = predicted().map(|id| Predicted::capture(world, id)).collect();
        }
        self.owner.unsampled_move = publisher.unsampled_move(self.pawn, world);
    }

    pub fn has_something_to_send(&self, world: &World) -> bool {
        let is_current = |baseline: &Baseline| {
            world.tracks.last_activity <= baseline.tick
                && world.tick < baseline.tick + QUIET_TICKS
                && Arc::ptr_eq(&baseline.movers, &self.relevancy.movers)
                && baseline.owner.is_same_as(&self.owner)
        };
        !self.baseline.as_ref().is_some_and(is_current)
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
        let expired = |sent: &mut Baseline| sent.tick + HISTORY_TICKS < now;
        self.baseline.take_if(expired);
        while self.unacknowledged.pop_front_if(expired).is_some() {}

        let movers = &self.relevancy.movers;
        let mut nothing = None;
        let base = self.baseline.as_ref().unwrap_or_else(|| nothing.insert(Baseline::default()));
        let age = self.baseline.as_ref().map_or(0, |base| now - base.tick);
        write_header(out, now, age);
        self.owner.write(out, &base.owner, age, world.classes());
        let is_common = Arc::ptr_eq(movers, &publisher.audience.common_movers);
        publisher.motion.write(out, age, [&base.movers, movers], is_common, world);
        let may_close = self.calls.write(out, world, Some(&self.name));
        let to = Recipient { name: &self.name, pawn: self.pawn, may_close };
        self.channels.write(out, &to, &publisher.audience, world);

        let sent = Baseline { tick: now, movers: movers.clone(), owner: self.owner.clone() };
        self.unacknowledged.push_back(sent);
        self.sent = Some(Ack::with(self.sent, now));
    }
}
