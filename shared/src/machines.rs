//! The server, a client, and a bot to play it.

use replab_arena::Press;
use serde_json::Value as Json;

use crate::{Command, ConnectionId, Controls, Disconnect, Level};

/// One room's game. Give it each packet as it arrives, tick it
/// [30 times a second](crate::TICKS_PER_SECOND), and send what each tick leaves in
/// [`outgoing`](Self::outgoing). Packets may be lost, duplicated and reordered.
#[derive(Clone)]
pub struct Server(replab_arena::Server);

impl Server {
    /// Loads a level. `seed` decides all chance.
    pub fn new(level: &Level, seed: u64) -> Self {
        Self(replab_arena::Server::new(&level.0, seed))
    }

    /// Opens a connection. Its player gets a pawn when its first packet arrives.
    pub fn connect(&mut self) -> ConnectionId {
        self.0.connect()
    }

    /// Takes a packet, which acts at the next tick. A stale or duplicate one is ignored. A bad one
    /// ends that connection, which [`ended`](Self::ended) then reports.
    pub fn receive(&mut self, from: ConnectionId, packet: &[u8]) {
        self.0.receive(from, packet);
    }

    /// Ends a connection, and destroys its pawn and items. `why` is for the trace.
    pub fn disconnect(&mut self, id: ConnectionId, why: &str) {
        self.0.disconnect(id, why);
    }

    /// Advances the game by one tick, and writes each client's packet.
    pub fn tick(&mut self) {
        self.0.tick();
    }

    /// The last tick's packets. A joiner gets several, and a client for whom nothing changes gets
    /// about one a second.
    pub fn outgoing(&self) -> impl Iterator<Item = (ConnectionId, &[u8])> {
        self.0.outgoing()
    }

    /// The connections that the server itself ended in the last tick.
    pub fn ended(&self) -> impl Iterator<Item = (ConnectionId, &Disconnect)> {
        self.0.ended()
    }

    /// Every actor with every variable, by name. It is for inspection, and slow.
    pub fn actors(&self) -> Json {
        self.0.actors()
    }
}

/// One player's end of one connection. Give it each packet as it arrives, tick it
/// [30 times a second](crate::TICKS_PER_SECOND), and send what each tick leaves in
/// [`outgoing`](Self::outgoing). After an error, close the connection.
#[derive(Clone)]
pub struct Client(replab_arena::Client);

impl Client {
    /// A client that will ask to join under this name. The server may shorten or number it.
    pub fn new(name: &str) -> Self {
        Self(replab_script::client(name))
    }

    /// Applies a packet. A stale or duplicate one is ignored.
    pub fn receive(&mut self, packet: &[u8]) -> Result<(), Disconnect> {
        self.0.receive(packet)
    }

    /// Advances by one tick. With no `controls`, as in a hidden tab, it sends no input and only
    /// keeps up with the server.
    pub fn tick(&mut self, controls: Option<Controls>) -> Result<(), Disconnect> {
        self.0.tick(controls)
    }

    /// The last tick's packet, if it had anything to say.
    pub fn outgoing(&self) -> Option<&[u8]> {
        self.0.outgoing()
    }

    /// Puts a command into the next input.
    pub fn command(&mut self, command: Command) {
        Press::from(command).on(&mut self.0);
    }

    /// Calls `Toggle` on the player's pawn.
    pub fn toggle_flashlight(&mut self) {
        Press::flashlight().on(&mut self.0);
    }

    /// Whether it has joined and holds its pawn.
    pub fn is_playing(&self) -> bool {
        self.0.is_playing()
    }

    /// How many inputs the server has not answered yet, which is the round trip in ticks.
    pub fn round_trip_ticks(&self) -> u32 {
        self.0.round_trip_ticks()
    }

    /// Every actor that it holds with every variable, by name. It is for inspection, and slow.
    pub fn actors(&self) -> Json {
        self.0.actors()
    }
}

/// Plays a [`Client`]: it fetches pickups, steps on plates, switches weapons and fights.
#[derive(Clone)]
pub struct Bot(replab_arena::Bot);

impl Bot {
    /// `seed` decides all that it does.
    pub fn new(seed: u64) -> Self {
        Self(replab_arena::Bot::new(seed))
    }

    /// Presses keys on the client, and returns the controls for its next tick.
    pub fn play(&mut self, client: &mut Client) -> Controls {
        self.0.play(&mut client.0)
    }
}
