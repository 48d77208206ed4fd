//! A scenario at a stated limit is read, and one past it is refused.

use replab_lab::Report;
use replab_scenario::{MAX_SCENARIO_BYTES, Scenario};

use crate::assert_refused;

#[track_caller]
fn assert_limit(limit: usize, line: usize, cause: &str, scenario: impl Fn(usize) -> String) {
    Scenario::parse(&scenario(limit)).unwrap();
    assert_refused(&scenario(limit + 1), line, cause);
}

#[test]
fn a_scenario_has_at_most_four_mebibytes() {
    assert_limit(MAX_SCENARIO_BYTES, 1, "4 MiB", |bytes| "#".repeat(bytes));
}

#[test]
fn a_scenario_lasts_at_most_ten_hours() {
    assert_limit(1_080_000, 1, "1080000", |ticks| format!("ticks = {ticks}"));
}

#[test]
fn a_level_has_at_most_two_thousand_actors() {
    assert_limit(2000, 4001, "2000 actors", |count| "[[actor]]\nclass = 'Wall'\n".repeat(count));
}

#[test]
fn a_scenario_has_at_most_256_clients() {
    let clients = |count| (0..count).map(|n| format!("[[client]]\nname = 'c{n}'\n")).collect();
    assert_limit(256, 513, "256 clients", clients);
}

#[test]
fn a_scenario_has_at_most_half_a_million_steps_counting_repeats() {
    let step = |repeat| format!("{{ tick = 0, on = 'server', event = 'x', repeat = {repeat} }}");
    let steps = |count| format!("step = [{},\n{}]", step(400_000), step(count - 400_000));
    assert_limit(500_000, 2, "500000 steps", steps);
}

#[test]
fn a_text_has_at_most_200_bytes_and_a_list_128_items() {
    let actor = |keys: String| format!("actor = [{{ class = 'ScriptedTrigger', {keys} }}]");
    assert_limit(200, 1, "200 bytes", |bytes| actor(format!("Tag = '{}'", "x".repeat(bytes))));
    let actions = |count| actor(format!("Actions = [{}]", "{ GotoAction = 0 },".repeat(count)));
    assert_limit(128, 1, "128 items", actions);
}

#[test]
fn deep_nesting_of_any_kind_is_refused_without_overflowing_the_stack() {
    let deep = |part: &str| part.repeat(100_000);
    for nested in [
        format!("title = {}{}", deep("["), deep("]")),
        format!("title = {}1{}", deep("{ a = "), deep("}")),
        format!("title{} = 1", deep(".a")),
        format!("[title{}]", deep(".a")),
    ] {
        let error = Scenario::parse(&nested).unwrap_err();
        assert_eq!(error.line(), 1);
        assert!(error.message().contains("recurs") || error.message().contains("nest"), "{error}");
    }
}

#[test]
fn a_run_whose_trace_would_fill_the_memory_is_stopped_with_a_reason() {
    let scenario = Scenario::parse(
        "actor = [{ class = 'Trigger', Tag = 'x', Event = 'x' }]
         step = [{ tick = 3, on = 'server', event = 'x', repeat = 60000, every = 0 }]",
    );
    let refusal = Report::of(&scenario.unwrap(), true).err().unwrap().to_string();
    assert!(refusal.contains("tick 3") && refusal.contains("limit"), "{refusal}");
}
