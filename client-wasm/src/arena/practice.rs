//! A game with no network: the real server and three bots, inside the tab.

use std::cell::RefCell;

use replab_shared::view::Scene;
use replab_shared::{Bot, Client, ConnectionId, Controls, Disconnect, Level, Server};

use super::venue::Venue;
use crate::browser;
use crate::input::Intent;
use crate::room::Status;

const BOTS: [&str; 3] = ["X-Bot", "Y-Bot", "Z-Bot"];

pub struct Practice {
    name: String,
    table: RefCell<Table>,
}

struct Table {
    server: Server,
    player: Seat,
    bots: Vec<(Bot, Seat)>,
}

struct Seat {
    id: ConnectionId,
    client: Client,
    ended: Option<String>,
}

impl Practice {
    pub fn new(name: String) -> Self {
        Self { table: RefCell::new(Table::new(&name)), name }
    }
}

impl Venue for Practice {
    fn tick(&self, intent: Intent) -> Scene {
        let Table { server, player, bots } = &mut *self.table.borrow_mut();
        for action in intent.actions {
            action.perform(&mut player.client);
        }
        player.play(intent.controls, server);
        for (bot, seat) in bots.iter_mut() {
            let controls = bot.play(&mut seat.client);
            seat.play(controls, server);
        }
        let scene = player.client.scene();
        server.tick();
        for seat in bots.iter_mut().map(|(_, seat)| seat).chain([player]) {
            seat.listen(server);
        }
        scene
    }

    fn status(&self) -> Status {
        let player = &self.table.borrow().player;
        match &player.ended {
            Some(why) => Status::Ended(why.clone()),
            None if player.client.is_playing() => Status::Connected,
            None => Status::Joining,
        }
    }

    fn round_trip_ticks(&self) -> Option<u32> {
        None
    }

    fn rejoin(&self) {
        self.table.replace(Table::new(&self.name));
    }

    fn client_actors(&self) -> serde_json::Value {
        self.table.borrow().player.client.actors()
    }

    fn server_actors(&self) -> Option<serde_json::Value> {
        Some(self.table.borrow().server.actors())
    }
}

impl Table {
    fn new(name: &str) -> Self {
        let mut chance = browser::random();
        let mut server = Server::new(&Level::arena(), chance.u64(..));
        let mut seat = |name| Seat { id: server.connect(), client: Client::new(name), ended: None };
        let player = seat(name);
        let bots = BOTS.map(|name| (Bot::new(chance.u64(..)), seat(name))).into();
        Self { server, player, bots }
    }
}

impl Seat {
    fn play(&mut self, controls: Controls, server: &mut Server) {
        if let Err(why) = self.client.tick(Some(controls)) {
            self.end(&why);
        }
        if let Some(packet) = self.client.outgoing() {
            server.receive(self.id, packet);
        }
    }

    fn listen(&mut self, server: &Server) {
        if let Some((_, packet)) = server.outgoing().find(|(id, _)| *id == self.id)
            && let Err(why) = self.client.receive(packet)
        {
            self.end(&why);
        }
        if let Some((_, why)) = server.ended().find(|(id, _)| *id == self.id) {
            self.end(why);
        }
    }

    fn end(&mut self, why: &Disconnect) {
        self.ended.get_or_insert_with(|| why.to_string());
    }
}
