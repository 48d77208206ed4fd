//! Running what a player sends: its calls, and its inputs no faster than time allows.

use crate::Disconnect;
use crate::engine::trace::Ticket;
use crate::engine::{Call, Function, Route, TICKS_PER_SECOND, Vec2, World, actor};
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
    heard_at: u32,
    calls: Vec<Delivery>,
    /// Those that follow the last one applied, with no gap.
    inputs: Vec<Input>,
    credit: usize,
    is_silent: bool,
}

impl Player {
    pub fn new(subscriber: Subscriber, now: u32) -> Self {
        let (calls, inputs) = Default::default();
        Self { subscriber, sequence: 0, heard_at: now, calls, inputs, credit: 0, is_silent: false }
    }

    pub fn receive(&mut self, reader: &mut BitReader, world: &World) -> Result<(), Disconnect> {
        // It has sent about one packet a tick since, whether or not they came.
        let expected = self.sequence.saturating_add(world.tick - self.heard_at);
        let packet = Up::read(reader, expected, world)?;
        if packet.sequence <= self.sequence {
            return Ok(());
        }
        (self.sequence, self.heard_at) = (packet.sequence, world.tick);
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

    /// Returns whether the pawn has had its turn, which a long silent player leaves to the server.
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
        let was_silent = std::mem::replace(&mut self.is_silent, self.credit > MAX_CREDIT);
        self.credit = self.credit.min(MAX_CREDIT);
        // The first neutral step is taken here. The server takes more while they change anything.
        if self.is_silent && !was_silent {
            pawn::step(world, self.subscriber.pawn, Vec2::ZERO, false);
        }
        !(self.is_silent && was_silent)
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
