//! What the fuzzers start from. Random bytes would never get past a handshake, so each packet
//! fuzzer is seeded with a real game's packets, and feeds them to their receiver as it then was.

use std::path::PathBuf;
use std::{env, fs};

use replab_arena::pawn::flashlight::TOGGLE;
use replab_arena::{Bot, Client, Server};
use replab_engine::ConnectionId;
use replab_lab::{EXAMPLE_SCRIPT, starters};
use replab_scenario::Scenario;

const PLAYERS: u64 = 4;
const TICKS: usize = 400;
/// In one input. A bad packet may do its harm only when later ones build on it.
const MOST_PACKETS: usize = 4;

/// A receiver, and the packets that it really got next.
pub struct Moment<Receiver> {
    pub receiver: Receiver,
    packets: Vec<Vec<u8>>,
}

/// A server, and the connection that is to be fuzzed.
pub type Room = (Server, ConnectionId);

/// One player's packets in both directions, from its hello on.
#[derive(Default)]
pub struct Recording {
    pub up: Vec<Moment<Room>>,
    pub down: Vec<Moment<Client>>,
}

/// The arena, with a script so that the welcome carries one.
pub fn scripted_arena() -> String {
    let [.., (_, arena)] = starters();
    format!("script = '''\n{EXAMPLE_SCRIPT}'''\n{arena}")
}

pub fn record() -> Recording {
    let mut server = Server::new(&Scenario::parse(&scripted_arena()).unwrap().level, 0);
    let join = |seed| (server.connect(), replab_script::client("Bot"), Bot::new(seed));
    let mut players: Vec<_> = (0..PLAYERS).map(join).collect();
    let watched = players[0].0;
    let mut recording = Recording::default();
    for tick in 0..TICKS {
        let is_kept = tick < 4 || tick % 7 == 0;
        for (id, client, bot) in &mut players {
            if tick % 16 == 0 {
                client.press(TOGGLE, ());
            }
            let controls = bot.play(client);
            client.tick(Some(controls)).unwrap();
            let packet = client.outgoing().unwrap();
            if *id == watched {
                note(&mut recording.up, is_kept.then(|| (server.clone(), watched)), packet);
            }
            server.receive(*id, packet);
        }
        server.tick();
        for (to, packet) in server.outgoing() {
            let (_, client, _) = players.iter_mut().find(|(id, ..)| *id == to).unwrap();
            if to == watched {
                note(&mut recording.down, is_kept.then(|| client.clone()), packet);
            }
            client.receive(packet).unwrap();
        }
    }
    recording
}

fn note<Receiver>(moments: &mut Vec<Moment<Receiver>>, receiver: Option<Receiver>, packet: &[u8]) {
    moments.extend(receiver.map(|receiver| Moment { receiver, packets: Vec::new() }));
    for moment in moments.iter_mut().filter(|moment| moment.packets.len() < MOST_PACKETS) {
        moment.packets.push(packet.to_vec());
    }
}

/// Stands between an input's packets. A length would go wrong at each insertion.
const SEPARATOR: &[u8] = b"|NEXT|";

/// An input is a moment's number in one byte, and then packets.
pub fn inputs<Receiver>(moments: &[Moment<Receiver>]) -> impl Iterator<Item = Vec<u8>> {
    moments.iter().zip(0..=u8::MAX).flat_map(|(moment, number)| {
        [1, moment.packets.len()]
            .map(|count| [vec![number], moment.packets[..count].join(SEPARATOR)].concat())
    })
}

/// Gives a copy of the receiver that an input names, and the packets for it.
pub fn replay<'a, Receiver: Clone>(
    moments: &[Moment<Receiver>],
    input: &'a [u8],
) -> Option<(Receiver, Vec<&'a [u8]>)> {
    let (&number, mut rest) = input.split_first()?;
    let mut packets = Vec::new();
    while packets.len() + 1 < MOST_PACKETS
        && let Some(end) = rest.windows(SEPARATOR.len()).position(|bytes| bytes == SEPARATOR)
    {
        packets.push(&rest[..end]);
        rest = &rest[end + SEPARATOR.len()..];
    }
    packets.push(rest);
    Some((moments.get(usize::from(number))?.receiver.clone(), packets))
}

/// Writes first inputs into the corpus, which is the last argument unless one file is replayed.
pub fn seed(inputs: impl Iterator<Item = Vec<u8>>) {
    let Some(corpus) = env::args_os().last().map(PathBuf::from).filter(|path| path.is_dir()) else {
        return;
    };
    for (number, input) in inputs.enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), input).unwrap();
    }
}
