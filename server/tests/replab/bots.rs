use replab_arena::Client;
use serde_json::Value;

use crate::support::{Player, Process, Replab, replab, run};

#[test]
fn bots_play_and_report_in_json() {
    let server = Replab::start();
    let (status, output, errors) =
        run(&["bots", "--url", &server.url(), "--count", "5", "--seconds", "3", "--json"]);
    assert_eq!(status, 0, "{errors}");

    let report: Value = serde_json::from_str(&output).unwrap();
    assert_eq!((&report["connected"], &report["dropped"]), (&5.into(), &0.into()));
    assert!(report["gap_p99_ms"].as_u64().unwrap() > 0);
    // The server's own count agrees, give or take the time spent connecting and leaving.
    let sent = server.metric("replab_sent_bytes_total").unwrap() / (5 * 3);
    let received = report["bytes_per_client_second"].as_u64().unwrap();
    assert!((sent / 2..sent * 2).contains(&received), "sent {sent}, received {received}");
}

#[tokio::test]
async fn bots_walk_in_their_room_and_count_as_dropped_when_the_server_dies() {
    let mut server = Replab::start();
    let mut player = Player::join(&server, "room=LAB", "Player").await;
    let url = server.url() + "?room=lab";
    let bots = replab(&["bots", "--url", &url, "--count", "2", "--seconds", "90"]).spawn().unwrap();

    for bot in ["Bot 1", "Bot 2"] {
        player.wait_to_hold(bot).await;
        let location = |client: &Client| client.actors()[bot]["Location"].clone();
        let start = location(&player.client);
        player.play_until(|client| location(client) != start).await;
    }
    server.kill();

    let output = bots.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.starts_with(b"Connected: 2\nDropped: 2\n"));
}

#[cfg(unix)]
#[test]
fn bots_spread_over_rooms_and_come_and_go_without_counting_as_dropped() {
    let mut server = Replab::start();
    let options = "bots --room lab --count 2 --rooms 2 --stay 1 --seconds 8 --json --url";
    let (status, output, errors) =
        run(&options.split(' ').chain([&*server.url()]).collect::<Vec<_>>());
    assert_eq!(status, 0, "{errors}");

    let report: Value = serde_json::from_str(&output).unwrap();
    assert!(report["connected"].as_u64().unwrap() > 2 && report["dropped"] == 0, "{report}");
    let log = server.stop();
    assert!(log.contains("LAB-1") && log.contains("LAB-2") && !log.contains("LAB-3"), "{log}");
}

#[tokio::test]
async fn light_bots_walk_fire_and_keep_reading_a_busy_room() {
    let server = Replab::start();
    let mut player = Player::join(&server, "", "Player").await;
    let options = ["bots", "--url", &server.url(), "--light", "--count", "12", "--seconds", "900"];
    let _bots = Process::start(&mut replab(&options));

    player.wait_to_hold("Bot 1").await;
    let start = player.client.actors()["Bot 1"]["Location"].clone();
    player.play_until(|client| client.actors()["Bot 1"]["Location"] != start).await;
    let is_hurt = |actor: &Value| actor["Health"].as_i64().is_some_and(|health| health < 100);
    player.play_until(|client| client.actors().as_object().unwrap().values().any(is_hurt)).await;
    assert_eq!(server.metric("replab_players"), Some(13));
}

#[test]
fn bots_say_why_they_could_not_connect() {
    let server = Replab::start();
    let url = server.url() + "wrong/";
    let (status, output, errors) = run(&["bots", "--url", &url, "--json"]);
    assert_eq!(status, 1);
    assert_eq!(serde_json::from_str::<Value>(&output).unwrap()["connected"], 0);
    assert!(errors.contains("8 of 8 bots failed: cannot connect") && errors.contains("404"));
}

#[test]
fn bad_options_are_refused_by_name() {
    let server = Replab::start();
    let url = server.url();
    for (arguments, words) in [
        (&["--url", &server.address][..], "starting with http://"),
        (&["--url", &url.replace("http", "https")], "no TLS"),
        (&["--url", &url, "--room", "a b"], "1 to 24 of"),
        (&["--url", &url, "--count", "0"], "--count"),
        (&["--url", &url, "--seconds", "0"], "--seconds"),
    ] {
        let (status, _, errors) = run(&[&["bots"], arguments].concat());
        assert!(status == 2 && errors.contains(words), "{errors}");
    }
}
