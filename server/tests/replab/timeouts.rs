//! These wait out the server's real limits, so each covers several cases at once.

use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

use crate::support::{PATIENCE, Player, Replab, Socket};

#[tokio::test]
async fn a_handshake_left_unfinished_is_ended() {
    let server = Replab::start();
    let mute = TcpStream::connect(&server.address).await.unwrap();
    let mut halfway = TcpStream::connect(&server.address).await.unwrap();
    halfway.write_all(b"GET /ws HTTP/1.1\r\nHost: replab\r\n").await.unwrap();

    // This one answers pings as it waits, but never says hello.
    Socket::open(&server, "").await.assert_closed(4003, "No packet came").await;
    for mut stream in [mute, halfway] {
        let ended = timeout(PATIENCE, stream.read_to_end(&mut Vec::new())).await;
        assert!(ended.is_ok(), "the connection stayed open");
    }
    assert_eq!(server.metric("replab_rooms"), Some(0));
}

#[tokio::test]
async fn one_who_stops_reading_is_dropped_and_a_hidden_tab_is_not() {
    let server = Replab::start();
    let mut hidden = Player::join(&server, "", "Hidden").await;
    let mut deaf = Player::join(&server, "", "Deaf").await;
    let mut bystander = Player::join(&server, "", "Bystander").await;
    bystander.wait_to_hold("Deaf").await;

    let send_without_reading = async {
        loop {
            deaf.tick().await;
            sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::select! {
        () = bystander.wait_to_lose("Deaf") => {}
        () = send_without_reading => {}
        // Reading answers pings, as a browser does for a tab whose timers sleep.
        closed = hidden.socket.closed() => panic!("the hidden tab was closed: {closed:?}"),
    }

    assert!(bystander.holds("Hidden"));
    deaf.socket.assert_closed(4003, "No ping was answered").await;
    bystander.assert_undisturbed(&server, "", "Bystander").await;
}
