//! Measures Replab on the workload of ../README.md. Arguments: case names.
//!
//! Every client is a real `Client`. An untimed pass plays the game with them and records what they
//! send. The timed pass feeds that to a copy of the server, which must send as many bytes again.

mod room;

use cpu_time::ProcessTime;
use replab_arena::{Client, Server};
use replab_engine::ConnectionId;
use workload::*;

use room::{Assignment, Objects};

#[derive(Clone, Copy)]
struct Setting {
    case: Case,
    /// Acknowledgements are 2 to 10 ticks late, by client, and 5% of packets are lost each way.
    has_bad_links: bool,
}

impl Setting {
    /// The ticks of the warm-up, of one timed run, and in all. Thousands of real clients are slow
    /// to record, so they play a tenth as long.
    fn ticks(self) -> [usize; 3] {
        let share = if self.case.clients > 1000 { 10 } else { 1 };
        [WARM_UP_TICKS, RUN_TICKS, WARM_UP_TICKS + RUNS * RUN_TICKS].map(|ticks| ticks / share)
    }
}

/// The peers' cases, and then those for Replab alone.
fn settings() -> impl Iterator<Item = Setting> {
    let more_idle_pawns = Case { name: "sparse-x10", pawns: 10_240, ..SPARSE };
    let only_idle_pawns = Case { name: "idle-x10", pawns: 10_240, ..IDLE };
    let (pawns, side) = (2560, 20_239);
    let more_players =
        Case { name: "culled-x10", pawns, clients: pawns, movers_among: pawns, side, ..CULLED };
    let clean = CASES.into_iter().chain([more_idle_pawns, only_idle_pawns, more_players]);
    let lossy = Setting { case: Case { name: "hall-lossy", ..HALL }, has_bad_links: true };
    clean.map(|case| Setting { case, has_bad_links: false }).chain([lossy])
}

/// What reaches the server before one tick.
#[derive(Clone, Default)]
struct Tick {
    /// Each packet's sender and length, and their bytes end to end.
    packets: Vec<(ConnectionId, usize)>,
    bytes: Vec<u8>,
    assignments: Vec<Assignment>,
}

/// All the work that is timed. Returns the bytes sent.
fn serve(server: &mut Server, tick: &Tick) -> usize {
    let mut bytes = &tick.bytes[..];
    for &(from, length) in &tick.packets {
        server.receive(from, bytes.split_off(..length).unwrap());
    }
    room::assign(server, &tick.assignments);
    server.tick();
    server.outgoing().map(|(_, packet)| packet.len()).sum()
}

/// Returns each tick's input, and the bytes sent after the warm-up.
fn record(
    setting: Setting,
    load: &mut Workload,
    server: &mut Server,
    clients: &mut [(ConnectionId, Client)],
    objects: &Objects,
) -> (Vec<Tick>, usize) {
    let [warm_up, _, all_ticks] = setting.ticks();
    let (mut ticks, mut total) = (vec![Tick::default(); all_ticks + 11], 0);
    let mut chance = Rng(1);
    let mut arrives = || !setting.has_bad_links || chance.below(20) > 0;
    for now in 0..all_ticks {
        ticks[now].assignments = objects.step(load);
        let sent = serve(server, &ticks[now]);
        total += if now < warm_up { 0 } else { sent };
        assert_eq!(server.ended().count(), 0, "the server ended a connection");
        for (to, packet) in server.outgoing().filter(|_| arrives()) {
            let index = clients.binary_search_by_key(&to, |(id, _)| *id).unwrap();
            clients[index].1.receive(packet).unwrap();
        }
        for (index, (id, client)) in clients.iter_mut().enumerate() {
            client.tick(None).unwrap();
            let delay = if setting.has_bad_links { 2 + index % 9 } else { ACK_DELAY };
            if let Some(packet) = client.outgoing().filter(|_| arrives()) {
                ticks[now + delay].packets.push((*id, packet.len()));
                ticks[now + delay].bytes.extend(packet);
            }
        }
        if !setting.has_bad_links {
            assert_eq!(
                objects.checksum(&clients[0].1),
                load.checksum(),
                "the client differs at tick {now}"
            );
        }
    }
    (ticks, total)
}

/// The size of a joiner's first update. Unlike a peer's joiner, it gets a pawn and weapons too.
fn join(server: &mut Server, load: &Workload, objects: &Objects) -> usize {
    let viewpoint = &load.pawns[0];
    let id = room::connect(server, viewpoint);
    let mut joiner = [(id, room::new_client())];
    room::exchange(server, &mut joiner);
    assert_eq!(objects.checksum(&joiner[0].1), load.checksum(), "the joiner differs");
    let after_welcome = server.outgoing().filter(|(to, _)| *to == id).skip(1);
    after_welcome.map(|(_, packet)| packet.len()).sum()
}

fn measure(setting: Setting) {
    let [warm_up, run_ticks, all_ticks] = setting.ticks();
    let mut load = Workload::new(setting.case);
    let (mut server, mut clients, objects) = room::open(&load);
    assert_eq!(objects.checksum(&clients[0].1), load.checksum(), "the client differs at the start");
    let mut timed = server.clone();
    let (ticks, bytes) = record(setting, &mut load, &mut server, &mut clients, &objects);
    let join_bytes = join(&mut server, &load, &objects);
    // Over bad links the client is only bound to agree once its losses have been made good.
    for _ in 0..5 {
        room::exchange(&mut server, &mut clients[..1]);
    }
    let checksum = objects.checksum(&clients[0].1);
    assert_eq!(checksum, load.checksum(), "the client differs at the end");
    drop((server, clients));

    let mut run = |ticks: &[Tick]| {
        let start = ProcessTime::now();
        let bytes: usize = ticks.iter().map(|tick| serve(&mut timed, tick)).sum();
        (start.elapsed(), bytes)
    };
    run(&ticks[..warm_up]);
    let mut runs: Vec<_> = ticks[warm_up..all_ticks].chunks(run_ticks).map(run).collect();
    assert_eq!(runs.iter().map(|(_, bytes)| bytes).sum::<usize>(), bytes, "the passes differ");
    runs.sort();
    println!(
        r#"{{"peer":"replab","version":"{}","case":"{}","bytes_per_client_tick":{:.1},"join_bytes":{join_bytes},"server_us_per_tick":{:.2},"checksum":"{checksum:08x}"}}"#,
        env!("CARGO_PKG_VERSION"),
        setting.case.name,
        bytes as f64 / (setting.case.clients * RUNS * run_ticks) as f64,
        runs[RUNS / 2].0.as_secs_f64() * 1e6 / run_ticks as f64,
    );
}

fn main() {
    for name in std::env::args().skip(1) {
        let setting = settings().find(|setting| setting.case.name == name);
        measure(setting.unwrap_or_else(|| panic!("there is no case {name}")));
    }
}
