//! The rules that differ between engines, and the steps that switch them.

use crate::support::*;

/// Whether a plain function runs on each client's copy of a door, at tick 60. B joins late.
fn runs_on_a_and_b(plan: Plan) -> [bool; 2] {
    let game = plan
        .actor("Gate", "Door", "")
        .client("A", "")
        .client("B", "join = 40")
        .call(60, "A", "Gate.Trigger()")
        .call(60, "B", "Gate.Trigger()")
        .play(70);
    ["A", "B"].map(|client| game.get(client, "Gate.bOpen") == true)
}

const UE5: &str = "rules = { engine = 'ue5' }";

#[test]
fn every_client_follows_the_levels_engine() {
    assert_eq!(runs_on_a_and_b(plan()), [false, false]);
    assert_eq!(runs_on_a_and_b(plan().with(UE5)), [true, true]);
}

#[test]
fn a_step_on_the_server_switches_the_engine_for_latecomers_too() {
    assert_eq!(runs_on_a_and_b(plan().step(20, SERVER, UE5)), [true, true]);
    let back = "rules = { engine = 'ue3' }";
    assert_eq!(runs_on_a_and_b(plan().with(UE5).step(20, SERVER, back)), [false, false]);
}

#[test]
fn a_step_on_a_client_switches_its_engine_alone_even_before_it_joins() {
    assert_eq!(runs_on_a_and_b(plan().step(20, "A", UE5)), [true, false]);
    assert_eq!(runs_on_a_and_b(plan().step(20, "B", UE5)), [false, true]);
}
