use std::net::TcpListener;

use replab_scenario::MAX_SCENARIO_BYTES;

use crate::support::{Player, Replab, replab, run, scenario_file};

#[test]
fn help_names_the_commands_and_options() {
    let (status, help, _) = run(&["--help"]);
    assert_eq!(status, 0);
    for word in ["serve", "export", "bots", "--host", "--port", "--level"] {
        assert!(help.contains(word), "{word} is not in: {help}");
    }
}

#[test]
fn every_option_of_serve_has_a_variable_of_its_name() {
    let (_, help, _) = run(&["serve", "--help"]);
    let options = help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split(' ').next());
    let variables =
        options.map(|name| format!("REPLAB_{}=", name.to_uppercase().replace('-', "_")));
    assert!(variables.inspect(|name| assert!(help.contains(name), "no {name}")).count() >= 5);
}

#[tokio::test]
async fn a_variable_sets_an_option_and_a_flag_outranks_it() {
    let level = scenario_file(r#"actor = [{ name = "Gate", class = "Door" }]"#);
    let mut command = replab(&["--host", "127.0.0.1"]);
    command.env("REPLAB_LEVEL", level.path()).env("REPLAB_PORT", "0").env("REPLAB_HOST", "::1");
    let server = Replab::start_as(&mut command);
    assert!(server.address.starts_with("127.0.0.1:") && !server.address.ends_with(":8080"));
    Player::join(&server, "", "Player").await.wait_to_hold("Gate").await;

    let mut other_command = replab(&["run", level.path().to_str().unwrap()]);
    assert!(other_command.env("REPLAB_PORT", "0").output().unwrap().status.success());
}

#[test]
fn a_port_in_use_gets_a_plain_message() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let (status, _, errors) = run(&["--port", &port]);
    assert_eq!(status, 1);
    let advice = "Stop what is using it, or choose another with --port.";
    assert_eq!(errors, format!("replab: port {port} is in use. {advice}\n"));
}

#[cfg(unix)]
#[tokio::test]
async fn a_stopping_server_tells_its_players_why() {
    for signal in ["INT", "TERM"] {
        let mut server = Replab::start();
        let mut player = Player::join(&server, "", "Player").await;
        let _never_answers = Player::join(&server, "room=OTHER", "Frozen").await;
        server.signal(signal);
        player.socket.assert_closed(1001, "shutting down").await;
        assert!(server.finish().0.success());
    }
}

#[tokio::test]
async fn a_joiner_gets_the_level_from_the_server() {
    let server = Replab::with_level(r#"actor = [{ name = "Gate", class = "Door", bOpen = true }]"#);
    let mut player = Player::join(&server, "", "Player").await;
    player.wait_to_hold("Gate").await;
    assert_eq!(player.client.actors()["Gate"]["bOpen"], true);
}

/// Gives what follows the file's name.
fn refusal_of_level(path: &str) -> String {
    let (status, _, errors) = run(&["--port", "0", "--level", path]);
    assert_eq!(status, 2, "{errors}");
    errors.strip_prefix(path).unwrap_or_else(|| panic!("no file is named: {errors}")).to_owned()
}

#[test]
fn a_bad_level_is_refused_with_its_file_line_and_cause() {
    let too_large = vec![b'\n'; MAX_SCENARIO_BYTES + 1];
    for (contents, start, words) in [
        (&b"version = 1\n\nactor = [{ name = 'A', class = 'Dor' }]"[..], ":3: ", "Dor"),
        (b"version = 1\ntitle = 'caf\xe9'", ":2: ", "UTF-8"),
        (&too_large, ": ", "at most"),
    ] {
        let file = scenario_file(contents);
        let refusal = refusal_of_level(file.path().to_str().unwrap());
        assert!(refusal.starts_with(start) && refusal.contains(words), "{refusal}");
    }
}

#[test]
fn a_level_that_cannot_be_read_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("missing.toml")] {
        assert!(refusal_of_level(path.to_str().unwrap()).starts_with(": cannot read it: "));
    }
}
