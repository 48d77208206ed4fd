//! Each offender shares a room with a bystander, who must play on.

use std::time::Duration;

use futures_util::SinkExt;
use replab_arena::pawn::flashlight::TOGGLE;
use replab_arena::{Controls, Server};
use replab_engine::MAX_CLIENT_PACKET;
use replab_scenario::Scenario;
use serde_json::Value;
use tokio::io::AsyncWriteExt;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::support::{Player, Replab, Socket};

async fn assert_ends_the_offender_alone(words: &str, offend: impl AsyncFnOnce(&mut Socket)) {
    let server = Replab::start();
    let mut bystander = Player::join(&server, "", "Bystander").await;
    let mut offender = Player::join(&server, "", "Offender").await;
    bystander.wait_to_hold("Offender").await;

    offend(&mut offender.socket).await;
    offender.socket.assert_closed(4002, words).await;

    bystander.wait_to_lose("Offender").await;
    bystander.assert_undisturbed(&server, "", "Bystander").await;
}

#[tokio::test]
async fn a_malformed_packet_ends_its_connection() {
    assert_ends_the_offender_alone("malformed", async |socket| socket.send(&[0xff; 64]).await)
        .await;
}

#[tokio::test]
async fn an_acknowledgement_of_what_was_never_sent_ends_its_connection() {
    // A long game elsewhere gives a well-formed packet from this connection's future.
    let mut elsewhere = Server::new(&replab_scenario::arena(), 0);
    let (id, mut client) = (elsewhere.connect(), replab_script::client("Offender"));
    for tick in 0..3000 {
        elsewhere.tick();
        elsewhere.outgoing().for_each(|(_, packet)| client.receive(packet).unwrap());
        client.tick(Some(Controls::new([0.0, 0.0], tick as f32, false))).unwrap();
        elsewhere.receive(id, client.outgoing().unwrap());
    }
    let packet = client.outgoing().unwrap();
    assert_ends_the_offender_alone("never sent", async |socket| socket.send(packet).await).await;
}

#[tokio::test]
async fn an_oversized_message_ends_its_connection() {
    let offend = async |socket: &mut Socket| socket.send(&[0; MAX_CLIENT_PACKET + 1]).await;
    assert_ends_the_offender_alone("8192 bytes", offend).await;
}

#[tokio::test]
async fn fragments_may_not_add_up_to_an_oversized_message() {
    assert_ends_the_offender_alone("8192 bytes", async |socket| {
        for kind in [Data::Binary, Data::Continue, Data::Continue] {
            let fragment = Frame::message(vec![0; 4000], OpCode::Data(kind), false);
            socket.0.send(Message::Frame(fragment)).await.unwrap();
        }
    })
    .await;
}

#[tokio::test]
async fn a_huge_frame_is_refused_on_its_header_alone() {
    let header = [&[0x82, 0xff][..], &(1_u64 << 40).to_be_bytes(), &[0; 4]].concat();
    let offend = async |socket: &mut Socket| socket.0.get_mut().write_all(&header).await.unwrap();
    assert_ends_the_offender_alone("8192 bytes", offend).await;
}

#[tokio::test]
async fn text_ends_its_connection() {
    let offend = async |socket: &mut Socket| socket.0.send(Message::text("hello")).await.unwrap();
    assert_ends_the_offender_alone("binary", offend).await;
}

#[tokio::test]
async fn a_frame_that_breaks_the_websocket_protocol_ends_its_connection() {
    let unmasked = [0x82, 0x01, 0x00];
    let offend = async |socket: &mut Socket| socket.0.get_mut().write_all(&unmasked).await.unwrap();
    assert_ends_the_offender_alone("binary", offend).await;
}

#[tokio::test]
async fn a_flood_of_harmless_packets_ends_its_connection() {
    let mut client = replab_script::client("Offender");
    client.tick(None).unwrap();
    let hello = client.outgoing().unwrap();
    assert_ends_the_offender_alone("faster than", async |socket| {
        for _ in 0..5000 {
            socket.send(hello).await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_flood_of_pings_ends_its_connection() {
    assert_ends_the_offender_alone("faster than", async |socket| {
        for _ in 0..5000 {
            socket.0.feed(Message::Ping(Default::default())).await.unwrap();
        }
        socket.0.flush().await.unwrap();
    })
    .await;
}

#[tokio::test]
async fn stale_and_duplicate_packets_are_ignored() {
    let server = Replab::start();
    let mut player = Player::join(&server, "", "Echo").await;
    let mut watcher = Player::join(&server, "", "Watcher").await;
    for on in [true, false] {
        player.client.press(TOGGLE, ());
        tokio::select! {
            () = watcher.play_until(|client| client.actors()["Echo"]["bFlashlightOn"] == on) => {}
            () = player.play_until(|_| false) => {}
        }
    }

    for packet in player.sent.clone().iter().rev() {
        player.socket.send(packet).await;
    }

    // Had the old packets counted, the light would be on, and this would switch it off.
    player.assert_undisturbed(&server, "", "Echo").await;
}

fn x_of_runner(actors: &Value) -> f64 {
    actors["Runner"]["Location"][0].as_f64().unwrap()
}

/// How far an honest client gets in this many ticks, with no socket in between.
fn honest_distance(controls: Controls, ticks: u64) -> f64 {
    let mut server = Server::new(&Scenario::parse(RUNWAY).unwrap().level, 0);
    let (id, mut client) = (server.connect(), replab_script::client("Runner"));
    for _ in 0..ticks {
        client.tick(Some(controls)).unwrap();
        server.receive(id, client.outgoing().unwrap());
        server.tick();
        server.outgoing().for_each(|(_, packet)| client.receive(packet).unwrap());
    }
    x_of_runner(&server.actors()) - RUNWAY_START
}

const RUNWAY: &str = r#"actor = [{ name = "Start", class = "PlayerStart", location = [2, 32] }]"#;
const RUNWAY_START: f64 = 2.0;

#[tokio::test]
async fn sending_inputs_faster_does_not_move_a_pawn_faster() {
    let server = Replab::with_level(RUNWAY);
    let mut runner = Player::join(&server, "", "Runner").await;
    runner.controls = Controls::new([1.0, 0.0], 0.0, false);
    for _ in 0..50 {
        for _ in 0..3 {
            runner.tick().await;
        }
        // One more input, and a look at what the server has sent.
        _ = timeout(Duration::from_millis(30), runner.play_until(|_| false)).await;
    }

    let mut witness = Player::join(&server, "", "Witness").await;
    witness.wait_to_hold("Runner").await;
    let distance = x_of_runner(&witness.client.actors()) - RUNWAY_START;
    let room_ticks = server.metric("replab_tick_seconds_count").unwrap();
    // The allowance is for the honest client's own joining.
    let limit = honest_distance(runner.controls, room_ticks + 5);
    assert!(distance > 1.0 && distance <= limit, "it ran {distance} m, and {limit} m is honest");
}
