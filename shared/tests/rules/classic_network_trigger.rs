//! With `bClassic`, the faults of UT2004's actor are part of the rules.

use crate::support::*;

fn classic() -> Plan {
    relay("bClassic = true").client("A", "")
}

#[test]
fn the_256th_trigger_is_lost() {
    let game = classic().event(20, "boom", 255).event(25, "boom", 1).event(30, "boom", 1).play(40);
    assert_eq!(game.changes(SERVER, "Relay.TriggerCount"), json!([[20, 255], [25, 0], [30, 1]]));
    assert_eq!(game.changes("A", "Sparks.Bursts"), json!([[21, 255], [31, 256]]));
}

#[test]
fn the_whole_batch_that_crosses_255_is_lost() {
    let game = classic().event(20, "boom", 250).event(25, "boom", 10).play(40);
    assert_eq!(game.get("A", "Sparks.Bursts"), 250);
    assert_eq!(game.get("A", "Relay.OldTriggerCount"), 4);
}

#[test]
fn the_256th_reset_is_lost() {
    let game = classic()
        .step(20, SERVER, "call = 'Relay.Reset', repeat = 255, every = 0")
        .event(25, "boom", 1)
        .step(30, SERVER, "call = 'Relay.Reset', repeat = 2, every = 5")
        .play(40);
    assert_eq!(game.changes("A", "Relay.OldResetCount"), json!([[21, 255], [31, 0], [36, 1]]));
    assert_eq!(game.changes("A", "Sparks.Bursts"), json!([[26, 1], [36, 0]]));
}

#[test]
fn a_joiner_replays_the_count_modulo_256() {
    let game = classic().client("Late", "join = 30").event(20, "boom", 300).play(50);
    assert_eq!(game.get("Late", "Sparks.Bursts"), 44);
}

#[test]
fn a_reset_and_a_trigger_in_one_update_leave_clients_reset_while_a_joiner_shows_the_trigger() {
    let game = classic()
        .client("Late", "join = 30")
        .call(20, SERVER, "Relay.Reset()")
        .event(20, "boom", 1)
        .play(50);
    let mut calls = game.calls_at("A", 21);
    calls.retain(|call| call.starts_with("Smoke"));
    assert_eq!(calls, ["Smoke.Trigger", "Smoke.Reset"]);
    assert_eq!(game.get("A", "Relay.OldTriggerCount"), 1, "the reset leaves it alone");
    assert_eq!(game.get("A", "Smoke.bActive"), false);
    assert_eq!(game.get("Late", "Smoke.bActive"), true);
}

#[test]
fn a_batch_to_many_targets_is_replayed_whole() {
    let targets = (0..8)
        .fold(classic(), |plan, n| plan.actor(&format!("Extra{n}"), "Emitter", "Tag = 'lit'"));
    assert_eq!(targets.event(20, "boom", 200).play(40).get("A", "Sparks.Bursts"), 200);
}
