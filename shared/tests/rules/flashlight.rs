use crate::support::*;

fn pressed_at(ticks: &[u32]) -> Plan {
    let plan = plan().client("A", SLOW).client("B", "");
    ticks.iter().fold(plan, |plan, tick| plan.call(*tick, "A", "A.Toggle()"))
}

#[test]
fn the_owner_lights_up_at_once_the_server_follows_and_others_light_up_in_replicated_event() {
    let game = pressed_at(&[20]).client("Late", "join = 40").play(60);
    assert_eq!(game.story("A", 20, &[Kind::Call, Kind::Send]), ["A.Toggle", "A.ServerToggle"]);
    assert_eq!(game.changes("A", "A.bLightEnabled"), json!([[20, true]]));
    assert_eq!(game.story(SERVER, 23, &[Kind::Call, Kind::Send]), ["A.ServerToggle", "A.Toggle"]);
    assert_eq!(
        game.story("B", 24, &[Kind::Call, Kind::Set]),
        ["A.PostNetReceive", "A.ReplicatedEvent", "A.bLightEnabled"]
    );
    assert_eq!(game.get("Late", "A.bLightEnabled"), true);
}

#[test]
fn quick_presses_make_the_owners_light_flicker_and_the_trace_says_why() {
    let game = pressed_at(&[20, 22]).play(40);
    assert_eq!(
        game.changes("A", "A.bLightEnabled"),
        json!([[20, true], [22, false], [26, true], [28, false]])
    );
    let echo = game.entries("A", Kind::Receive).find(|entry| entry.tick == 26).unwrap();
    assert!(echo.why.as_ref().unwrap().contains("echo"));
}

#[test]
fn an_echo_that_overwrites_nothing_needs_no_explanation() {
    let game = pressed_at(&[20, 30]).play(50);
    assert_eq!(game.ticks("A", Kind::Receive, "A.bFlashlightOn"), [26, 36]);
    assert!(game.entries("A", Kind::Receive).all(|entry| entry.why.is_none()));
}

#[test]
fn on_a_bad_link_the_owners_light_can_end_wrong() {
    let game = pressed_at(&[20, 24, 27]).step(24, "A", "drop = 'up', repeat = 3").play(100);
    assert_eq!(game.get(SERVER, "A.bFlashlightOn"), true);
    assert_eq!(game.get("B", "A.bLightEnabled"), true);
    assert_eq!(game.get("A", "A.bLightEnabled"), false);
}
