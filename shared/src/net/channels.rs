//! One client's channels: which are due, which go into a packet, and what became of those sent.

use std::collections::VecDeque;

use super::audience::Audience;
use super::channel::Channel;
use crate::engine::{ActorId, ClassId, Mask, TICKS_PER_SECOND, Text, World};
use crate::wire::{Ack, BitWriter, UpdateWriter};

/// An update that is unanswered for this long counts as lost, which bounds `in_flight`.
const MAX_FLIGHT_TICKS: u32 = 30 * TICKS_PER_SECOND;
/// How much sooner an actor's update goes to its owner.
const OWNER_PRIORITY: f32 = 8.0;

#[derive(Clone, Default)]
pub(super) struct Channels {
    /// For each actor slot, where its channel is in `pool`.
    places: Vec<Option<u16>>,
    /// Kept close together, since a client in a crowd has channels to few of the actors.
    pool: Vec<Channel>,
    free_places: Vec<u16>,
    /// The places of the channels that may have something to send.
    due: Vec<u16>,
    /// Room to sort those in.
    ranking: Vec<u64>,
    /// (tick, place) of each update whose fate is unknown, oldest first.
    in_flight: VecDeque<(u32, u16)>,
}

/// Whom a packet is for.
pub(super) struct Recipient<'a> {
    pub name: &'a Text,
    pub pawn: ActorId,
    /// False while a reliable call is still to be sent. It would wait for ever on the client if
    /// its actor were closed first.
    pub may_close: bool,
}

impl Channels {
    /// While an update is in flight, packets keep going, so that its loss comes to light.
    pub fn are_settled(&self) -> bool {
        self.due.is_empty() && self.in_flight.is_empty()
    }

    fn place(&self, slot: usize) -> Option<u16> {
        *self.places.get(slot)?
    }

    pub fn has(&self, slot: usize) -> bool {
        self.place(slot).is_some()
    }

    /// Starts afresh, in place of whatever channel the slot had.
    pub fn open(&mut self, id: ActorId, class: ClassId, now: u32) {
        let place = self.place(id.slot()).or_else(|| self.free_places.pop());
        match place {
            Some(place) => self.pool[usize::from(place)].reopen(id, class),
            None => self.pool.push(Channel::open(id, class)),
        }
        let place = place.unwrap_or(self.pool.len() as u16 - 1);
        self.places.resize(self.places.len().max(id.slot() + 1), None);
        self.places[id.slot()] = Some(place);
        self.make_due(place, now);
    }

    pub fn close(&mut self, slot: usize, now: u32) {
        if let Some(place) = self.place(slot) {
            self.make_due(place, now).close();
        }
    }

    pub fn mark_assigned(&mut self, slot: usize, variables: Mask, now: u32) {
        if let Some(place) = self.place(slot) {
            self.make_due(place, now).mark_assigned(variables);
        }
    }

    fn make_due(&mut self, place: u16, now: u32) -> &mut Channel {
        let channel = &mut self.pool[usize::from(place)];
        if channel.due_since.is_none() {
            channel.due_since = Some(now);
            self.due.push(place);
        }
        channel
    }

    /// A client accepts no packet older than its newest, so every update up to that one has
    /// either arrived or is lost.
    pub fn acknowledge(&mut self, ack: Ack, now: u32) {
        let settled = self.in_flight.iter().take_while(|(tick, _)| *tick <= ack.newest);
        settled.for_each(|(_, place)| self.pool[usize::from(*place)].warm());
        while let Some((tick, place)) = self.in_flight.pop_front_if(|(tick, _)| *tick <= ack.newest)
        {
            self.settle(place, tick, ack.contains(tick), now);
        }
    }

    pub fn give_up_on_old_updates(&mut self, now: u32) {
        let is_too_old = |(tick, _): &mut (u32, u16)| *tick + MAX_FLIGHT_TICKS < now;
        while let Some((tick, place)) = self.in_flight.pop_front_if(is_too_old) {
            self.settle(place, tick, false, now);
        }
    }

    fn settle(&mut self, place: u16, sent_at: u32, has_arrived: bool, now: u32) {
        let channel = &mut self.pool[usize::from(place)];
        if !has_arrived {
            if channel.on_lost(sent_at) {
                self.make_due(place, now);
            }
        } else if channel.on_acknowledged(sent_at) {
            channel.due_since = None;
            self.due.retain(|due| *due != place);
            self.places[channel.id.slot()] = None;
            self.free_places.push(place);
        }
    }

    /// Most urgent first, and otherwise as they were. Positive floats sort as their bits do.
    fn sort_due(&mut self, urgency: impl Fn(&Channel) -> f32) {
        self.ranking.extend(self.due.drain(..).zip(0..).map(|(place, turn): (u16, u64)| {
            let channel = &self.pool[usize::from(place)];
            channel.warm();
            u64::from(!urgency(channel).to_bits()) << 32 | turn << 16 | u64::from(place)
        }));
        self.ranking.sort_unstable();
        self.due.extend(self.ranking.drain(..).map(|rank| rank as u16));
    }

    /// Writes due channels, most urgent first, until the byte budget is spent. At least one goes,
    /// and the others grow more urgent as they wait, so none starves.
    pub fn write(
        &mut self,
        out: &mut BitWriter,
        to: &Recipient,
        audience: &Audience,
        world: &mut World,
    ) {
        let (mut out, now) = (UpdateWriter::new(out), world.tick);
        let is_owner = |channel: &Channel| audience.reach(channel.id.slot()).owner == Some(to.pawn);
        let mut budget = usize::MAX;
        if let Some(bytes) = world.level.byte_budget {
            budget = (bytes * 8).max(out.len() + 1);
            self.sort_due(|channel| {
                let boost = if is_owner(channel) { OWNER_PRIORITY } else { 1.0 };
                let waited = now + 1 - channel.due_since.unwrap_or(now);
                audience.reach(channel.id.slot()).priority.max(0.01) * boost * waited as f32
            });
        }
        self.due.retain(|place| {
            let channel = &mut self.pool[usize::from(*place)];
            if out.len() >= budget || (channel.is_closing() && !to.may_close) {
                return true;
            }
            if channel.check(world, is_owner(channel)) {
                channel.write(&mut out, world);
                self.in_flight.push_back((now, *place));
                if world.trace.is_on() {
                    channel.trace_carry(to.name, world);
                }
            }
            channel.due_since = channel.is_resending.then_some(now + 1);
            channel.is_resending
        });
        out.finish();
    }
}
