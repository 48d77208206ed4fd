//! These wait out the server's real limits, so each covers several cases at once.

use std::time::Duration;

use futures_util::SinkExt;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::support::{PATIENCE, Player, Replab, Socket, eventually};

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
    eventually("no rooms", || server.metric("replab_rooms") == Some(0)).await;
}

#[cfg(unix)]
#[tokio::test]
async fn one_who_stops_reading_is_dropped_and_a_hidden_tab_is_not() {
    let mut server = Replab::start();
    let mut hidden = Player::join(&server, "", "Hidden").await;
    let mut deaf = Player::join(&server, "", "Deaf").await;
    let mut bystander = Player::join(&server, "", "Bystander").await;
    bystander.wait_to_hold("Deaf").await;

    let send_without_reading = async {
        loop {
            // It may be cut off before the bystander hears of that.
            _ = deaf.socket.0.send(Message::binary(deaf.sent[0].clone())).await;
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
    bystander.assert_undisturbed(&server, "", "Bystander").await;
    assert!(server.stop().contains(r#"code=4003 reason="No ping was answered"#));
}
