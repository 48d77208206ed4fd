//! The level reaches a joiner in pieces. Each goes once, and again only if it was lost.

use std::collections::VecDeque;
use std::fmt::Write;

use replab_arena::{Client, Server};
use replab_engine::tools::is_handshake;
use replab_engine::{ConnectionId, Disconnect, Engine, Level, Rng};
use replab_scenario::Scenario;

/// A level of about 170 bytes for each sign.
fn level_with_signs(signs: usize) -> Level {
    let mut text = String::new();
    for sign in 0..signs {
        writeln!(text, "[[actor]]\nclass = 'Sign'\nText = '{sign:x>160}'").unwrap();
    }
    Scenario::parse(&text).unwrap().level
}

/// A server and its joiners. All that it sends them shares one queue, as on a room's Wi-Fi.
struct Hall {
    server: Server,
    clients: Vec<(ConnectionId, Client)>,
    queue: VecDeque<(ConnectionId, Vec<u8>)>,
    /// The bytes that the link has had time for, and not yet carried.
    credit: usize,
    /// Every packet with a piece in it.
    pieces_sent: usize,
    updates_sent: usize,
}

impl Hall {
    fn new(level: &Level, joiners: usize) -> Self {
        let mut server = Server::new(level, 0);
        let clients = (0..joiners).map(|_| (server.connect(), replab_script::client(""))).collect();
        Self { server, clients, queue: VecDeque::new(), credit: 0, pieces_sent: 0, updates_sent: 0 }
    }

    /// Returns how many ticks it took until everybody was playing.
    fn join(&mut self, bytes_a_tick: usize, mut is_lost: impl FnMut(&[u8]) -> bool) -> u32 {
        (1..1000).find(|_| self.tick(bytes_a_tick, &mut is_lost)).expect("somebody never joined")
    }

    fn tick(&mut self, bytes_a_tick: usize, is_lost: &mut impl FnMut(&[u8]) -> bool) -> bool {
        for (id, client) in &mut self.clients {
            client.tick(None).unwrap();
            client.outgoing().inspect(|packet| self.server.receive(*id, packet));
        }
        self.server.tick();
        assert_eq!(self.server.ended().count(), 0);
        for (to, packet) in self.server.outgoing() {
            self.pieces_sent += usize::from(is_piece(packet));
            self.updates_sent += usize::from(!is_handshake(packet));
            self.queue.extend((!is_lost(packet)).then(|| (to, packet.to_vec())));
        }
        self.credit += bytes_a_tick;
        while let Some((to, packet)) = self.queue.pop_front_if(|(_, p)| p.len() <= self.credit) {
            self.credit -= packet.len();
            let (_, client) = self.clients.iter_mut().find(|(id, _)| *id == to).unwrap();
            client.receive(&packet).unwrap();
        }
        self.clients.iter().all(|(_, client)| client.is_playing())
    }
}

/// A welcome with no piece has only its header.
fn is_piece(packet: &[u8]) -> bool {
    is_handshake(packet) && packet.len() > 30
}

const AMPLE: usize = 1 << 20;

fn pieces_of(level: &Level) -> usize {
    let mut hall = Hall::new(level, 1);
    hall.join(AMPLE, |_| false);
    hall.pieces_sent
}

#[test]
fn on_a_clean_link_a_level_of_46_kb_arrives_with_the_first_update_in_packets_of_a_datagrams_size() {
    let mut hall = Hall::new(&level_with_signs(270), 1);
    let ticks = hall.join(AMPLE, |packet| {
        assert!(packet.len() <= 1200);
        false
    });
    assert_eq!(ticks, 1);
    assert!((44..=48).contains(&hall.pieces_sent), "{} pieces", hall.pieces_sent);
}

#[test]
fn sixty_joiners_on_one_slow_link_are_each_sent_the_level_once() {
    let level = level_with_signs(270);
    let mut hall = Hall::new(&level, 60);
    let ticks = hall.join(10_000_000 / 8 / 30, |_| false);
    assert_eq!(hall.pieces_sent, 60 * pieces_of(&level));
    assert!(ticks < 5 * 30, "{ticks} ticks at 10 Mbit/s");
}

#[test]
fn only_a_piece_that_was_lost_is_sent_again() {
    for signs in [0, 30, 1000] {
        let level = level_with_signs(signs);
        let (mut hall, mut rng, mut lost) = (Hall::new(&level, 8), Rng::new(1, "loss", 0), 0);
        hall.join(AMPLE, |packet| {
            let is_lost = rng.happens(0.3);
            lost += usize::from(is_lost && is_piece(packet));
            is_lost
        });
        assert!(lost > 0 || signs == 0);
        assert_eq!(hall.pieces_sent, 8 * pieces_of(&level) + lost, "{signs} signs");
        let last = format!("Sign{}", signs.max(1) - 1);
        assert_eq!(hall.clients[0].1.actors()[&last]["Text"], hall.server.actors()[&last]["Text"]);
    }
}

#[test]
fn updates_pause_while_a_client_is_known_to_be_loading() {
    let mut hall = Hall::new(&level_with_signs(270), 1);
    let ticks = hall.join(1100, |_| false);
    assert!(ticks > 40 && hall.updates_sent < 10, "{} in {ticks} ticks", hall.updates_sent);
}

#[test]
fn the_engine_travels_with_the_level() {
    let mut hall = Hall::new(&Scenario::parse("rules = { engine = 'ue5' }").unwrap().level, 1);
    hall.join(AMPLE, |_| false);
    assert_eq!(hall.clients[0].1.world().unwrap().level.engine, Engine::Unreal5);
}

#[test]
fn a_client_with_no_linker_says_that_it_cannot_run_a_levels_scripts() {
    let mut server = Server::new(&Scenario::parse("script = 'var int N;'").unwrap().level, 0);
    let (id, mut client) = (server.connect(), Client::new("Ada"));
    client.tick(None).unwrap();
    server.receive(id, client.outgoing().unwrap());
    server.tick();
    let outcome = server.outgoing().try_for_each(|(_, packet)| client.receive(packet));
    assert!(matches!(outcome, Err(Disconnect::Malformed(why)) if why.contains("scripts")));
}
