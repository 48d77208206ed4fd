//! The workload's objects as actors of the arena's own classes.

use replab_shared::lab::Rules;
use replab_shared::probe::{Actor, Datum, Variable};
use replab_shared::{Client, ConnectionId, Scenario, Server};
use workload::{Pawn, RADIUS, Workload, checksum};

const DEGREES_PER_STEP: f32 = 360.0 / 256.0;
const IDLE: Datum = Datum::Int(2);

pub type Assignment = (Actor, Variable, Datum);

pub struct Cast {
    pawns: Vec<Actor>,
    /// The workload's `weapon` is a reference to one of these.
    weapons: Vec<Actor>,
    counters: Vec<Actor>,
    pawn_variables: [Variable; 5],
    counter_variables: [Variable; 2],
}

/// A client that shows the newest state that it has, so that it can be checked every tick.
pub fn new_client() -> Client {
    let mut client = Client::new("");
    client.set_rules(Rules { interpolation: false, ..Rules::default() });
    client.tick(None).unwrap();
    client
}

/// Returns a server that holds the workload's initial state, and clients that have it too.
pub fn open(load: &Workload) -> (Server, Vec<(ConnectionId, Client)>, Cast) {
    let side = f64::from(load.case.side) / 100.0;
    let level = Scenario::parse(&format!("floor = [{side}, {side}]\nbyte_budget = 0")).unwrap();
    let mut server = Server::new(level.level(), 0);
    let players = load.pawns[..load.case.clients].iter();
    let mut clients: Vec<_> = players
        .map(|pawn| (server.connect_at(pawn.x.into(), pawn.y.into()), new_client()))
        .collect();

    let mut probe = server.probe();
    let weapons: Vec<_> = (0..4).map(|_| probe.spawn("Hammer").unwrap()).collect();
    let counters = load.actors.iter().map(|_| probe.spawn("NetworkTrigger").unwrap()).collect();
    let pawn_variable = |name| probe.variable("Pawn", name).unwrap();
    let [cull_distance, timeout] = ["NetCullDistance", "RelevantTimeout"].map(pawn_variable);
    let pawn_variables =
        ["Location", "Aim", "Health", "Weapon", "bFlashlightOn"].map(pawn_variable);
    let counter_variables =
        ["TriggerCount", "ResetCount"].map(|name| probe.variable("NetworkTrigger", name).unwrap());
    let state = probe.variable("Weapon", "State").unwrap();
    weapons.iter().for_each(|weapon| probe.set(*weapon, state, IDLE));

    // The pawns are made ready before the first tick, so that a big room never has everybody in
    // sight of everybody.
    deliver(&mut server, &clients);
    server.admit();
    let mut probe = server.probe();
    for _ in load.case.clients..load.case.pawns {
        probe.spawn("Pawn").unwrap();
    }
    for item in probe.all("Inventory").unwrap().into_iter().skip(weapons.len()) {
        probe.destroy(item);
    }
    let pawns = probe.all("Pawn").unwrap();
    for &pawn in pawns.iter().filter(|_| load.case.culled) {
        probe.set(pawn, cull_distance, Datum::Float(RADIUS as f32 / 100.0));
        probe.set(pawn, timeout, Datum::Float(0.0));
    }

    let cast = Cast { pawns, weapons, counters, pawn_variables, counter_variables };
    let pawns = load.pawns.iter().enumerate().flat_map(|(i, pawn)| cast.pawn(i, pawn));
    let counters = load.actors.iter().enumerate().flat_map(|(i, counts)| cast.counter(i, *counts));
    assign(&mut server, &pawns.chain(counters).collect::<Vec<_>>());
    for _ in 0..3 {
        exchange(&mut server, &mut clients);
    }
    (server, clients, cast)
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
    let mut probe = server.probe();
    for &(actor, variable, datum) in assignments {
        probe.set(actor, variable, datum);
    }
}

impl Cast {
    fn pawn(&self, index: usize, pawn: &Pawn) -> [Assignment; 5] {
        let data = [
            Datum::Centimetres(pawn.x.into(), pawn.y.into()),
            Datum::Float(f32::from(pawn.aim) * DEGREES_PER_STEP),
            Datum::Int(pawn.health.into()),
            Datum::Actor(Some(self.weapons[usize::from(pawn.weapon)])),
            Datum::Bool(pawn.flashlight),
        ];
        std::array::from_fn(|field| (self.pawns[index], self.pawn_variables[field], data[field]))
    }

    fn counter(&self, index: usize, counts: [u32; 2]) -> [Assignment; 2] {
        [0, 1].map(|i| {
            (self.counters[index], self.counter_variables[i], Datum::Int(counts[i].into()))
        })
    }

    /// Steps the workload, and returns the fields that changed.
    pub fn step(&self, load: &mut Workload) -> Vec<Assignment> {
        let before: Vec<_> = load.moving().map(|i| self.pawn(i, &load.pawns[i])).collect();
        load.step();
        let pairs = load
            .moving()
            .zip(before)
            .flat_map(|(i, old)| self.pawn(i, &load.pawns[i]).into_iter().zip(old));
        let changed = pairs.filter(|(new, old)| new.2 != old.2).map(|(new, _)| new);
        changed
            .chain(load.bumped.into_iter().flat_map(|i| self.counter(i, load.actors[i])))
            .collect()
    }

    /// The checksum of the workload's objects, as that client holds them.
    pub fn checksum(&self, client: &Client) -> u32 {
        let number = |datum| match datum {
            Datum::Bool(flag) => u32::from(flag),
            Datum::Int(number) => number as u32,
            Datum::Float(degrees) => (degrees / DEGREES_PER_STEP) as u32,
            Datum::Actor(weapon) => {
                self.weapons.iter().position(|w| Some(*w) == weapon).unwrap() as u32
            }
            Datum::Centimetres(..) => panic!("a position is two numbers"),
        };
        let pawns = self.pawns.iter().filter_map(|pawn| {
            let [location, rest @ ..] =
                self.pawn_variables.map(|variable| client.read(*pawn, variable));
            let Datum::Centimetres(x, y) = location? else { return None };
            let [aim, health, weapon, flashlight] = rest.map(|datum| number(datum.unwrap()));
            Some([x as u32, y as u32, aim, health, weapon, flashlight])
        });
        let counters = self.counters.iter().map(|counter| {
            self.counter_variables.map(|variable| number(client.read(*counter, variable).unwrap()))
        });
        checksum(pawns).wrapping_add(checksum(counters))
    }
}
