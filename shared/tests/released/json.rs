//! The keys of `replab run --json` in 0.1.0. A later release may add more.

use serde_json::{Value, json};

use crate::{parse, read, run};

/// It makes each kind of check and of trace entry.
const GAME: &str = r#"
ticks = 60
script = '''
class Talker extends Pawn;
reliable server function ServerSay(int Number) { log("Number" @ Number); }
'''
actor = [{ name = "Gate", class = "Door", location = [3, 4] }]
client = [{ name = "A", pawn = "Talker", link = { delay_ms = 100 } }, { name = "B" }]
step = [
  { tick = 20, on = "A", call = "A.ServerSay", args = [7] },
  { tick = 20, on = "B", call = "Gate.ServerOpen" },
  { tick = 25, on = "server", set = "Gate.bOpen", to = true },
  { tick = 30, on = "A", call = "A.NextWeapon" },
  { tick = 30, on = "server", set = "A.Location", to = [5, 5] },
  { tick = 40, on = "B", leave = true },
]
expect = [
  { on = "A", get = "Gate.bOpen", is = true },
  { on = "server", calls = "A.ServerSay", above = 0 },
  { on = "A", tick = 5, exists = "Nobody", is = false },
  { on = "A", tick = 50, until = 55, moves = "A", below = 1 },
  { on = "A", get = "Nobody.Health", is = 100 },
]
"#;

/// True if `found` has each key of `wanted`, with that value.
fn has(found: &Value, wanted: &Value) -> bool {
    wanted.as_object().unwrap().iter().all(|(key, value)| found.get(key) == Some(value))
}

#[track_caller]
fn assert_has(found: &Value, wanted: Value) {
    assert!(has(found, &wanted), "{wanted} is not part of {found}");
}

#[test]
fn a_report_has_its_verdict_machines_and_traffic() {
    let report = run(&parse(GAME));
    assert_has(&report, json!({ "version": 1, "passed": false, "ticks": 60 }));
    let machines = &report["machines"];
    assert_has(
        &machines["server"]["Gate"],
        json!({ "Class": "Door", "Location": [3, 4], "Owner": null, "bOpen": true }),
    );
    let weapon = machines["A"]["A"]["Weapon"].as_str().unwrap();
    assert_has(&machines["A"][weapon], json!({ "Class": "Hammer", "Owner": "A" }));
    assert_has(&machines["A"]["A"]["Emote"], json!({ "Pawn": null, "Count": 0 }));
    assert!(report["traffic"]["B"]["down"].is_u64() && report["traffic"]["B"]["up"].is_u64());
}

#[test]
fn each_check_is_as_it_was_written_with_what_was_found() {
    let checks = &run(&parse(GAME))["expectations"];
    let wanted = [
        json!({ "on": "A", "get": "Gate.bOpen", "is": true, "found": true, "passed": true }),
        json!({ "on": "server", "calls": "A.ServerSay", "above": 0, "found": 1, "passed": true }),
        json!({ "tick": 5, "exists": "Nobody", "found": false, "passed": true }),
        json!({ "tick": 50, "until": 55, "moves": "A", "below": 1, "found": 0, "found_at": 55 }),
        json!({ "get": "Nobody.Health", "found": null, "passed": false }),
    ];
    wanted.into_iter().enumerate().for_each(|(index, wanted)| assert_has(&checks[index], wanted));
    assert!(checks[4]["why"].is_string());
}

#[test]
fn each_claim_of_a_lesson_has_its_verdict() {
    let lesson = read("manual/lessons-1.toml").replace("answer = 2", "answer = 1");
    let claim = &run(&parse(&lesson))["lesson"][0];
    assert!(claim["claim"].is_string() && claim["passed"] == false && claim["why"].is_string());
}

#[test]
fn each_kind_of_trace_entry_has_its_keys() {
    let report = run(&parse(GAME));
    let find = |wanted: Value| {
        let mut trace = report["trace"].as_array().unwrap().iter();
        trace.find(|entry| has(entry, &wanted)).unwrap_or_else(|| panic!("no entry has {wanted}"))
    };
    find(json!({ "kind": "send", "tick": 20, "actor": "A", "name": "ServerSay", "args": [7] }));
    find(json!({ "kind": "call", "on": "server", "actor": "A", "name": "ServerSay", "args": [7] }));
    find(json!({ "kind": "call", "on": "A", "name": "NextWeapon", "replay": true }));
    find(json!({ "kind": "log", "on": "server", "actor": "A", "text": "Number 7" }));
    find(json!({ "kind": "set", "on": "server", "actor": "Gate", "name": "bOpen", "value": true }));
    find(json!({ "kind": "receive", "on": "A", "actor": "Gate", "name": "bOpen", "value": true }));
    find(json!({ "kind": "spawn", "on": "server", "actor": "A", "class": "Talker" }));
    find(json!({ "kind": "destroy", "on": "A", "actor": "B", "class": "Pawn" }));
    find(json!({ "kind": "join", "on": "server", "client": "B" }));
    let leave = find(json!({ "kind": "leave", "on": "server", "client": "B" }));
    let skip = find(json!({ "kind": "skip", "on": "B", "actor": "Gate", "name": "ServerOpen" }));
    assert!(leave["why"].is_string() && skip["why"].is_string());
}
