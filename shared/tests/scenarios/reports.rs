//! The JSON that scripts outside the project depend on.

use serde_json::{Value, json};

use crate::{LATECOMER, run};

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn a_report_has_its_verdict_expectations_machines_traffic_and_trace() {
    let report = run(LATECOMER);
    assert_eq!(
        keys(&report),
        ["version", "passed", "ticks", "expectations", "machines", "traffic", "trace"]
    );
    assert_eq!(
        report["expectations"][0],
        json!({ "on": "B", "get": "Sparks.Bursts", "is": 3, "found": 3, "passed": true })
    );
    assert_eq!(keys(&report["machines"]), ["server", "A", "B"]);
    let relay = &report["machines"]["server"]["Relay"];
    assert_eq!(
        json!(["Class", "Role", "TriggerCount", "Owner", "Location"].map(|key| &relay[key])),
        json!(["NetworkTrigger", "ROLE_Authority", 3, null, [32, 32]])
    );
    assert_eq!(keys(&report["traffic"]["A"]), ["down", "up"]);
}

#[test]
fn traffic_counts_lost_packets_and_machines_leaves_out_who_is_not_connected() {
    let report = run("client = [{ name = 'A', link = { loss = 1 } }, { name = 'B', join = 999 }]");
    assert!(report["traffic"]["A"]["up"].as_u64().unwrap() >= 300);
    assert!(report["machines"].get("B").is_none());
}

#[test]
fn the_trace_is_in_order_and_each_kind_has_its_fields() {
    let report = run("client = [{ name = 'A' }]
        step = [
          { tick = 10, on = 'A', call = 'A.Toggle' },
          { tick = 15, on = 'A', event = 'unheard' },
          { tick = 20, on = 'A', leave = true },
        ]");
    let trace = report["trace"].as_array().unwrap();
    assert!(trace.is_sorted_by_key(|entry| entry["tick"].as_u64()));
    for (kind, fields) in [
        ("call", &["actor", "name", "args"][..]),
        ("send", &["actor", "name", "args"]),
        ("skip", &["name", "why"]),
        ("set", &["actor", "name", "value"]),
        ("receive", &["actor", "name", "value"]),
        ("spawn", &["actor"]),
        ("destroy", &["actor"]),
        ("join", &["client"]),
        ("leave", &["client", "why"]),
    ] {
        let entry = trace.iter().find(|entry| entry["kind"] == kind).unwrap();
        assert!(fields.iter().all(|field| entry.get(field).is_some()), "{entry}");
    }
}

#[test]
fn replayed_calls_are_marked_and_not_counted() {
    let report = run("client = [{ name = 'A', link = { delay_ms = 100 } }]
        step = [
          { tick = 20, on = 'A', call = 'A.NextWeapon' },
          { tick = 20, on = 'server', set = 'A.Location', to = [5, 5] },
        ]
        expect = [{ on = 'A', calls = 'A.NextWeapon', is = 1 }]");
    let trace = report["trace"].as_array().unwrap().iter();
    let calls =
        trace.filter(|e| e["on"] == "A" && e["kind"] == "call" && e["name"] == "NextWeapon");
    assert_eq!(json!(calls.map(|call| &call["replay"]).collect::<Vec<_>>()), json!([null, true]));
    assert_eq!(report["passed"], true);
}
