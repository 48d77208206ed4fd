//! The machine that holds the only true world.

mod connection;
mod host;
pub(crate) mod join;
mod player;
mod resume;

use std::ops::Range;

use connection::Connection;

use crate::engine::trace::Tracer;
use crate::engine::{ActorId, BitSet, Change, ClassId, Level, NetMode, Vec2, World, actor};
use crate::game::pawn::start::PlayerSetup;
use crate::game::{PAWN, pawn};
use crate::net::{Publisher, prefetch};
use crate::wire::{self, BitWriter};
use crate::{Controls, Disconnect, view};

/// Names one connection to a [`Server`]. It is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId(pub(crate) u64);

/// One room's game. Give it each packet as it arrives, tick it
/// [30 times a second](crate::TICKS_PER_SECOND), and send what each tick leaves in
/// [`outgoing`](Self::outgoing). Packets may be lost, duplicated and reordered.
#[derive(Clone)]
pub struct Server {
    pub(crate) world: World,
    /// What a listen server's own player holds down.
    pub(crate) host_controls: Controls,
    publisher: Publisher,
    fingerprint: u32,
    /// By rising id.
    connections: Vec<Connection>,
    connections_ever: u64,
    /// What changed in the last tick.
    changes: Vec<Change>,
    outbox: Outbox,
    ended: Vec<(ConnectionId, Disconnect)>,
    /// The slots of the pawns that have had this tick's turn.
    stepped: BitSet,
    restless: Vec<ActorId>,
}

/// One tick's packets in one buffer, so that a steady tick allocates nothing for them.
#[derive(Clone, Default)]
struct Outbox {
    writer: BitWriter,
    bytes: Vec<u8>,
    packets: Vec<(ConnectionId, Range<usize>)>,
}

impl Outbox {
    fn send(&mut self, to: ConnectionId, write: impl FnOnce(&mut BitWriter)) {
        self.writer.clear();
        write(&mut self.writer);
        let start = self.bytes.len();
        self.writer.append_to(&mut self.bytes);
        self.packets.push((to, start..self.bytes.len()));
    }
}

impl Server {
    /// Loads a level. `seed` decides all chance.
    pub fn new(level: &Level, seed: u64) -> Self {
        Self::with_trace(level, NetMode::DedicatedServer, seed, Tracer::default())
    }

    pub(crate) fn with_trace(level: &Level, net_mode: NetMode, seed: u64, trace: Tracer) -> Self {
        Self {
            world: World::load(level, net_mode, seed, trace),
            host_controls: Controls::default(),
            publisher: Publisher::default(),
            fingerprint: wire::fingerprint(&level.classes),
            connections: Vec::new(),
            connections_ever: 0,
            changes: Vec::new(),
            outbox: Outbox::default(),
            ended: Vec::new(),
            stepped: BitSet::default(),
            restless: Vec::new(),
        }
    }

    /// Opens a connection. Its player gets a pawn when its first packet arrives.
    pub fn connect(&mut self) -> ConnectionId {
        self.connect_as(PlayerSetup::default())
    }

    pub(crate) fn connect_as(&mut self, setup: PlayerSetup) -> ConnectionId {
        self.connections_ever += 1;
        let id = ConnectionId(self.connections_ever);
        self.connections.push(Connection::new(id, setup));
        id
    }

    fn index_of(&self, id: ConnectionId) -> Option<usize> {
        // Ids are handed out in turn, so only the connections that have ended leave any doubt.
        let ended = self.connections_ever - self.connections.len() as u64;
        let first = id.0.saturating_sub(ended + 1) as usize;
        let candidates = self.connections.get(first..self.connections.len().min(id.0 as usize))?;
        Some(first + candidates.binary_search_by_key(&id, |connection| connection.id).ok()?)
    }

    /// Takes a packet, which acts at the next tick. A stale or duplicate one is ignored. A bad one
    /// ends that connection, which [`ended`](Self::ended) then reports.
    pub fn receive(&mut self, from: ConnectionId, packet: &[u8]) {
        if let Some(index) = self.index_of(from) {
            self.connections[index].receive(packet, self.fingerprint, &self.world);
        }
    }

    /// Ends a connection, and destroys its pawn and items. `why` is for the trace.
    pub fn disconnect(&mut self, id: ConnectionId, why: &str) {
        if let Some(index) = self.index_of(id) {
            self.connections.remove(index).leave(why, &mut self.world);
        }
    }

    /// Advances the game by one tick, and writes each client's packet.
    pub fn tick(&mut self) {
        self.end_failed_connections();
        self.world.tick_actors();
        self.run_players();
        self.step_unattended_pawns();
        self.replicate();
        self.world.tick += 1;
    }

    fn end_failed_connections(&mut self) {
        self.ended.clear();
        for connection in self.connections.extract_if(.., |c| c.failure.is_some()) {
            if let Some(failure) = connection.failure.clone() {
                self.ended.push((connection.id, failure.clone()));
                connection.leave(&failure.to_string(), &mut self.world);
            }
        }
    }

    /// Gives a pawn now, not at the next tick, to each connection that has said hello.
    #[doc(hidden)]
    pub fn admit(&mut self) {
        self.connections.iter_mut().for_each(|connection| connection.admit(&mut self.world));
    }

    fn run_players(&mut self) {
        self.stepped.clear();
        self.run_host();
        for connection in &mut self.connections {
            connection.admit(&mut self.world);
            if let Some(player) = &mut connection.player {
                let is_attended = player.run(&mut self.world);
                self.stepped.insert_if(player.subscriber.pawn.slot(), is_attended);
            }
        }
    }

    /// Steps the pawns of silent players, and those of nobody, with neutral input. That can only
    /// do something to a pawn that has just changed, or whose weapon has, so the rest are skipped.
    fn step_unattended_pawns(&mut self) {
        let world = &mut self.world;
        let changed = self.changes.iter().map(|change| &change.id).chain(world.changed());
        for &id in changed {
            let holder = if world.is_a(id, PAWN) { Some(id) } else { world.get(id, actor::OWNER) };
            if let Some(pawn) = holder.filter(|pawn| !self.stepped.contains(pawn.slot())) {
                self.stepped.insert(pawn.slot());
                self.restless.extend(world.is_a(pawn, PAWN).then_some(pawn));
            }
        }
        for pawn in self.restless.drain(..) {
            pawn::step(world, pawn, Vec2::ZERO, false);
        }
    }

    fn replicate(&mut self) {
        let Self { world, publisher, outbox, .. } = self;
        world.drain_changes(&mut self.changes);
        publisher.publish(world, &self.changes);
        outbox.bytes.clear();
        outbox.packets.clear();
        let mut calls = std::mem::take(&mut world.outbox);
        let mut connections = self.connections.iter_mut();
        while let Some(connection) = connections.next() {
            connections.as_slice().first().into_iter().for_each(prefetch);
            connection.replicate(outbox, self.fingerprint, publisher, &calls, world);
        }
        calls.clear();
        world.outbox = calls;
    }

    /// The last tick's packets. A client for whom nothing changes gets about one a second.
    pub fn outgoing(&self) -> impl Iterator<Item = (ConnectionId, &[u8])> {
        self.outbox.packets.iter().map(|(to, bytes)| (*to, &self.outbox.bytes[bytes.clone()]))
    }

    /// The connections that the server itself ended in the last tick.
    pub fn ended(&self) -> impl Iterator<Item = (ConnectionId, &Disconnect)> {
        self.ended.iter().map(|(id, why)| (*id, why))
    }

    /// Every actor with every variable, by name. It is for inspection, and slow.
    pub fn actors(&self) -> serde_json::Value {
        self.world.show_actors()
    }

    /// The name of each actor's class.
    #[doc(hidden)]
    pub fn actor_classes(&self) -> impl Iterator<Item = &str> {
        self.world.all(ClassId::ACTOR).iter().map(|id| &*self.world.class_of(*id).name)
    }

    #[doc(hidden)]
    pub fn scene(&self) -> view::Scene {
        view::Scene::of(&self.world)
    }
}
