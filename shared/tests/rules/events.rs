use crate::support::*;

#[test]
fn an_event_triggers_every_actor_with_that_tag_in_level_order_whatever_its_case() {
    let game = plan()
        .actor("West", "Door", "Tag = 'OPEN'")
        .actor("Other", "Door", "Tag = 'opened'")
        .actor("East", "Door", "Tag = 'open'")
        .event(20, "Open", 1)
        .play(30);
    assert_eq!(game.calls_at(SERVER, 20), ["West.Trigger", "East.Trigger"]);
}

#[test]
fn trigger_is_told_who_fired_the_event_and_who_instigated_it() {
    let game = armed(&[])
        .actor("Plate", "Trigger", "Event = 'open', location = [13, 10]")
        .actor("Gate", "Door", "Tag = 'open'")
        .walk("A", 20..35, [1, 0])
        .play(40);
    assert_eq!(game.arguments(SERVER, "Gate.Trigger"), json!([["Plate", "A"]]));
}

#[test]
fn an_event_stays_on_the_machine_that_fired_it() {
    let game = plan()
        .actor("Sparks", "Emitter", "Tag = 'go'")
        .actor("Gate", "Door", "Tag = 'go'")
        .client("A", "")
        .client("B", "")
        .step(20, "A", "event = 'go'")
        .play(40);
    assert_eq!(game.calls("A", "Sparks.Trigger"), [20]);
    assert_eq!(game.calls("B", "Sparks.Trigger"), NEVER);
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), NEVER);
}

#[test]
fn an_empty_name_fires_nothing() {
    let game = plan().actor("Gate", "Door", "Tag = ''").event(20, "", 1).play(30);
    assert_eq!(game.calls(SERVER, "Gate.Trigger"), NEVER);
}

#[test]
fn a_whole_cascade_is_abandoned_at_depth_sixteen_and_the_trace_says_so() {
    let game = plan()
        .actor("Loop", "Trigger", "Tag = 'again', Event = 'again'")
        .actor("Gate", "Door", "Tag = 'again'")
        .event(20, "again", 1)
        .play(30);
    assert_eq!(game.calls_at(SERVER, 20), ["Loop.Trigger"; 16]);
    assert!(game.why_skipped(SERVER, "again").contains("depth 16"));
}

#[test]
fn a_cascade_that_is_wide_but_not_deep_is_abandoned_past_a_bound_on_its_calls() {
    let mut level = plan().actor("Gate", "Door", "Tag = 'later'");
    for (depth, copy) in (0..10).flat_map(|depth| (0..10).map(move |copy| (depth, copy))) {
        let settings = format!("Tag = 'e{depth}', Event = 'e{}'", depth + 1);
        level = level.actor(&format!("Fan{depth}{copy}"), "Trigger", &settings);
    }
    let game = level.event(20, "e0", 1).event(20, "later", 1).play(21);
    assert_eq!(game.calls(SERVER, "Fan.Trigger").len(), 4096);
    assert!(game.entries(SERVER, Kind::Skip).any(|e| format!("{:?}", e.why).contains("abandoned")));
    assert_eq!(game.get(SERVER, "Gate.bOpen"), true, "the next cascade starts afresh");
}
