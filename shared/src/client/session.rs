//! A client that has joined: what it does with each packet, and in each tick.

use std::collections::VecDeque;

use super::Controls;
use super::playback::Playback;
use super::prediction::Prediction;
use super::replica::Replica;
use crate::Disconnect;
use crate::engine::trace::Tracer;
use crate::engine::{
    ActorId, Call, ClassId, HISTORY_TICKS, NetMode, Outgoing, Rules, Value, World,
};
use crate::net::CallStream;
use crate::wire::{self, Ack, BitReader, BitWriter, Down, Known, Snapshot, Up, Welcome};

#[derive(Clone)]
pub(crate) struct Session {
    pub world: World,
    replica: Replica,
    prediction: Prediction,
    playback: Playback,
    calls: CallStream,
    /// Recent packets' snapshots, oldest first.
    snapshots: VecDeque<Snapshot>,
    received: Option<Ack>,
    /// What the last packet that was sent acknowledged.
    acknowledged: Option<Ack>,
    /// Roughly the server's tick less ours, which is enough to read a tick from its low bits.
    clock_offset: u32,
    sequence: u32,
}

impl Session {
    pub(super) fn new(welcome: Welcome, rules: Rules, trace: Tracer) -> Self {
        let net_mode = NetMode::Client(welcome.name);
        let world = World::load_with_rules(&welcome.level, net_mode, 0, trace, rules);
        Self {
            world,
            replica: Replica::new(&welcome.level),
            prediction: Prediction::default(),
            playback: Playback::default(),
            calls: CallStream::default(),
            snapshots: VecDeque::new(),
            received: None,
            acknowledged: None,
            clock_offset: welcome.tick,
            sequence: 0,
        }
    }

    pub fn pawn(&self) -> Option<ActorId> {
        self.world.player.filter(|pawn| self.world.holds(*pawn))
    }

    pub fn unanswered_inputs(&self) -> u32 {
        self.prediction.unanswered()
    }

    /// Decodes a packet and changes nothing. Returns None for a stale or duplicate one.
    pub fn read(&self, reader: &mut BitReader) -> Result<Option<Down>, Disconnect> {
        let tick = wire::read_header(reader, self.world.tick.wrapping_add(self.clock_offset))?;
        if self.received.is_some_and(|received| tick <= received.newest) {
            return Ok(None);
        }
        Ok(Some(Down::read(reader, tick, self, &self.world)?))
    }

    pub(super) fn receive(&mut self, reader: &mut BitReader) -> Result<(), Disconnect> {
        let Some(packet) = self.read(reader)? else { return Ok(()) };
        let Down { baseline, snapshot, calls, updates, closes } = packet;
        if snapshot.owner.last_input > self.prediction.last_input() {
            return Err(Disconnect::FalseAcknowledgement);
        }
        let world = &mut self.world;
        self.received = Some(Ack::with(self.received, snapshot.tick));
        self.clock_offset = snapshot.tick.wrapping_sub(world.tick);
        world.player = snapshot.owner.pawn();

        self.replica.note_own_writes(world, self.prediction.last_input() + 1);
        self.calls.receive(calls, &mut self.replica.waiting_calls)?;
        self.replica.apply(world, &snapshot, updates, &closes)?;
        let previous = self.snapshots.back();
        self.prediction.reconcile(world, &self.replica, &snapshot, previous);
        self.playback.on_packet(snapshot.tick, previous.map(|previous| previous.tick));

        // The server's baseline only ever moves forwards.
        let oldest_baseline = baseline.unwrap_or(snapshot.tick.saturating_sub(HISTORY_TICKS));
        let oldest_needed = oldest_baseline.min(self.playback.shown());
        self.snapshots.push_back(snapshot);
        while self.snapshots.get(1).is_some_and(|next| next.tick <= oldest_needed) {
            self.snapshots.pop_front();
        }
        Ok(())
    }

    /// Calls one of the pawn's functions as its key does. A command waits for the next input.
    pub fn press(&mut self, function: usize, args: Vec<Value>) {
        let Some(actor) = self.pawn() else { return };
        if self.world.function(actor, function).is_some_and(|function| function.command) {
            let call = Call { actor, class: self.world.class_id(actor), function, args };
            self.prediction.queue(Outgoing { call, sent: self.world.trace.cause });
        } else {
            self.world.dispatch(actor, function, args);
        }
    }

    pub(super) fn tick(
        &mut self,
        controls: Option<Controls>,
        packet: &mut Vec<u8>,
    ) -> Result<(), Disconnect> {
        let pawn = self.pawn();
        let world = &mut self.world;
        self.playback.advance(world, &self.snapshots);
        world.tick_actors();
        self.replica.note_own_writes(world, self.prediction.last_input() + 1);
        if let (Some(controls), Some(pawn)) = (controls, pawn) {
            let saw = world.rules.lag_compensation.then(|| self.playback.shown());
            self.prediction.play(world, pawn, controls.into_input(saw));
        }
        for outgoing in std::mem::take(&mut world.outbox) {
            self.calls.queue(outgoing, world)?;
        }
        world.tick += 1;

        let has_news = self.acknowledged != self.received
            || self.prediction.unanswered() > 0
            || self.calls.has_something_to_send();
        if has_news {
            self.write(packet);
        }
        Ok(())
    }

    fn write(&mut self, packet: &mut Vec<u8>) {
        let world = &mut self.world;
        self.acknowledged = self.received;
        self.sequence += 1;
        let mut writer = BitWriter::default();
        Up::write_header(&mut writer, self.sequence, self.received);
        self.calls.write(&mut writer, world, None);
        self.prediction.write(&mut writer, world);
        writer.append_to(packet);
    }
}

impl Known for Session {
    fn baseline(&self, tick: u32) -> Option<&Snapshot> {
        self.snapshots.iter().find(|snapshot| snapshot.tick == tick)
    }

    fn actor_in(&self, slot: usize) -> Option<(ActorId, ClassId)> {
        self.replica.actor_in(slot)
    }
}
