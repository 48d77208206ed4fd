//! One client's channels: which are due, which go into a packet, and what became of those sent.

use smallvec::SmallVec;

use super::Publisher;
use super::channel::Channel;
use super::compact::trim;
use super::shadow::Shadow;
use super::slot_map::SlotMap;
use crate::engine::{ActorId, ClassId, Mask, TICKS_PER_SECOND, Text, World};
use crate::wire::{Ack, BitWriter, UpdateWriter};

/// An update that is unanswered for this long counts as lost, which bounds `in_flight`.
const MAX_FLIGHT_TICKS: u32 = 30 * TICKS_PER_SECOND;
/// How much sooner an actor's update goes to its owner.
const OWNER_PRIORITY: f32 = 8.0;

type Slots = SmallVec<[u16; 8]>;

#[derive(Clone, Default)]
pub(super) struct Channels {
    /// A relevant actor that has no channel here is on the client as it is in its shadow.
    by_slot: SlotMap<Channel>,
    /// The channels that may have something to send.
    due: Slots,
    /// The channels that have gone quiet since `drop_needless`.
    quiet: Slots,
    /// (tick, slot) of each update whose fate is unknown, oldest first.
    in_flight: SmallVec<[(u32, u16); 14]>,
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

    pub fn has(&self, id: ActorId) -> bool {
        self.by_slot.get(key(id)).is_some()
    }

    /// Starts afresh, in place of whatever channel the slot had.
    pub fn open(&mut self, id: ActorId, class: ClassId, now: u32) {
        let channel = self.by_slot.get_or_insert_with(key(id), || Channel::open(id, class));
        channel.reopen(id, class);
        make_due(channel, &mut self.due, now);
    }

    pub fn close(&mut self, id: ActorId, class: ClassId, now: u32) {
        let channel = self.by_slot.get_or_insert_with(key(id), || Channel::open(id, class));
        channel.close();
        make_due(channel, &mut self.due, now);
    }

    pub fn mark_assigned(&mut self, shadow: &Shadow, variables: Mask, now: u32) {
        let channel =
            self.by_slot.get_or_insert_with(key(shadow.id), || Channel::resume(shadow, now));
        channel.mark_assigned(variables);
        make_due(channel, &mut self.due, now);
    }

    /// The client keeps the actor as it is, while the shadow moves on.
    pub fn leave_behind(&mut self, shadow: &Shadow, now: u32) {
        self.by_slot.get_or_insert_with(key(shadow.id), || Channel::resume(shadow, now));
    }

    /// Asks about the channels that have just gone quiet, and no others.
    pub fn drop_needless(&mut self, is_needless: impl Fn(&Channel) -> bool) {
        trim(&mut self.quiet);
        while let Some(slot) = self.quiet.pop() {
            if self.by_slot.get(slot).is_some_and(&is_needless) {
                self.by_slot.remove(slot);
            }
        }
    }

    /// A client accepts no packet older than its newest, so every update up to that one has
    /// either arrived or is lost.
    pub fn acknowledge(&mut self, ack: Ack, now: u32) {
        self.settle_up_to(ack.newest, |tick| ack.contains(tick), now);
    }

    pub fn give_up_on_old_updates(&mut self, now: u32) {
        if let Some(&(oldest, _)) = self.in_flight.first()
            && oldest + MAX_FLIGHT_TICKS < now
        {
            self.settle_up_to(now - MAX_FLIGHT_TICKS - 1, |_| false, now);
        }
    }

    fn settle_up_to(&mut self, newest: u32, has_arrived: impl Fn(u32) -> bool, now: u32) {
        let settled = self.in_flight.iter().take_while(|(tick, _)| *tick <= newest).count();
        for (sent_at, slot) in self.in_flight.drain(..settled) {
            // A repeat can outlast its channel.
            let Some(channel) = self.by_slot.get_mut(slot) else { continue };
            if !has_arrived(sent_at) {
                if channel.on_lost(sent_at) {
                    make_due(channel, &mut self.due, now);
                }
            } else if channel.on_acknowledged(sent_at) {
                self.by_slot.remove(slot);
                self.due.retain(|due| *due != slot);
            } else if channel.is_quiet() {
                self.quiet.push(slot);
            }
        }
        trim(&mut self.in_flight);
    }

    /// Most urgent first, and otherwise as they were. Positive floats sort as their bits do.
    fn sort_due(&mut self, urgency: impl Fn(&Channel) -> f32) {
        let rank = |(&slot, turn): (&u16, u64)| {
            let urgency = self.by_slot.get(slot).map_or(0.0, &urgency);
            u64::from(!urgency.to_bits()) << 32 | turn << 16 | u64::from(slot)
        };
        let mut ranking: SmallVec<[u64; 64]> = self.due.iter().zip(0..).map(rank).collect();
        ranking.sort_unstable();
        self.due.iter_mut().zip(ranking).for_each(|(slot, rank)| *slot = rank as u16);
    }

    /// Writes due channels, most urgent first, until the byte budget is spent. At least one goes,
    /// and the others grow more urgent as they wait, so none starves.
    pub fn write(
        &mut self,
        out: &mut BitWriter,
        to: &Recipient,
        publisher: &Publisher,
        world: &mut World,
    ) {
        let (mut out, now) = (UpdateWriter::new(out), world.tick);
        let reach = |channel: &Channel| publisher.audience.reach(channel.id.slot());
        let is_owner = |channel: &Channel| reach(channel).owner == Some(to.pawn);
        let mut budget = usize::MAX;
        if let Some(bytes) = world.level.byte_budget {
            budget = (bytes * 8).max(out.len() + 1);
            self.sort_due(|channel| {
                let boost = if is_owner(channel) { OWNER_PRIORITY } else { 1.0 };
                let waited = now + 1 - channel.due_since.unwrap_or(now);
                reach(channel).priority.max(0.01) * boost * waited as f32
            });
        }
        trim(&mut self.due);
        self.due.retain(|&mut slot| {
            let Some(channel) = self.by_slot.get_mut(slot) else { return false };
            if out.len() >= budget || (channel.is_closing() && !to.may_close) {
                return true;
            }
            if channel.check(publisher.shadow(slot.into()), is_owner(channel), world) {
                channel.write(&mut out, world);
                self.in_flight.push((now, slot));
                if world.trace.is_on() {
                    channel.trace_carry(to.name, world);
                }
            }
            channel.due_since = channel.is_resending.then_some(now + 1);
            if channel.is_quiet() {
                self.quiet.push(slot);
            }
            channel.is_resending
        });
        out.finish();
    }
}

fn key(id: ActorId) -> u16 {
    id.slot() as u16
}

fn make_due(channel: &mut Channel, due: &mut Slots, now: u32) {
    if channel.due_since.is_none() {
        channel.due_since = Some(now);
        due.push(key(channel.id));
    }
}
