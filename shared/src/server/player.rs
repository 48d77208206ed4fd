//! Running what a player sends: its calls, and its inputs no faster than time allows.

use crate::Disconnect;
use crate::engine::trace::Ticket;
use crate::engine::{Call, Function, Route, TICKS_PER_SECOND, World, actor};
use crate::game::pawn;
use crate::net::{Delivery, Subscriber};
use crate::wire::{BitReader, Input, MAX_INPUTS, Malformed, Up};

/// How many ticks a player may save up while its inputs are held up on the way.
const MAX_CREDIT: usize = 15;
/// How far back lag compensation looks, whatever a client says that it saw.
const MAX_REWIND_TICKS: u32 = TICKS_PER_SECOND;
const MAX_CALLS_PER_TICK: usize = 2048;

#[derive(Clone)]
pub(super) struct Player {
    pub subscriber: Subscriber,
    /// Of its newest packet.
    sequence: u32,
    calls: Vec<Delivery>,
    /// Those that follow the last one applied, with no gap.
    inputs: Vec<Input>,
    credit: usize,
}

impl Player {
    pub fn new(subscriber: Subscriber) -> Self {
        Self { subscriber, sequence: 0, calls: Vec::new(), inputs: Vec::new(), credit: 0 }
    }

    pub fn receive(&mut self, reader: &mut BitReader, world: &World) -> Result<(), Disconnect> {
        let packet = Up::read(reader, self.sequence, world)?;
        if packet.sequence <= self.sequence {
            return Ok(());
        }
        self.sequence = packet.sequence;
        if let Some(ack) = packet.ack {
            self.subscriber.acknowledge(ack, world.tick)?;
        }
        self.subscriber.calls.receive(packet.calls, &mut self.calls)?;
        if self.calls.len() > MAX_CALLS_PER_TICK {
            return Err(Disconnect::ReliableBacklog);
        }
        let next = self.subscriber.owner.last_input.saturating_add(self.inputs.len() as u32 + 1);
        let repeats = next.checked_sub(packet.first_input).ok_or(Malformed("it skips an input"))?;
        let room = MAX_INPUTS - self.inputs.len();
        self.inputs.extend(packet.inputs.into_iter().skip(repeats as usize).take(room));
        Ok(())
    }

    /// Returns false if the player has been silent for too long, so its pawn goes on without it.
    pub fn run(&mut self, world: &mut World) -> bool {
        for delivery in self.calls.drain(..) {
            let refusal =
                refusal(&self.subscriber, &delivery.call, world, |f| f.route == Route::Server);
            delivery.run(world, Some(&self.subscriber.name), refusal);
        }

        self.credit += 1;
        let too_late = self.inputs.len().saturating_sub(self.credit);
        self.credit -= self.inputs.len() - too_late;
        for (index, input) in self.inputs.drain(..).enumerate() {
            apply(&mut self.subscriber, input, index >= too_late, world);
        }
        let is_attended = self.credit <= MAX_CREDIT;
        self.credit = self.credit.min(MAX_CREDIT);
        is_attended
    }
}

/// An input that comes too late keeps its commands, so that none is ever lost, but takes no time.
fn apply(player: &mut Subscriber, input: Input, is_in_time: bool, world: &mut World) {
    player.owner.last_input = player.owner.last_input.saturating_add(1);
    world.set(player.pawn, actor::AIM, input.aim_degrees());
    for call in input.commands {
        let refusal = refusal(player, &call, world, |function| function.command);
        let delivery = Delivery { call, ticket: Ticket::Input(player.owner.last_input) };
        delivery.run(world, Some(&player.name), refusal);
    }
    if is_in_time {
        let earliest = world.tick.saturating_sub(MAX_REWIND_TICKS);
        let latest = world.tick.saturating_sub(1);
        world.shooter_saw = input.saw.map(|tick| tick.clamp(earliest, latest));
        pawn::step(world, player.pawn, input.walk, input.fire);
        world.shooter_saw = None;
    }
}

/// A client checks the same before it sends a call, but the server trusts no client.
fn refusal(
    player: &Subscriber,
    call: &Call,
    world: &World,
    may_be_asked_for: fn(&Function) -> bool,
) -> Option<&'static str> {
    if world.owning_pawn(call.actor) != Some(player.pawn) {
        Some("the client that sent it is not the owner")
    } else if !may_be_asked_for(&world.classes()[call.class].functions[call.function]) {
        Some("it is not a function that a client may call")
    } else {
        None
    }
}
