//! One end of a connection's calls.
//!
//! Reliable calls are numbered, and every packet repeats the unacknowledged ones from the oldest
//! on. So the receiver never sees a gap, and has nothing to reorder.

use std::collections::VecDeque;

use crate::Disconnect;
use crate::engine::trace::{Entry, Kind, Ticket};
use crate::engine::{Call, Outgoing, Text, World};
use crate::wire::{BitWriter, CallSection, Malformed, write_call_section};

/// More unacknowledged reliable calls than this end the connection.
const MAX_BACKLOG: usize = 1024;
/// A packet takes no further call of a kind once those fill this many bits.
const MAX_BITS_PER_KIND: usize = 600 * 8;

#[derive(Clone, Default)]
pub(crate) struct CallStream {
    backlog: VecDeque<Outgoing>,
    /// The number of `backlog[0]`.
    acknowledged: u32,
    /// How many have been in a packet.
    transmitted: u32,
    unreliable: Vec<Outgoing>,
    received: u32,
    owes_acknowledgement: bool,
}

/// A call that has arrived for the first time.
#[derive(Clone)]
pub(crate) struct Delivery {
    pub call: Call,
    pub ticket: Ticket,
}

impl CallStream {
    pub fn queue(&mut self, outgoing: Outgoing, world: &World) -> Result<(), Disconnect> {
        let Call { class, function, .. } = outgoing.call;
        if !world.classes()[class].functions[function].reliable {
            self.unreliable.push(outgoing);
        } else if self.backlog.len() < MAX_BACKLOG {
            self.backlog.push_back(outgoing);
        } else {
            return Err(Disconnect::ReliableBacklog);
        }
        Ok(())
    }

    pub fn has_something_to_send(&self) -> bool {
        self.owes_acknowledgement || !self.backlog.is_empty() || !self.unreliable.is_empty()
    }

    /// Returns whether the whole backlog fitted.
    pub fn write(
        &mut self,
        writer: &mut BitWriter,
        world: &mut World,
        peer: Option<&Text>,
    ) -> bool {
        let (mut reliable, mut unreliable) = (BitWriter::default(), BitWriter::default());
        let reliable_count = encode(&mut reliable, self.backlog.iter(), world);
        let unreliable_count = encode(&mut unreliable, self.unreliable.iter(), world);
        let acknowledged = std::mem::take(&mut self.owes_acknowledgement).then_some(self.received);
        let runs = [(reliable_count, &reliable), (unreliable_count, &unreliable)];
        write_call_section(writer, acknowledged, self.acknowledged, runs);

        for (number, outgoing) in (self.acknowledged..).zip(&self.backlog).take(reliable_count) {
            if number == self.transmitted {
                self.transmitted += 1;
                outgoing.trace_carry(Ticket::Reliable(number), peer, world);
            }
        }
        for outgoing in self.unreliable.drain(..).take(unreliable_count) {
            outgoing.trace_carry(Ticket::Unreliable, peer, world);
        }
        reliable_count == self.backlog.len()
    }

    /// Takes a section that has arrived, and adds its new calls to `deliveries` in order.
    pub fn receive(
        &mut self,
        section: CallSection,
        deliveries: &mut Vec<Delivery>,
    ) -> Result<(), Disconnect> {
        if let Some(count) = section.acknowledged.filter(|count| *count > self.acknowledged) {
            if count > self.transmitted {
                return Err(Disconnect::FalseAcknowledgement);
            }
            self.backlog.drain(..(count - self.acknowledged) as usize);
            self.acknowledged = count;
        }
        let Some(repeats) = self.received.checked_sub(section.first) else {
            return Err(Malformed("it skips a reliable call").into());
        };
        self.owes_acknowledgement |= !section.reliable.is_empty();
        for call in section.reliable.into_iter().skip(repeats as usize) {
            deliveries.push(Delivery { call, ticket: Ticket::Reliable(self.received) });
            self.received = self.received.saturating_add(1);
        }
        let unreliable = section.unreliable.into_iter();
        deliveries.extend(unreliable.map(|call| Delivery { call, ticket: Ticket::Unreliable }));
        Ok(())
    }
}

/// Encodes calls until they fill their share of a packet, and returns how many.
fn encode<'a>(
    writer: &mut BitWriter,
    calls: impl Iterator<Item = &'a Outgoing>,
    world: &World,
) -> usize {
    let mut count = 0;
    for outgoing in calls {
        if writer.len() >= MAX_BITS_PER_KIND {
            break;
        }
        writer.call(&outgoing.call, world.classes());
        count += 1;
    }
    count
}

fn crossing(kind: Kind, call: &Call, ticket: Ticket, peer: Option<&Text>, world: &World) -> Entry {
    let name = world.classes()[call.class].functions[call.function].name.clone();
    let entry = Entry::new(kind, Some(world.name(call.actor)), name);
    Entry { ticket: Some(ticket), peer: peer.cloned(), ..entry }
}

impl Outgoing {
    pub fn trace_carry(&self, ticket: Ticket, peer: Option<&Text>, world: &mut World) {
        if world.trace.is_on() {
            let entry = crossing(Kind::Carry, &self.call, ticket, peer, world);
            world.trace.record(Entry { cause: self.sent, ..entry });
        }
    }
}

impl Delivery {
    /// Runs the call, unless `refusal` gives a reason not to.
    pub fn run(&self, world: &mut World, peer: Option<&Text>, refusal: Option<&str>) {
        let call = &self.call;
        let arrival =
            world.trace.is_on().then(|| crossing(Kind::Arrive, call, self.ticket, peer, world));
        let cause = arrival.and_then(|entry| world.trace.record(entry));
        let is_held = world.actor(call.actor).is_some_and(|actor| actor.class == call.class);
        let refusal = if is_held { refusal } else { Some("this machine does not hold its actor") };
        world.because(cause, |world| match refusal {
            None => _ = world.run(call.actor, call.function, &call.args),
            Some(why) => {
                let name = world.classes()[call.class].functions[call.function].name.clone();
                world.skip(Some(call.actor), &name, |_| {
                    format!("{name} arrived and was dropped, because {why}.")
                });
            }
        });
    }
}
