//! A game with no network: the real server and three bots, inside the tab.

use std::cell::RefCell;

use replab_arena::view::Scene;
use replab_arena::{Bot, Client, Controls, Press, Server};
use replab_engine::{ConnectionId, Disconnect};

use super::connection::Connection;
use crate::browser;
use crate::input::Intent;
use crate::room::Status;

const BOTS: [&str; 3] = ["X-Bot", "Y-Bot", "Z-Bot"];

pub struct Practice {
    name: String,
    game: RefCell<LocalGame>,
}

struct LocalGame {
    server: Server,
    player: LocalClient,
    bots: Vec<(Bot, LocalClient)>,
}

struct LocalClient {
    id: ConnectionId,
    client: Client,
    ended: Option<String>,
}

impl Practice {
    pub fn new(name: String) -> Self {
        Self { game: RefCell::new(LocalGame::new(&name)), name }
    }
}

impl Connection for Practice {
    fn tick(&self, intent: Intent) -> Scene {
        let LocalGame { server, player, bots } = &mut *self.game.borrow_mut();
        for action in intent.actions {
            Press::from(action).on(&mut player.client);
        }
        player.play(intent.controls, server);
        for (bot, local) in bots.iter_mut() {
            let controls = bot.play(&mut local.client);
            local.play(controls, server);
        }
        let scene = Scene::of_client(&player.client);
        server.tick();
        for local in bots.iter_mut().map(|(_, local)| local).chain([player]) {
            local.receive(server);
        }
        scene
    }

    fn status(&self) -> Status {
        let player = &self.game.borrow().player;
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
        self.game.replace(LocalGame::new(&self.name));
    }

    fn client_actors(&self) -> serde_json::Value {
        self.game.borrow().player.client.actors()
    }

    fn server_actors(&self) -> Option<serde_json::Value> {
        Some(self.game.borrow().server.actors())
    }
}

impl LocalGame {
    fn new(name: &str) -> Self {
        let mut rng = browser::random();
        let mut server = Server::new(&replab_scenario::arena(), rng.u64(..));
        let mut connect = |name| LocalClient {
            id: server.connect(),
            client: replab_script::client(name),
            ended: None,
        };
        let player = connect(name);
        let bots = BOTS.map(|name| (Bot::new(rng.u64(..)), connect(name))).into();
        Self { server, player, bots }
    }
}

impl LocalClient {
    fn play(&mut self, controls: Controls, server: &mut Server) {
        if let Err(why) = self.client.tick(Some(controls)) {
            self.end(&why);
        }
        if let Some(packet) = self.client.outgoing() {
            server.receive(self.id, packet);
        }
    }

    fn receive(&mut self, server: &Server) {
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
