#![cfg(unix)]

use std::io::Write;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use serde_json::Value;

use crate::support::{Player, Replab, Socket, replab};

fn start_with_json() -> Replab {
    Replab::start_with(&["--port", "0", "--log-format", "JSON"])
}

fn objects(log: &str) -> Vec<Value> {
    log.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

fn saying<'a>(lines: &'a [Value], message: &str) -> Vec<&'a Value> {
    lines.iter().filter(|line| line["message"].as_str().unwrap().contains(message)).collect()
}

#[tokio::test]
async fn the_log_tells_of_rooms_and_of_why_sockets_were_closed() {
    let mut server = start_with_json();
    let mut player = Player::join(&server, "room=maths", "Player").await;
    player.socket.send(&[0xff; 64]).await;
    player.socket.closed().await;

    let lines = objects(&server.stop());
    assert_eq!(saying(&lines, "listening")[0]["address"], server.address);
    assert_eq!(saying(&lines, "room opened")[0]["room"], "MATHS");
    let closed = saying(&lines, "socket closed")[0];
    assert_eq!((&closed["room"], &closed["code"]), (&"MATHS".into(), &4002.into()));
    assert!(closed["reason"].as_str().unwrap().contains("malformed"));
    assert_eq!(saying(&lines, "stopping").len(), 1);
}

#[tokio::test]
async fn what_a_client_sent_stays_short_and_quoted() {
    let mut server = Replab::start();
    let origin = format!("x\" host=\"forged\t{}", "y".repeat(10_000));
    Socket::open_with(&server, "", &[("origin", &origin)]).await.closed().await;

    let log = server.stop();
    assert!(log.contains(r#"origin="x\" host=\"forged\tyy"#), "{log}");
    assert!(log.len() < 2000, "{log}");
}

#[tokio::test]
async fn a_flood_of_refusals_is_counted_and_hides_no_other_line() {
    let mut server = start_with_json();
    for _ in 0..300 {
        Socket::open(&server, "room=!").await.closed().await;
    }
    Player::join(&server, "room=late", "Player").await.socket.0.close(None).await.unwrap();

    let lines = objects(&server.stop());
    let written = saying(&lines, "socket closed").len() as u64;
    let counts = saying(&lines, "left out").into_iter().map(|line| line["lines"].as_u64().unwrap());
    assert!(written <= 200 && written + counts.sum::<u64>() >= 300, "{written} were written");
    assert_eq!(saying(&lines, "room opened")[0]["room"], "LATE");
}

#[tokio::test]
async fn a_log_that_nobody_reads_holds_up_neither_play_nor_stopping() {
    let (mut full, _unread) = UnixStream::pair().unwrap();
    full.set_nonblocking(true).unwrap();
    while full.write(&[0]).is_ok() {}
    full.set_nonblocking(false).unwrap();
    let mut server = Replab::start_as(replab(&["--port", "0"]).stderr(OwnedFd::from(full)));

    Player::join(&server, "", "Player").await.assert_undisturbed(&server, "", "Player").await;
    server.signal("TERM");
    assert!(server.wait().success());
}
