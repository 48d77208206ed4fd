//! The workload's objects as actors of the arena's own classes.

use replab_arena::items::weapon::{STATE, WeaponState};
use replab_arena::pawn::{flashlight, life, switching};
use replab_arena::triggers::network_trigger::{RESET_COUNT, TRIGGER_COUNT};
use replab_arena::{Client, HAMMER, INVENTORY, NETWORK_TRIGGER, PAWN, PlayerSetup, Server};
use replab_engine::actor::{AIM, LOCATION, NET_CULL_DISTANCE, RELEVANT_TIMEOUT};
use replab_engine::tools::Setting;
use replab_engine::{ActorId, ConnectionId, Level, Technique, Techniques, Vec2};
use workload::{Pawn, RADIUS, Workload, checksum};

const DEGREES_PER_STEP: f32 = 360.0 / 256.0;

pub type Assignment = (ActorId, Setting);

pub struct Objects {
    pawns: Vec<ActorId>,
    /// The workload's `weapon` is a reference to one of these.
    weapons: Vec<ActorId>,
    counters: Vec<ActorId>,
}

/// A client that shows the newest state that it has, so that it can be checked every tick.
pub fn new_client() -> Client {
    let mut client = Client::new("");
    client.set_techniques(Techniques::default().with(Technique::Interpolation, false));
    client.tick(None).unwrap();
    client
}

fn location(pawn: &Pawn) -> Vec2 {
    Vec2::new(pawn.x.into(), pawn.y.into())
}

pub fn connect(server: &mut Server, at: &Pawn) -> ConnectionId {
    server.connect_as(PlayerSetup { location: Some(location(at)), ..PlayerSetup::default() })
}

/// Returns a server that holds the workload's initial state, and clients that have it too.
pub fn open(load: &Workload) -> (Server, Vec<(ConnectionId, Client)>, Objects) {
    let side = load.case.side.into();
    let mut level = Level::new(replab_arena::classes(), Vec2::new(side, side));
    level.byte_budget = None;
    let mut server = Server::new(&level, 0);
    let players = load.pawns[..load.case.clients].iter();
    let mut clients: Vec<_> =
        players.map(|pawn| (connect(&mut server, pawn), new_client())).collect();

    let world = server.world_mut();
    let weapons: Vec<_> = (0..4).map(|_| world.spawn(HAMMER, &[]).unwrap()).collect();
    let counters = load.actors.iter().map(|_| world.spawn(NETWORK_TRIGGER, &[]).unwrap()).collect();
    weapons.iter().for_each(|weapon| world.set(*weapon, STATE, WeaponState::Idle));

    // The pawns are made ready before the first tick, so that a big room never has everybody in
    // sight of everybody.
    deliver(&mut server, &clients);
    server.admit();
    let world = server.world_mut();
    for _ in load.case.clients..load.case.pawns {
        world.spawn(PAWN, &[]).unwrap();
    }
    let pawns_own_items = world.all(INVENTORY)[weapons.len()..].to_vec();
    pawns_own_items.into_iter().for_each(|item| world.destroy(item));
    let pawns = world.all(PAWN).to_vec();
    for &pawn in pawns.iter().filter(|_| load.case.culled) {
        world.set(pawn, NET_CULL_DISTANCE, RADIUS as f32 / 100.0);
        world.set(pawn, RELEVANT_TIMEOUT, 0.0);
    }

    let objects = Objects { pawns, weapons, counters };
    let pawns = load.pawns.iter().enumerate().flat_map(|(i, pawn)| objects.pawn(i, pawn));
    let counters = load.actors.iter().enumerate().flat_map(|(i, of)| objects.counter(i, *of));
    assign(&mut server, &pawns.chain(counters).collect::<Vec<_>>());
    for _ in 0..3 {
        exchange(&mut server, &mut clients);
    }
    (server, clients, objects)
}

fn deliver(server: &mut Server, clients: &[(ConnectionId, Client)]) {
    for (id, client) in clients {
        client.outgoing().into_iter().for_each(|packet| server.receive(*id, packet));
    }
}

/// One tick over perfect links. `clients` are by rising id.
pub fn exchange(server: &mut Server, clients: &mut [(ConnectionId, Client)]) {
    deliver(server, clients);
    server.tick();
    for (to, packet) in server.outgoing() {
        if let Ok(index) = clients.binary_search_by_key(&to, |(id, _)| *id) {
            clients[index].1.receive(packet).unwrap();
        }
    }
    clients.iter_mut().for_each(|(_, client)| client.tick(None).unwrap());
}

pub fn assign(server: &mut Server, assignments: &[Assignment]) {
    for (actor, (slot, value)) in assignments {
        server.world_mut().assign(*actor, *slot, value.clone());
    }
}

impl Objects {
    fn pawn(&self, index: usize, pawn: &Pawn) -> [Assignment; 5] {
        let settings = [
            LOCATION.is(location(pawn)),
            AIM.is(f32::from(pawn.aim) * DEGREES_PER_STEP),
            life::HEALTH.is(pawn.health.into()),
            switching::WEAPON.is(Some(self.weapons[usize::from(pawn.weapon)])),
            flashlight::FLASHLIGHT_ON.is(pawn.flashlight),
        ];
        settings.map(|setting| (self.pawns[index], setting))
    }

    fn counter(&self, index: usize, [a, b]: [u32; 2]) -> [Assignment; 2] {
        [TRIGGER_COUNT.is(a), RESET_COUNT.is(b)].map(|setting| (self.counters[index], setting))
    }

    /// Steps the workload, and returns the fields that changed.
    pub fn step(&self, load: &mut Workload) -> Vec<Assignment> {
        let before: Vec<_> = load.moving().map(|i| self.pawn(i, &load.pawns[i])).collect();
        load.step();
        let pairs = load
            .moving()
            .zip(before)
            .flat_map(|(i, old)| self.pawn(i, &load.pawns[i]).into_iter().zip(old));
        let changed = pairs.filter(|(new, old)| new != old).map(|(new, _)| new);
        changed
            .chain(load.bumped.into_iter().flat_map(|i| self.counter(i, load.actors[i])))
            .collect()
    }

    /// The checksum of the workload's objects, as that client holds them.
    pub fn checksum(&self, client: &Client) -> u32 {
        let world = client.world().unwrap();
        let pawns = self.pawns.iter().filter(|pawn| world.holds(**pawn)).map(|&pawn| {
            let (at, held) = (world.get(pawn, LOCATION), world.get(pawn, switching::WEAPON));
            [
                at.x as u32,
                at.y as u32,
                (world.get(pawn, AIM) / DEGREES_PER_STEP) as u32,
                world.get(pawn, life::HEALTH) as u32,
                self.weapons.iter().position(|weapon| Some(*weapon) == held).unwrap() as u32,
                world.get(pawn, flashlight::FLASHLIGHT_ON).into(),
            ]
        });
        let counters = self.counters.iter();
        let counters = counters.map(|id| [TRIGGER_COUNT, RESET_COUNT].map(|of| world.get(*id, of)));
        checksum(pawns).wrapping_add(checksum(counters))
    }
}
