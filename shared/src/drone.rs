//! A player for load tests. A [`Client`](crate::Client) costs more than its share of the server, so
//! one core cannot run a thousand. A drone reads and acknowledges every packet as a client does, and
//! walks, turns, fires and switches weapons at random, but it keeps no world and predicts nothing.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::bot::is_by_restart_plate;
use crate::engine::trace::Tracer;
use crate::engine::{ActorId, Call, Chance, ClassId, Classes, HISTORY_TICKS, NetMode, Vec2, World};
use crate::net::CallStream;
use crate::wire::{
    self, Ack, BitReader, BitWriter, Down, Hello, Input, Known, Snapshot, Up, Welcome,
};
use crate::{Command, Controls, Disconnect, game};

pub struct Drone {
    classes: Arc<Classes>,
    fingerprint: u32,
    name: String,
    /// The level as it was loaded, which the decoder needs. It never changes.
    world: Option<Box<World>>,
    memory: Memory,
    calls: CallStream,
    received: Option<Ack>,
    sequence: u32,
    unanswered: VecDeque<Input>,
    inputs_made: u32,
    whim: Whim,
}

/// What the next packet may build on.
#[derive(Default)]
struct Memory {
    tick: u32,
    snapshots: VecDeque<Snapshot>,
    actors: Vec<Option<(ActorId, ClassId)>>,
}

impl Drone {
    pub fn new(name: &str, seed: u64) -> Self {
        let classes: Arc<Classes> = game::classes().into();
        Self {
            fingerprint: wire::fingerprint(&classes),
            classes,
            name: name.into(),
            world: None,
            memory: Memory::default(),
            calls: CallStream::default(),
            received: None,
            sequence: 0,
            unanswered: VecDeque::new(),
            inputs_made: 0,
            whim: Whim::new(seed),
        }
    }

    pub fn is_playing(&self) -> bool {
        self.memory.snapshots.back().is_some_and(|newest| newest.owner.pawn().is_some())
    }

    /// Packets must come in order, as they do over a socket.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Disconnect> {
        let reader = &mut BitReader::new(packet);
        match (&self.world, wire::is_handshake(packet)) {
            (None, true) => {
                let Welcome { tick, name, level } =
                    Welcome::read(reader, self.fingerprint, &self.classes)?;
                self.world =
                    Some(World::load(&level, NetMode::Client(name), 0, Tracer::default()).into());
                self.memory.tick = tick;
            }
            (Some(world), false) => {
                let tick = wire::read_header(reader, self.memory.tick)?;
                if self.received.is_some_and(|received| tick <= received.newest) {
                    return Ok(());
                }
                let mut down = Down::read(reader, tick, &self.memory, world)?;
                self.received = Some(Ack::with(self.received, tick));
                self.calls.receive(std::mem::take(&mut down.calls), &mut Vec::new())?;
                let unanswered = self.inputs_made.saturating_sub(down.snapshot.owner.last_input);
                self.unanswered.drain(..self.unanswered.len().saturating_sub(unanswered as usize));
                self.memory.note(down);
            }
            _ => {}
        }
        Ok(())
    }

    /// Plays for a tick, and gives the packet to send.
    pub fn tick(&mut self) -> Vec<u8> {
        let Some(world) = &mut self.world else {
            return Hello { name: self.name.as_str().into() }.write(self.fingerprint);
        };
        if self.unanswered.len() < wire::MAX_INPUTS
            && let Some(input) =
                self.memory.snapshots.back().and_then(|now| self.whim.input(now, world))
        {
            self.unanswered.push_back(input);
            self.inputs_made += 1;
        }
        self.sequence += 1;
        let mut writer = BitWriter::default();
        Up::write_header(&mut writer, self.sequence, self.received);
        self.calls.write(&mut writer, world, None);
        let first = self.inputs_made + 1 - self.unanswered.len() as u32;
        Up::write_inputs(&mut writer, first, self.unanswered.iter(), world);
        writer.into_bytes()
    }
}

impl Memory {
    fn note(&mut self, Down { baseline, snapshot, updates, closes, .. }: Down) {
        for open in updates.into_iter().filter_map(|update| update.open) {
            let slot = open.id.slot();
            self.actors.resize(self.actors.len().max(slot + 1), None);
            self.actors[slot] = Some((open.id, open.class));
        }
        for slot in closes {
            self.actors.get_mut(slot).map(Option::take);
        }
        self.tick = snapshot.tick;
        let oldest = baseline.unwrap_or(self.tick.saturating_sub(HISTORY_TICKS));
        while self.snapshots.pop_front_if(|snapshot| snapshot.tick < oldest).is_some() {}
        self.snapshots.push_back(snapshot);
    }
}

impl Known for Memory {
    fn baseline(&self, tick: u32) -> Option<&Snapshot> {
        self.snapshots.iter().find(|snapshot| snapshot.tick == tick)
    }

    fn actor_in(&self, slot: usize) -> Option<(ActorId, ClassId)> {
        *self.actors.get(slot)?
    }
}

/// Blind play, with about a [`Bot`](crate::Bot)'s share of firing and switching.
struct Whim {
    chance: Chance,
    heading: f32,
    aim: f32,
    is_firing: bool,
}

impl Whim {
    fn new(seed: u64) -> Self {
        Self { chance: Chance::new(seed, "drone", 0), heading: 0.0, aim: 0.0, is_firing: false }
    }

    fn input(&mut self, now: &Snapshot, world: &World) -> Option<Input> {
        let pawn = now.owner.actors.first()?;
        let is_stuck = now.motion_of(pawn.id).is_none_or(|motion| motion.velocity == Vec2::ZERO);
        if self.chance.happens(if is_stuck { 1.0 / 4.0 } else { 1.0 / 30.0 }) {
            self.heading = self.chance.between(0.0, 8.0).floor() as f32 * 45.0;
        }
        let here = now.motion_of(pawn.id).map_or(Vec2::ZERO, |motion| motion.at);
        let is_safe =
            |heading: &f32| !is_by_restart_plate(world, here + Vec2::polar(*heading, 150));
        let mut headings = (0..8).map(|turns| (self.heading + 45.0 * turns as f32) % 360.0);
        self.heading = headings.find(is_safe).unwrap_or(self.heading);
        self.aim = (self.aim + self.chance.between(-9.0, 9.0) as f32) % 360.0;
        self.is_firing ^= self.chance.happens(if self.is_firing { 1.0 / 25.0 } else { 1.0 / 35.0 });

        let walk = Vec2::polar(self.heading, 100).metres().map(|part| part as f32);
        let saw = now.tick.saturating_sub(2);
        let mut input = Controls::new(walk, self.aim, self.is_firing).into_input(Some(saw));
        if self.chance.happens(1.0 / 100.0) {
            let (function, args) = Command::NextWeapon.call();
            input.commands.push(Call { actor: pawn.id, class: pawn.class, function, args });
        }
        Some(input)
    }
}
