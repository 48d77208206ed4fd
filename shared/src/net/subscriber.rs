//! Replication to one client: its channels, what is in flight, and each tick's packet.

use std::collections::VecDeque;
use std::sync::Arc;

use super::channel::Channel;
use super::relevancy::Relevancy;
use super::{CallStream, Publisher};
use crate::Disconnect;
use crate::engine::{
    ActorId, BitSet, HISTORY_TICKS, Outgoing, Route, TICKS_PER_SECOND, Text, Vec2, World, actor,
};
use crate::wire::{Ack, BitWriter, OwnerState, Predicted, write_end, write_header};

/// An update that is unanswered for this long counts as lost, which bounds `in_flight`.
const MAX_FLIGHT_TICKS: u32 = 30 * TICKS_PER_SECOND;
/// When nothing happens, a packet still goes this often, to keep the baseline young.
const QUIET_TICKS: u32 = TICKS_PER_SECOND;
/// How much sooner an actor's update goes to its owner.
const OWNER_PRIORITY: f32 = 8.0;

/// What a packet said that later ones can be coded against.
#[derive(Clone, Default)]
struct Baseline {
    tick: u32,
    movers: Arc<BitSet>,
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
    /// By slot.
    channels: Vec<Option<Box<Channel>>>,
    /// The slots of the channels that may have something to send.
    due: Vec<usize>,
    /// (tick, slot) of each update whose fate is unknown, oldest first.
    in_flight: VecDeque<(u32, usize)>,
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
            channels: Vec::new(),
            due: Vec::new(),
            in_flight: VecDeque::new(),
            sent: None,
            unacknowledged: VecDeque::new(),
            baseline: None,
            destroyed_placed_told: 0,
        }
    }

    /// Packets older than the newest acknowledged one can no longer be accepted, so every update
    /// up to it has either arrived or is lost.
    pub fn acknowledge(&mut self, ack: Ack, now: u32) -> Result<(), Disconnect> {
        if self.sent.is_none_or(|sent| ack.exceeds(sent)) {
            return Err(Disconnect::FalseAcknowledgement);
        }
        while let Some(sent) = self.unacknowledged.pop_front_if(|sent| sent.tick <= ack.newest) {
            if sent.tick == ack.newest {
                self.baseline = Some(sent);
            }
        }
        while let Some((tick, slot)) = self.in_flight.pop_front_if(|(tick, _)| *tick <= ack.newest)
        {
            if !ack.contains(tick) {
                self.on_lost(tick, slot, now);
            } else if self.channels[slot].as_mut().is_some_and(|c| c.on_acknowledged(tick)) {
                self.channels[slot] = None;
                self.due.retain(|due| *due != slot);
            }
        }
        Ok(())
    }

    fn on_lost(&mut self, tick: u32, slot: usize, now: u32) {
        if let Some(channel) = &mut self.channels[slot] {
            channel.on_lost(tick);
            if channel.is_resending {
                make_due(&mut self.due, channel, now);
            }
        }
    }

    /// Opens and closes channels, and queues this tick's calls and assignments.
    pub fn gather(
        &mut self,
        publisher: &Publisher,
        calls: &[Outgoing],
        world: &World,
    ) -> Result<(), Disconnect> {
        let changed = self.relevancy.update(self.pawn, publisher, world);
        if changed {
            self.open_channels(world);
        }
        for outgoing in calls {
            let (id, slot) = (outgoing.call.actor, outgoing.call.actor.slot());
            let route =
                world.classes()[outgoing.call.class].functions[outgoing.call.function].route;
            // An actor's last words, such as an explosion, go out with its destruction.
            let is_last_word =
                changed && !world.holds(id) && self.relevancy.previous.contains(slot);
            let has_actor = self.relevancy.actors.contains(slot) || is_last_word;
            let is_owner = publisher.audience.reach(slot).owner == Some(self.pawn);
            if has_actor && (route == Route::Multicast || is_owner) {
                self.calls.queue(outgoing.clone(), world)?;
            }
        }
        if changed {
            self.close_channels(publisher, world);
        }
        for &(slot, assigned) in &publisher.checked {
            if self.relevancy.actors.contains(slot)
                && let Some(channel) = &mut self.channels[slot]
            {
                channel.mark_assigned(assigned);
                make_due(&mut self.due, channel, world.tick);
            }
        }
        let too_old = |(tick, _): &mut (u32, usize)| *tick + MAX_FLIGHT_TICKS < world.tick;
        while let Some((tick, slot)) = self.in_flight.pop_front_if(too_old) {
            self.on_lost(tick, slot, world.tick);
        }
        Ok(())
    }

    fn open_channels(&mut self, world: &World) {
        let entered = self.relevancy.actors.without(&self.relevancy.previous);
        for actor in entered.filter_map(|slot| world.actor_in_slot(slot)) {
            let place = place_of(&mut self.channels, actor.id);
            let due_since = place.as_ref().and_then(|channel| channel.due_since);
            // A placed actor stays on the client while it is out of range, and so does its channel.
            if place.is_none() || !world.is_placed(actor.id) {
                *place = Some(Box::new(Channel::open(actor.id, actor.class)));
            }
            if let Some(channel) = place {
                channel.due_since = due_since;
                channel.mark_assigned(u64::MAX);
                make_due(&mut self.due, channel, world.tick);
            }
        }
    }

    fn close_channels(&mut self, publisher: &Publisher, world: &World) {
        let left = self.relevancy.previous.without(&self.relevancy.actors);
        let spawned = left.filter(|slot| *slot >= world.level.actors.len());
        let placed = &publisher.destroyed_placed[self.destroyed_placed_told..];
        self.destroyed_placed_told += placed.len();
        for &id in placed {
            let class = world.level.actors[id.slot()].class;
            place_of(&mut self.channels, id).get_or_insert_with(|| Channel::open(id, class).into());
        }
        for slot in spawned.chain(placed.iter().map(|id| id.slot())) {
            if let Some(channel) = &mut self.channels[slot] {
                channel.close();
                make_due(&mut self.due, channel, world.tick);
            }
        }
    }

    /// Brings the owner's state up to date. `predicted` lists the pawn and then its items.
    pub fn capture_owner_state<I: Iterator<Item = ActorId>>(
        &mut self,
        publisher: &Publisher,
        world: &World,
        predicted: impl FnOnce() -> I,
    ) {
        if publisher.owner_state_changed.contains(self.pawn.slot()) {
            self.owner.actors = predicted().map(|id| Predicted::capture(world, id)).collect();
        }
        let sampled =
            world.tracks.at(self.pawn.slot(), world.tick).filter(|_| world.holds(self.pawn));
        self.owner.unsampled_move = sampled
            .map_or(Vec2::ZERO, |sampled| world.get(self.pawn, actor::LOCATION) - sampled.at);
    }

    /// While an update is in flight, packets keep going, so that its loss comes to light.
    pub fn has_something_to_send(&self, world: &World) -> bool {
        let is_current = |baseline: &Baseline| {
            world.tick < baseline.tick + QUIET_TICKS
                && world.tracks.last_activity <= baseline.tick
                && Arc::ptr_eq(&baseline.movers, &self.relevancy.movers)
                && baseline.owner.is_same_as(&self.owner)
        };
        !(self.due.is_empty() && self.in_flight.is_empty())
            || self.calls.has_something_to_send()
            || !self.baseline.as_ref().is_some_and(is_current)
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
        publisher.motion.write(out, age, [&base.movers, movers], world);
        let sent = Baseline { tick: now, movers: movers.clone(), owner: self.owner.clone() };
        self.unacknowledged.push_back(sent);
        self.sent = Some(Ack::with(self.sent, now));

        let all_calls_fit = self.calls.write(out, world, Some(&self.name));
        self.write_updates(out, all_calls_fit, publisher, world);
        write_end(out);
    }

    /// Writes due channels, most urgent first, until the byte budget is spent. At least one goes,
    /// and the others grow more urgent as they wait, so none starves.
    fn write_updates(
        &mut self,
        out: &mut BitWriter,
        may_close: bool,
        publisher: &Publisher,
        world: &mut World,
    ) {
        let now = world.tick;
        let is_owner = |slot| publisher.audience.reach(slot).owner == Some(self.pawn);
        if world.level.byte_budget.is_some() {
            let urgency = |slot: usize| {
                let since = self.channels[slot].as_ref().and_then(|channel| channel.due_since);
                let boost = if is_owner(slot) { OWNER_PRIORITY } else { 1.0 };
                let priority = publisher.audience.reach(slot).priority.max(0.01);
                priority * boost * (now + 1 - since.unwrap_or(now)) as f32
            };
            self.due.sort_by(|a, b| urgency(*b).total_cmp(&urgency(*a)));
        }
        let budget =
            world.level.byte_budget.map_or(usize::MAX, |bytes| bytes * 8).max(out.len() + 1);
        self.due.retain(|&slot| {
            let Some(channel) = &mut self.channels[slot] else { return false };
            // A call that is still to come would wait for ever for an actor that has been closed.
            if out.len() >= budget || (channel.is_closing() && !may_close) {
                return true;
            }
            if channel.check(world, is_owner(slot)) {
                channel.write(out, world);
                self.in_flight.push_back((now, slot));
                if world.trace.is_on() {
                    channel.trace_carry(&self.name, world);
                }
            }
            channel.due_since = channel.is_resending.then_some(now + 1);
            channel.is_resending
        });
    }
}

fn place_of(channels: &mut Vec<Option<Box<Channel>>>, id: ActorId) -> &mut Option<Box<Channel>> {
    channels.resize(channels.len().max(id.slot() + 1), None);
    &mut channels[id.slot()]
}

fn make_due(due: &mut Vec<usize>, channel: &mut Channel, now: u32) {
    if channel.due_since.is_none() {
        channel.due_since = Some(now);
        due.push(channel.id.slot());
    }
}
