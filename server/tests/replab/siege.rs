//! Every kind of bad socket at once, in a room where bots are playing.
//! `bad_input.rs` checks what each is told. Here they need only be ended.

#![cfg(target_os = "linux")]

use std::time::Duration;

use futures_util::future::join_all;
use futures_util::{SinkExt, StreamExt};
use replab_engine::MAX_CLIENT_PACKET;
use replab_room::MAX_MESSAGE_BYTES;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{PATIENCE, Process, Replab, Socket, eventually, replab};

const BOTS: u64 = 30;
const WAVES: usize = 8;
/// Of each kind in a wave.
const OFFENDERS: usize = 4;
/// The huge frames of one wave would take more than this.
const MOST_GROWTH_KB: u64 = 32 * 1024;
const HUGE_FRAME_BYTES: usize = 15 << 20;

fn hello() -> Message {
    let mut client = replab_script::client("Offender");
    client.tick(None).unwrap();
    Message::binary(client.outgoing().unwrap().to_vec())
}

fn noise(seed: usize) -> impl FnMut(usize) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(seed as u64);
    move |most| (0..random.usize(1..=most)).map(|_| random.u8(..)).collect()
}

/// Says hello, then sends without pause until the server ends it.
async fn flood(server: &Replab, query: &str, mut next: impl FnMut() -> Message) {
    let (mut sink, mut stream) = Socket::open(server, query).await.0.split();
    let send = async {
        let mut message = hello();
        while sink.send(message).await.is_ok() {
            message = next();
            tokio::task::yield_now().await;
        }
    };
    let read =
        async { while stream.next().await.is_some_and(|m| m.is_ok_and(|m| !m.is_close())) {} };
    tokio::select! {
        () = send => {}
        () = read => {}
    }
}

/// Sends all but the last byte of a frame, which a server would have to keep.
async fn send_a_huge_frame(server: &Replab, body: &[u8]) {
    let mut socket = Socket::open(server, "").await;
    let header = [&[0x82, 0xff][..], &(body.len() as u64 + 1).to_be_bytes(), &[0; 4]].concat();
    let stream = socket.0.get_mut();
    stream.write_all(&header).await.unwrap();
    _ = stream.write_all(body).await;
    _ = stream.read_to_end(&mut Vec::new()).await;
}

async fn stop_reading(server: &Replab) {
    let (mut socket, hello) = (Socket::open(server, "").await, hello());
    while socket.0.send(hello.clone()).await.is_ok() {
        sleep(Duration::from_millis(200)).await;
    }
}

/// Sends these bytes in place of a request, and waits to be cut off.
async fn never_upgrade(server: &Replab, bytes: Vec<u8>) {
    let mut stream = TcpStream::connect(&server.address).await.unwrap();
    _ = stream.write_all(&bytes).await;
    _ = stream.read_to_end(&mut Vec::new()).await;
}

async fn never_say_hello(server: &Replab) {
    _ = Socket::open(server, "").await.0.get_mut().read_to_end(&mut Vec::new()).await;
}

async fn be_loud(server: &Replab, seed: usize, huge: &[u8]) {
    let [mut short, mut long] = [noise(seed), noise(seed)];
    let hello = hello();
    tokio::join!(
        flood(server, "", || Message::binary(short(40))),
        flood(server, "", || Message::binary(long(MAX_CLIENT_PACKET))),
        flood(server, "", || hello.clone()),
        flood(server, "", || Message::Ping(vec![0; 125].into())),
        flood(server, "", || Message::text("{")),
        talk_nonsense(server, seed),
        send_a_huge_frame(server, huge),
    );
}

/// The same in the text of a class, from pages and from would-be presenters.
async fn talk_nonsense(server: &Replab, seed: usize) {
    let request = |request| json!({ "request": request }).to_string();
    let texts = [
        String::from_utf8_lossy(&noise(seed)(1000)).into_owned(),
        "[".repeat(MAX_MESSAGE_BYTES),
        "a".repeat(MAX_MESSAGE_BYTES + 1),
        request(json!({ "report": "A".repeat(MAX_MESSAGE_BYTES - 100) })),
        request(json!({ "rename": "\u{202e}".repeat(10_000) })),
        request(json!({ "own_lag": { "ms": u32::MAX } })),
        request(json!({ "vote": { "poll": 0, "choice": u32::MAX } })),
        json!({ "order": { "token": "", "order": { "freeze": true } } }).to_string(),
    ];
    let text = Message::text(&texts[seed % texts.len()]);
    let page = format!("key={seed:016}");
    tokio::join!(flood(server, &page, || text.clone()), present_falsely(server, text.clone()));
}

async fn present_falsely(server: &Replab, text: Message) {
    let mut socket = Socket::open(server, "present").await;
    _ = socket.0.send(text).await;
    while socket.0.next().await.is_some_and(|message| message.is_ok()) {}
}

async fn be_slow(server: &Replab, seed: usize) {
    let endless_head = format!("GET /ws HTTP/1.1\r\nCookie: {}", "a".repeat(60_000));
    tokio::join!(
        stop_reading(server),
        never_say_hello(server),
        never_upgrade(server, Vec::new()),
        never_upgrade(server, endless_head.into()),
        never_upgrade(server, noise(seed)(1000)),
    );
}

#[tokio::test]
async fn no_bot_is_dropped_and_memory_stays_bounded_while_others_misbehave() {
    let server = Replab::start();
    let (url, count) = (server.url(), BOTS.to_string());
    let arguments = ["bots", "--url", &url, "--count", &count, "--seconds", "900", "--json"];
    let bots = Process::start(&mut replab(&arguments));
    let pawns = || server.metric(r#"replab_actors{class="Pawn"}"#);
    eventually("the bots play", || pawns() >= Some(BOTS)).await;
    let before = server.peak_memory_kb();

    let huge = vec![0; HUGE_FRAME_BYTES];
    let loud = async {
        for wave in 0..WAVES {
            let offenders = (0..OFFENDERS).map(|n| be_loud(&server, wave * OFFENDERS + n, &huge));
            timeout(PATIENCE, join_all(offenders)).await.expect("a loud socket stayed open");
        }
    };
    let slow = timeout(2 * PATIENCE, join_all((0..20).map(|seed| be_slow(&server, seed))));
    tokio::join!(loud, slow).1.expect("a slow connection stayed open");

    eventually("only the bots are left", || server.metric("replab_players") == Some(BOTS)).await;
    let growth = server.peak_memory_kb() - before;
    println!("The server grew from {before} kB by {growth} kB.");
    assert!(growth < MOST_GROWTH_KB);
    let report: Value = serde_json::from_str(&bots.interrupt()).unwrap();
    assert_eq!((&report["connected"], &report["dropped"]), (&BOTS.into(), &0.into()));
}
