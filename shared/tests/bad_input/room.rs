//! A server and its clients with nothing between them, so that a test can meddle with the bytes.

use replab_arena::pawn::flashlight::TOGGLE;
use replab_arena::{Client, Controls, Server};
use replab_engine::{ConnectionId, Disconnect, Level};
use replab_scenario::Scenario;
use serde_json::Value;

#[derive(Clone)]
pub struct Player {
    pub id: ConnectionId,
    pub client: Client,
}

#[derive(Clone)]
pub struct Room {
    pub server: Server,
    pub players: Vec<Player>,
    /// Every connection that the server has ended.
    pub ended: Vec<(ConnectionId, Disconnect)>,
}

impl Player {
    /// Ticks the client, and returns its packet without sending it.
    pub fn packet(&mut self, controls: Controls) -> Vec<u8> {
        self.client.tick(Some(controls)).unwrap();
        self.client.outgoing().unwrap().to_vec()
    }
}

impl Room {
    /// Ada and Bob have joined an empty level.
    pub fn new() -> Self {
        let mut room = Self::empty(&Scenario::parse("").unwrap().level);
        room.join("Ada");
        room.join("Bob");
        room.idle(10);
        room
    }

    pub fn empty(level: &Level) -> Self {
        Self { server: Server::new(level, 0), players: Vec::new(), ended: Vec::new() }
    }

    pub fn join(&mut self, name: &str) {
        self.players
            .push(Player { id: self.server.connect(), client: replab_script::client(name) });
    }

    pub fn send(&mut self, player: usize, packet: &[u8]) {
        self.server.receive(self.players[player].id, packet);
    }

    pub fn play(&mut self, player: usize, controls: Controls) {
        let packet = self.players[player].packet(controls);
        self.send(player, &packet);
    }

    /// Ticks the server, and returns each packet with its player without delivering it.
    pub fn packets(&mut self) -> Vec<(usize, Vec<u8>)> {
        self.server.tick();
        self.ended.extend(self.server.ended().map(|(id, why)| (id, why.clone())));
        let player = |id| self.players.iter().position(|player| player.id == id);
        self.server.outgoing().filter_map(|(id, bytes)| Some((player(id)?, bytes.into()))).collect()
    }

    pub fn tick_server(&mut self) {
        for (player, packet) in self.packets() {
            self.players[player].client.receive(&packet).unwrap();
        }
    }

    pub fn idle(&mut self, ticks: u32) {
        for _ in 0..ticks {
            (0..self.players.len()).for_each(|player| self.play(player, Controls::default()));
            self.tick_server();
        }
    }

    pub fn on_server(&self, actor: &str) -> Value {
        self.server.actors()[actor].take()
    }

    /// Checks that only Ada's connection has ended and that Bob plays on, and returns the reason.
    pub fn why_only_ada_was_thrown_out(mut self) -> Disconnect {
        self.players[1].client.press(TOGGLE, ());
        self.idle(5);
        let [(id, why)] = &self.ended[..] else { panic!("ended: {:?}", self.ended) };
        assert_eq!(*id, self.players[0].id);
        assert_eq!(self.on_server("Bob")["bFlashlightOn"], true);
        assert!(self.players[1].client.actors()["Ada"].is_null());
        why.clone()
    }
}
