use crate::support::*;

#[test]
fn the_counters_replicate_to_any_distance_with_no_remote_call() {
    let game = relay("location = [60, 60], NetCullDistance = 1")
        .client("A", "location = [2, 2]")
        .call(20, SERVER, "Relay.Reset()")
        .event(25, "boom", 2)
        .play(40);
    assert_eq!(game.received("A", "Relay.ResetCount"), json!([[21, 1]]));
    assert_eq!(game.received("A", "Relay.TriggerCount"), json!([[26, 2]]));
    assert_eq!(game.entries(SERVER, Kind::Send).count(), 0);
}

#[test]
fn the_old_counters_and_the_first_call_flag_are_local_to_each_machine() {
    let game = relay("")
        .client("A", "")
        .set(20, SERVER, "Relay.OldTriggerCount", 7)
        .set(20, SERVER, "Relay.OldResetCount", 7)
        .play(40);
    assert_eq!(game.get("A", "Relay.OldTriggerCount"), 0);
    assert_eq!(game.get("A", "Relay.OldResetCount"), 0);
    assert_eq!(game.get("A", "Relay.bNotFirstCall"), true);
    assert_eq!(game.get(SERVER, "Relay.bNotFirstCall"), false);
}

#[test]
fn trigger_on_the_server_counts_forces_an_update_and_does_not_fire_the_event() {
    let game = relay("NetUpdateFrequency = 0.1")
        .actor("Gate", "Door", "Tag = 'lit'")
        .client("A", "")
        .step(20, SERVER, "event = 'boom', repeat = 2, every = 2")
        .play(40);
    assert_eq!(game.changes(SERVER, "Relay.TriggerCount"), json!([[20, 1], [22, 2]]));
    assert_eq!(game.calls("A", "Sparks.Trigger"), [21, 23]);
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), NEVER);
}

#[test]
fn trigger_on_a_client_fires_the_event_there_at_once_and_nobody_else_hears() {
    let game = relay("").client("A", "").client("B", "").step(20, "A", "event = 'boom'").play(40);
    assert_eq!(game.calls("A", "Sparks.Trigger"), [20]);
    assert_eq!(game.calls("B", "Sparks.Trigger"), NEVER);
    for machine in [SERVER, "A", "B"] {
        assert_eq!(game.get(machine, "Relay.TriggerCount"), 0);
        assert_eq!(game.get(machine, "Relay.OldTriggerCount"), 0);
    }
}

#[test]
fn reset_on_the_server_counts_clears_the_trigger_count_and_forces_an_update() {
    let game = relay("NetUpdateFrequency = 0.1")
        .client("A", "")
        .event(20, "boom", 3)
        .call(25, SERVER, "Relay.Reset()")
        .play(40);
    assert_eq!(game.changes(SERVER, "Relay.ResetCount"), json!([[25, 1]]));
    assert_eq!(game.changes(SERVER, "Relay.TriggerCount"), json!([[20, 3], [25, 0]]));
    assert_eq!(game.changes("A", "Sparks.Bursts"), json!([[21, 3], [26, 0]]));
}

#[test]
fn reset_on_a_client_does_nothing() {
    let game =
        relay("").client("A", "").event(20, "boom", 3).call(25, "A", "Relay.Reset()").play(40);
    assert_eq!(game.story("A", 25, &[Kind::Call, Kind::Set, Kind::Send]), ["Relay.Reset"]);
    assert_eq!(game.get("A", "Sparks.Bursts"), 3);
}

#[test]
fn the_event_fires_once_for_each_step_behind_and_the_old_count_rises_as_it_goes() {
    let game = relay("").client("A", "").event(20, "boom", 2).play(30);
    let one_step = [
        "Relay.OldTriggerCount",
        "Sparks.Trigger",
        "Sparks.Bursts",
        "Smoke.Trigger",
        "Smoke.bActive",
    ];
    let start = ["Relay.PostNetReceive", "Relay.UpdateTriggerCount"];
    assert_eq!(
        game.story("A", 21, &[Kind::Call, Kind::Set]),
        [&start[..], &one_step, &one_step].concat()
    );
}

#[test]
fn an_empty_event_resets_nothing() {
    let game = plan()
        .actor("Relay", "NetworkTrigger", "")
        .actor("Untagged", "Emitter", "")
        .client("A", "")
        .call(20, SERVER, "Relay.Reset()")
        .play(30);
    assert!(game.calls("A", "Relay.DoClientReset").contains(&21));
    assert_eq!(game.calls("A", "Untagged.Reset"), NEVER);
}

#[test]
fn at_level_load_every_machine_resets_the_targets_and_then_catches_up_before_any_data() {
    let game = relay("TriggerCount = 1, ResetCount = 4").client("A", "").play(20);
    for machine in [SERVER, "A"] {
        let loaded = game.calls(machine, "Relay.PostNetBeginPlay");
        assert_eq!(loaded.len(), 1);
        let mut calls = game.calls_at(machine, loaded[0]);
        calls.retain(|call| call.starts_with("Relay"));
        assert_eq!(
            calls[..3],
            ["Relay.PostNetBeginPlay", "Relay.DoClientReset", "Relay.UpdateTriggerCount"]
        );
        assert_eq!(game.get(machine, "Relay.OldResetCount"), 4);
    }
    assert_eq!(game.get("A", "Sparks.Bursts"), 1);
}

#[test]
fn a_late_joiner_runs_one_reset_and_then_every_trigger_since_the_last_reset() {
    let game = relay("")
        .client("Late", "join = 40")
        .event(10, "boom", 5)
        .step(15, SERVER, "call = 'Relay.Reset', repeat = 3")
        .event(20, "boom", 3)
        .play(60);
    let calls = game.entries("Late", Kind::Call).filter(|e| e.actor.as_deref() == Some("Smoke"));
    let calls: Vec<_> = calls.map(|e| &*e.name).filter(|name| !name.starts_with("Post")).collect();
    assert_eq!(calls, ["Reset", "Trigger", "Trigger", "Trigger"]);
    assert_eq!(game.get("Late", "Relay.OldResetCount"), 3);
    assert_eq!(game.get("Late", "Smoke.bActive"), true);
}

#[test]
fn a_reset_is_applied_before_the_triggers_that_followed_it_and_hides_those_that_it_overtook() {
    let game = relay("")
        .client("A", "")
        .event(20, "boom", 1)
        .event(30, "boom", 5)
        .call(30, SERVER, "Relay.Reset()")
        .event(30, "boom", 1)
        .play(40);
    assert_eq!(
        game.calls_at("A", 31),
        [
            "Relay.PostNetReceive",
            "Relay.DoClientReset",
            "Sparks.Reset",
            "Smoke.Reset",
            "Relay.UpdateTriggerCount",
            "Sparks.Trigger",
            "Smoke.Trigger"
        ]
    );
}

#[test]
fn everybody_ends_at_the_same_point_on_any_link() {
    for seed in 0..20 {
        let game = relay("")
            .with(&format!("seed = {seed}"))
            .client("A", TERRIBLE)
            .client("Late", &format!("join = {}, {TERRIBLE}", seed * 5))
            .step(3, SERVER, "call = 'Relay.Reset', repeat = 10, every = 9")
            .step(0, SERVER, "event = 'boom', repeat = 49, every = 2")
            .play(200);
        for client in ["A", "Late"] {
            let actors = game.actors(client);
            assert_eq!(actors["Sparks"]["Bursts"], 7, "seed {seed}");
            assert_eq!(actors["Smoke"]["bActive"], true, "seed {seed}");
        }
    }
}

#[test]
fn the_counters_go_past_a_byte_and_past_sixteen_bits() {
    let game = relay("")
        .client("A", "")
        .set(16, SERVER, "Relay.ResetCount", 65_535)
        .event(20, "boom", 300)
        .call(30, SERVER, "Relay.Reset()")
        .play(40);
    assert_eq!(game.changes("A", "Sparks.Bursts"), json!([[21, 300], [31, 0]]));
    assert_eq!(game.get("A", "Relay.ResetCount"), 65_536);
}

fn most_triggers_in_a_tick(game: &Game) -> usize {
    let mut ticks = [game.calls("A", "Sparks.Trigger"), game.calls("A", "Smoke.Trigger")].concat();
    ticks.sort();
    ticks.chunk_by(|a, b| a == b).map(<[u32]>::len).max().unwrap()
}

#[test]
fn catching_up_makes_at_most_a_thousand_calls_a_tick_and_goes_on_in_the_next() {
    let game = relay("").client("A", "").set(20, SERVER, "Relay.TriggerCount", 1200).play(30);
    assert_eq!(most_triggers_in_a_tick(&game), 1000);
    assert_eq!(game.changes("A", "Sparks.Bursts"), json!([[21, 500], [22, 1000], [23, 1200]]));
}

#[test]
fn a_reset_ends_catching_up_on_a_huge_count() {
    let game = relay("")
        .client("A", "")
        .set(20, SERVER, "Relay.TriggerCount", 4_000_000_000_u32)
        .call(23, SERVER, "Relay.Reset()")
        .event(23, "boom", 2)
        .play(30);
    assert_eq!(game.get("A", "Sparks.Bursts"), 2);
}

#[test]
fn updates_that_arrive_in_one_tick_share_its_thousand_calls() {
    let game = relay("")
        .client("A", "")
        .step(20, "A", "link = { delay_ms = 60 }")
        .set(20, SERVER, "Relay.TriggerCount", 400)
        .step(21, "A", PERFECT)
        .set(21, SERVER, "Relay.TriggerCount", 800)
        .play(30);
    assert_eq!(game.received("A", "Relay.TriggerCount"), json!([[22, 400], [22, 800]]));
    assert_eq!(most_triggers_in_a_tick(&game), 1000);
    assert_eq!(game.get("A", "Sparks.Bursts"), 800);
}
