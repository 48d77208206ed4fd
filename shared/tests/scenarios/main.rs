//! The scenario format of `docs/scenarios.md`.

mod absences;
mod errors;
mod hosts;
mod limits;
mod memory;
mod reports;
mod running;
mod spelling;

use replab_lab::Report;
use replab_scenario::Scenario;
use serde_json::Value;

/// What `replab run --json` prints.
fn run(text: &str) -> Value {
    let scenario = Scenario::parse(text).unwrap_or_else(|error| panic!("{error}"));
    Report::of(&scenario, true).unwrap().to_json()
}

#[track_caller]
fn assert_passes(text: &str) {
    let report = run(text);
    assert!(report["passed"] == true, "{:#}", report["expectations"]);
}

#[track_caller]
fn assert_refused(text: &str, line: usize, cause: &str) {
    let start: String = text.chars().take(400).collect();
    let Err(error) = Scenario::parse(text) else { panic!("accepted: {start}") };
    assert!(error.line() == line && error.message().contains(cause), "{error}\nfor: {start}");
}

const LATECOMER: &str = r#"version = 1
title = "A latecomer catches up"
ticks = 150

actor = [
  { name = "Relay",  class = "NetworkTrigger", Tag = "boom", Event = "sparks" },
  { name = "Sparks", class = "Emitter", Tag = "sparks", Effect = "sparks", location = [12, 8] },
]
client = [
  { name = "A", location = [8, 8], link = { delay_ms = 100, loss = 0.2 } },
  { name = "B", location = [16, 8], join = 60 },
]
step = [
  { tick = 10, on = "server", event = "boom", repeat = 3, every = 5 },
  { tick = 70, on = "A", call = "A.SwitchWeapon", args = [1] },
]
expect = [
  { on = "B", get = "Sparks.Bursts", is = 3 },
  { on = "B", get = "A.Weapon.Class", is = "Hammer" },
  { on = "server", exists = "Sparks", is = false },
]
"#;
