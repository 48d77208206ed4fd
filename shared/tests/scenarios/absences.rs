//! Checks on an actor or a client that is no longer there, or not yet.

use serde_json::{Value, json};

use crate::{assert_passes, run};

const DESTROYED: &str = "ticks = 60
script = '''
class T extends Actor;
reliable multicast function Bang() {}
function Quiet() {}
function Trigger(Actor O, Pawn P) { Bang(); Destroy(); }
'''
actor = [{ name = 'X', class = 'T', Tag = 'go' }]
client = [{ name = 'A' }, { name = 'Late', join = 40 }]
step = [
  { tick = 10, on = 'server', spawn = { name = 'Shell', class = 'T', Tag = 'go' } },
  { tick = 20, on = 'server', event = 'go' },
]
";

#[test]
fn calls_are_counted_on_an_actor_that_has_been_destroyed() {
    assert_passes(&format!(
        "{DESTROYED}expect = [
          {{ on = 'A', exists = 'X', is = false }},
          {{ on = 'A', calls = 'X.Bang', is = 1 }},
          {{ on = 'server', calls = 'x.BANG', is = 1 }},
          {{ on = 'A', calls = 'SHELL.bang', is = 1 }},
          {{ on = 'A', calls = 'X.Quiet', is = 0 }},
          {{ on = 'Late', calls = 'X.Bang', is = 0 }},
        ]"
    ));
}

#[test]
fn a_machine_that_never_held_an_actor_has_no_count_of_its_calls() {
    let report =
        run(&format!("{DESTROYED}expect = [{{ on = 'Late', calls = 'Shell.Bang', is = 0 }}]"));
    assert_eq!(report["expectations"][0]["why"], "This machine holds no actor called Shell.");
    assert_eq!(report["passed"], false);
}

/// Every kind of check fails on A, and says why. So does a check of A's pawn on the server.
#[track_caller]
fn assert_explains(client: &str, steps: &str, cause: &str) {
    let report = run(&format!(
        "ticks = 30
        script = 'class T extends Actor; reliable multicast function Bang() {{}}'
        actor = [{{ name = 'Gate', class = 'Door', owner = 'A' }}, {{ name = 'X', class = 'T' }}]
        client = [{{ name = 'A', {client} }}]
        step = [{steps}]
        expect = [
          {{ on = 'A', get = 'Gate.bOpen', is = false }},
          {{ on = 'A', calls = 'Gate.ServerOpen', is = 0 }},
          {{ on = 'A', moves = 'Gate', is = 0 }},
          {{ on = 'A', exists = 'Gate', is = true }},
          {{ on = 'server', get = 'A.Health', is = 100 }},
          {{ on = 'A', exists = 'Gate', is = false }},
        ]"
    ));
    let checks = report["expectations"].as_array().unwrap();
    for check in &checks[..5] {
        let why = check["why"].as_str().unwrap_or_default();
        assert!(check["passed"] == false && why.ends_with(cause), "{check}");
    }
    assert_eq!(checks[3]["found"], false);
    assert_eq!((&checks[5]["passed"], &checks[5]["why"]), (&json!(true), &Value::Null));
}

#[test]
fn a_check_says_that_the_client_left() {
    let leave = "{ tick = 12, on = 'A', leave = true, repeat = 2 }";
    assert_explains("", leave, "A left at tick 12, by a step.");
}

#[test]
fn a_check_says_that_the_client_has_not_joined() {
    assert_explains("join = 30", "", "A does not join until tick 30.");
}

#[test]
fn a_check_says_that_the_client_is_still_loading() {
    let cause = "A started to join at tick 3, and is still loading the level.";
    assert_explains("join = 3, link = { loss = 1 }", "", cause);
}

#[test]
fn a_check_says_why_the_server_ended_the_connection() {
    let flood = "{ tick = 12, on = 'server', call = 'X.Bang', repeat = 2000, every = 0 }";
    let cause = "The server disconnected A at tick 13. The backlog of reliable calls grew past its \
                 limit.";
    assert_explains("", flood, cause);
}

#[test]
fn a_check_says_why_the_clients_own_end_failed() {
    let flood = "{ tick = 12, on = 'A', call = 'Gate.ServerOpen', repeat = 2000, every = 0 }";
    let cause = "A's own end of the connection failed at tick 12. The backlog of reliable calls \
                 grew past its limit.";
    assert_explains("", flood, cause);
}
