//! Measures bevy_replicon on the workload of ../README.md. Arguments: case names (default: all).

use std::{collections::VecDeque, time::Duration};

use bevy::{ecs::entity::EntityHashMap, prelude::*, state::app::StatesPlugin, time::TimePlugin};
use bevy_replicon::{
    bytes::Bytes,
    prelude::*,
    server::visibility::{
        client_visibility::ClientVisibility, filters_mask::FilterBit, registry::FilterRegistry,
    },
    shared::{
        backend::channels::{ClientChannel, ServerChannel},
        replication::registry::ReplicationRegistry,
    },
};
use cpu_time::ProcessTime;
use serde::{Deserialize, Serialize};
use workload::*;

const VERSION: &str = "0.45.5";

// Aim travels with the position: a changed component is resent until it is acknowledged, so on
// its own it would cost two bytes on most ticks. Varints are never longer than fixints here.
#[derive(Component, Serialize, Deserialize, PartialEq)]
struct Pose {
    x: u16,
    y: u16,
    aim: u8,
}

// One component, because the server pays for every component of every entity for every client.
#[derive(Component, Serialize, Deserialize, PartialEq)]
struct Gear {
    health: u8,
    weapon: u8,
    flashlight: bool,
}

#[derive(Component, Serialize, Deserialize)]
struct Counters([u32; 2]);

/// Not replicated. It gives moving pawns their own archetype, so the server can skip the others.
#[derive(Component)]
struct Moving;

fn components(&Pawn { x, y, aim, health, weapon, flashlight, .. }: &Pawn) -> (Pose, Gear) {
    (Pose { x, y, aim }, Gear { health, weapon, flashlight })
}

/// What one client is sent in one tick, as (channel, message).
type Frame = Vec<(usize, Bytes)>;

fn size(frame: &Frame) -> usize {
    frame.iter().map(|(_, message)| message.len()).sum()
}

/// The acknowledgement of a frame: the two-byte index of each mutate message.
/// `replay` checks that a real client sends exactly this.
fn ack(frame: &Frame) -> Vec<u8> {
    let mutations =
        frame.iter().filter(|(channel, _)| *channel == ServerChannel::Mutations as usize);
    mutations.flat_map(|(_, message)| [message[1], message[2]]).collect()
}

fn new_app(plugins: bevy::app::PluginGroupBuilder) -> App {
    let mut app = App::new();
    let plugins = plugins.set(RepliconSharedPlugin { auth_method: AuthMethod::None });
    app.add_plugins((TimePlugin, StatesPlugin, plugins))
        .replicate::<Pose>()
        .replicate::<Gear>()
        .replicate::<Counters>()
        .finish();
    app
}

struct Client {
    entity: Entity,
    pawn: usize,
    sees: Vec<bool>,
}

struct Server {
    app: App,
    pawns: Vec<Entity>,
    actors: Vec<Entity>,
    clients: Vec<Client>,
    in_range: Option<FilterBit>,
}

impl Server {
    fn new(load: &Workload) -> Self {
        let plugins = RepliconPlugins.set(ServerPlugin::new(PostUpdate));
        let mut app = new_app(plugins.disable::<ClientPlugin>().disable::<ClientMessagePlugin>());
        let world = app.world_mut();
        world.resource_mut::<NextState<ServerState>>().set(ServerState::Running);
        let pawns: Vec<_> =
            load.pawns.iter().map(|p| world.spawn((Replicated, components(p))).id()).collect();
        let actors =
            load.actors.iter().map(|&a| world.spawn((Replicated, Counters(a))).id()).collect();
        for i in load.moving() {
            world.entity_mut(pawns[i]).insert(Moving);
        }
        let in_range = load.case.culled.then(|| {
            world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
                world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
                    filters.register_scope::<Entity>(
                        world,
                        &mut registry,
                        ScopeLifetime::WhileVisible,
                    )
                })
            })
        });
        Self { app, pawns, actors, clients: Vec::new(), in_range }
    }

    fn connect(&mut self, pawn: usize) -> Entity {
        let entity = self.app.world_mut().spawn(ConnectedClient { max_size: 1200 }).id();
        self.clients.push(Client { entity, pawn, sees: vec![true; self.pawns.len()] });
        entity
    }

    /// All the work that is timed.
    fn tick(&mut self, load: &Workload, acks: Vec<(Entity, Bytes)>) {
        let world = self.app.world_mut();
        let mut messages = world.resource_mut::<ServerMessages>();
        for (client, ack) in acks {
            messages.insert_received(client, ClientChannel::MutationAcks, ack);
        }
        for i in load.moving() {
            let (pose, gear) = components(&load.pawns[i]);
            let mut pawn = world.entity_mut(self.pawns[i]);
            pawn.get_mut::<Pose>().unwrap().set_if_neq(pose);
            pawn.get_mut::<Gear>().unwrap().set_if_neq(gear);
        }
        if let Some(i) = load.bumped {
            world.get_mut::<Counters>(self.actors[i]).unwrap().0 = load.actors[i];
        }
        if let Some(bit) = self.in_range {
            for client in &mut self.clients {
                let mut visibility = world.get_mut::<ClientVisibility>(client.entity).unwrap();
                let own = &load.pawns[client.pawn];
                for (i, (pawn, sees)) in load.pawns.iter().zip(&mut client.sees).enumerate() {
                    if own.sees(pawn) != *sees {
                        *sees = !*sees;
                        visibility.set(self.pawns[i], bit, *sees);
                    }
                }
            }
        }
        self.app.update();
    }

    fn take_frames(&mut self) -> EntityHashMap<Frame> {
        let mut frames = EntityHashMap::<Frame>::default();
        let mut messages = self.app.world_mut().resource_mut::<ServerMessages>();
        for (client, channel, message) in messages.drain_sent() {
            frames.entry(client).or_default().push((channel, message));
        }
        frames
    }
}

/// Feeds a recorded stream to a real client, which must match the checksum after every frame.
fn replay(stream: Vec<(Frame, u32)>) {
    let plugins =
        RepliconPlugins.build().disable::<ServerPlugin>().disable::<ServerMessagePlugin>();
    let mut app = new_app(plugins);
    app.world_mut().resource_mut::<NextState<ClientState>>().set(ClientState::Connected);
    app.update();
    for (frame, expected) in stream {
        let expected_ack = ack(&frame);
        for (channel, message) in frame {
            app.world_mut().resource_mut::<ClientMessages>().insert_received(channel, message);
        }
        app.update();
        let world = app.world_mut();
        let sent: Vec<u8> =
            world.resource_mut::<ClientMessages>().drain_sent().flat_map(|m| m.1).collect();
        assert_eq!(sent, expected_ack, "the client acknowledges differently");
        let pawns = checksum(world.query::<(&Pose, &Gear)>().iter(world).map(|(p, g)| {
            [
                p.x.into(),
                p.y.into(),
                p.aim.into(),
                g.health.into(),
                g.weapon.into(),
                g.flashlight.into(),
            ]
        }));
        let actors = checksum(world.query::<&Counters>().iter(world).map(|c| c.0));
        assert_eq!(pawns.wrapping_add(actors), expected, "the client's state differs");
    }
}

fn measure(case: Case) {
    let mut load = Workload::new(case);
    let mut server = Server::new(&load);
    for pawn in 0..case.clients {
        server.connect(pawn);
    }
    let first = server.clients[0].entity;
    let mut acks_in_flight = VecDeque::from(vec![Vec::new(); ACK_DELAY]);
    let mut stream = Vec::new();
    let mut cpu = [Duration::ZERO; RUNS];
    let mut bytes = 0;

    // Tick 0 sends the initial state.
    for tick in 0..=WARM_UP_TICKS + RUNS * RUN_TICKS {
        if tick > 0 {
            load.step();
        }
        let acks = acks_in_flight.pop_front().unwrap();
        let start = ProcessTime::now();
        server.tick(&load, acks);
        let spent = start.elapsed();

        let mut frames = server.take_frames();
        if tick > WARM_UP_TICKS {
            cpu[(tick - WARM_UP_TICKS - 1) / RUN_TICKS] += spent;
            bytes += frames.values().map(size).sum::<usize>();
        }
        let acks = server
            .clients
            .iter()
            .filter_map(|c| Some((c.entity, Bytes::from(ack(frames.get(&c.entity)?)))));
        acks_in_flight.push_back(acks.filter(|(_, ack)| !ack.is_empty()).collect());
        stream.push((frames.remove(&first).unwrap_or_default(), load.checksum()));
    }
    replay(stream);

    let joiner = server.connect(0);
    server.tick(&load, Vec::new());
    let join = server.take_frames().remove(&joiner).unwrap();
    let join_bytes = size(&join);
    replay(vec![(join, load.checksum())]);

    cpu.sort();
    println!(
        r#"{{"peer":"bevy_replicon","version":"{VERSION}","case":"{}","bytes_per_client_tick":{:.1},"join_bytes":{join_bytes},"server_us_per_tick":{:.1},"checksum":"{:08x}"}}"#,
        case.name,
        bytes as f64 / (case.clients * RUNS * RUN_TICKS) as f64,
        cpu[RUNS / 2].as_secs_f64() * 1e6 / RUN_TICKS as f64,
        load.checksum(),
    );
}

fn main() {
    let names: Vec<String> = std::env::args().skip(1).collect();
    for case in CASES {
        if names.is_empty() || names.iter().any(|name| name == case.name) {
            measure(case);
        }
    }
}
