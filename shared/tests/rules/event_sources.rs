use crate::support::*;

/// A plate 3 m ahead of A, which opens `Gate`.
fn plate(settings: &str) -> Plan {
    armed(&[])
        .actor("Plate", "Trigger", &format!("Event = 'open', location = [13, 10], {settings}"))
        .actor("Gate", "Door", "Tag = 'open'")
}

/// A steps on to the plate at ticks 30, 50 and 70 of the server.
fn three_visits(plan: Plan) -> Game {
    let visit = |plan: Plan, tick| {
        plan.walk("A", tick..tick + 10, [1, 0]).walk("A", tick + 10..tick + 20, [-1, 0])
    };
    [20, 40, 60].into_iter().fold(plan, visit).play(90)
}

fn script(actions: &str) -> Plan {
    let settings = format!("Tag = 'unrelated', Actions = [{actions}]");
    plan().actor("Script", "ScriptedTrigger", &settings).actor("Gate", "Door", "Tag = 'open'")
}

#[test]
fn a_trigger_fires_when_a_pawn_enters_it_and_not_while_it_stays() {
    assert_eq!(three_visits(plate("")).calls(SERVER, "Gate.Trigger"), [30, 50, 70]);
    let staying = plate("").walk("A", 20..35, [1, 0]).play(90);
    assert_eq!(staying.calls(SERVER, "Gate.Trigger"), [30]);
}

#[test]
fn a_shootable_trigger_fires_when_it_is_shot_instead() {
    let shot = |settings| plate(settings).fire("A", 20..=20).play(30).calls(SERVER, "Gate.Trigger");
    assert_eq!(shot("bShootable = true"), [21]);
    assert_eq!(shot(""), NEVER);
    assert_eq!(three_visits(plate("bShootable = true")).calls(SERVER, "Gate.Trigger"), NEVER);
}

#[test]
fn a_trigger_is_deaf_during_its_retrigger_delay() {
    assert_eq!(three_visits(plate("ReTriggerDelay = 1")).calls(SERVER, "Gate.Trigger"), [30, 70]);
}

#[test]
fn a_once_only_trigger_fires_once_until_it_is_reset() {
    let game = three_visits(plate("bTriggerOnceOnly = true").call(60, SERVER, "Plate.Reset()"));
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), [30, 70]);
}

#[test]
fn a_counter_fires_once_at_its_count_and_is_then_deaf_until_reset() {
    let game = plan()
        .actor("Three", "Counter", "Tag = 'count', Event = 'open', NumToCount = 3")
        .actor("Gate", "Door", "Tag = 'open'")
        .step(10, SERVER, "event = 'count', repeat = 30")
        .call(25, SERVER, "Three.Reset()")
        .play(50);
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), [12, 28]);
}

#[test]
fn a_scripted_trigger_hears_the_awaited_event_whatever_its_tag_and_runs_its_actions_in_order() {
    let game = script(
        "{ WaitForEvent = 'go' }, { TriggerEvent = 'open' }, { WaitForTimer = 0.5 },
         { TriggerEvent = 'open' }, { GotoAction = 0 }",
    )
    .event(20, "GO", 1)
    .event(60, "go", 1)
    .play(100);
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), [20, 35, 60, 75]);
}

#[test]
fn a_scripted_trigger_goes_on_at_its_next_tick_and_not_inside_the_event() {
    let game = armed(&[])
        .actor("Plate", "Trigger", "Event = 'go', location = [13, 10]")
        .actor("Gate", "Door", "Tag = 'open'")
        .actor(
            "Script",
            "ScriptedTrigger",
            "Actions = [{ WaitForEvent = 'go' }, { TriggerEvent = 'open' }]",
        )
        .walk("A", 20..30, [1, 0])
        .play(40);
    assert_eq!(game.calls(SERVER, "Script.Trigger"), [30]);
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), [31]);
}

#[test]
fn an_event_that_a_scripted_trigger_is_not_waiting_for_is_lost() {
    let game = script("{ WaitForTimer = 1 }, { WaitForEvent = 'go' }, { TriggerEvent = 'open' }")
        .event(10, "go", 1)
        .event(40, "unrelated", 1)
        .event(50, "go", 1)
        .play(60);
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), [50]);
}

#[test]
fn a_loop_with_no_wait_runs_once_a_tick() {
    let game = script("{ TriggerEvent = 'open' }, { GotoAction = 0 }").play(4);
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), [0, 1, 2, 3]);
}

#[test]
fn reset_restarts_a_scripted_trigger() {
    let game = script("{ WaitForTimer = 0.5 }, { TriggerEvent = 'open' }")
        .call(30, SERVER, "Script.Reset()")
        .call(40, SERVER, "Script.Reset()")
        .play(80);
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), [15, 55]);
}

#[test]
fn a_door_replicates_its_own_state_and_needs_no_network_trigger() {
    let game = plate("").client("Late", "join = 40").walk("A", 20..30, [1, 0]).play(60);
    assert_eq!(game.changes("A", "Gate.bOpen"), json!([[31, true]]));
    assert_eq!(game.get("Late", "Gate.bOpen"), true);
    assert_eq!(game.calls("A", "Gate.Trigger"), NEVER);
}

#[test]
fn a_round_restart_puts_doors_pickups_and_crates_back_and_respawns_pawns() {
    let game = plate("")
        .actor("Ajar", "Door", "Tag = 'open', bOpen = true, location = [40, 40]")
        .actor("Prize", "Pickup", "Item = 'Beam', location = [14, 10]")
        .actor("Box", "Crate", "location = [10, 11]")
        .call(16, "A", "A.Grab()")
        .walk("A", 20..40, [1, 0])
        .set(45, SERVER, "A.Health", 5)
        .step(70, SERVER, "restart = true")
        .play(90);
    for (path, before, after) in [
        ("Gate.bOpen", json!(true), json!(false)),
        ("Ajar.bOpen", json!(false), json!(true)),
        ("Prize.bCollideActors", json!(false), json!(true)),
        ("Box.Location", json!([14, 10]), json!([10, 11])),
        ("A.CarriedDecoration", json!("Box"), json!(null)),
        ("A.Location", json!([14, 10]), json!([10, 10])),
        ("A.Health", json!(5), json!(100)),
        ("A.Weapon.Class", json!("Beam"), json!("Pistol")),
    ] {
        assert_eq!((game.get_at(69, "A", path), game.get("A", path)), (before, after), "{path}");
    }
    assert_eq!(game.calls(SERVER, "Plate.Reset"), [70]);
}
