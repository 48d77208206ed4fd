//! A scenario that is within each limit, but too large as a whole.

use replab_lab::{Lab, Report, Run};
use replab_scenario::Scenario;

use crate::assert_refused;

/// A class `Big`, whose variable `X` has 30 kB and changes in every tick if `Busy` is set.
fn big_class() -> String {
    let arrays: String = (0..15).map(|n| format!("var int V{n}[256]; ")).collect();
    format!(
        "script = 'class Big extends Actor; struct S {{ var int N; {arrays} }}; var S X; \
         var bool Busy; function Tick(float D) {{ if (Busy) Bump(); }} \
         function Bump() {{ X.N += 1; }}'\n"
    )
}

fn actors(count: usize, keys: &str) -> String {
    format!("actor = [{}]\n", format!("{{ {keys} }},").repeat(count))
}

fn clients(count: usize, keys: &str) -> String {
    let clients: String = (0..count).map(|n| format!("{{ name = 'c{n}', {keys} }},")).collect();
    format!("client = [{clients}]\n")
}

fn spawns(count: usize, keys: &str) -> String {
    format!(
        "step = [{{ tick = 5, on = 'server', spawn = {{ {keys} }}, repeat = {count}, every = 0 }}]\n"
    )
}

/// Why it stops, when it may take only 16 MiB.
fn refusal(text: &str) -> Option<String> {
    let scenario = Scenario::parse(text).unwrap();
    let mut run = Run::within(16 << 20, &scenario);
    (0..scenario.ticks).for_each(|_| _ = run.advance(&scenario));
    run.too_large().map(ToString::to_string)
}

#[track_caller]
fn assert_stops(text: &str, cause: &str) {
    let refusal = refusal(text).unwrap_or_default();
    assert!(refusal.contains("too large") && refusal.contains(cause), "{refusal}");
}

#[test]
fn many_spawns_for_many_clients_are_refused_before_they_are_replicated() {
    let text = clients(256, "") + &spawns(30_000, "class = 'Door'");
    let refusal = Report::of(&Scenario::parse(&text).unwrap(), false).err().unwrap().to_string();
    for part in ["at tick 5", "700 MiB", "256 clients", "use fewer actors"] {
        assert!(refusal.contains(part), "{refusal}");
    }
}

#[test]
fn actors_that_no_client_is_sent_count_only_once() {
    let scenario = |keys: &str| {
        let door = format!("class = 'Door', bAlwaysRelevant = false, {keys}");
        "ticks = 20\n".to_owned() + &clients(32, "location = [1, 1]") + &spawns(3000, &door)
    };
    assert_stops(&scenario("NetCullDistance = 100"), "32 clients");
    assert_eq!(refusal(&scenario("NetCullDistance = 2")), None);
    assert_eq!(refusal(&scenario("RemoteRole = 'ROLE_None'")), None);
}

#[test]
fn large_values_count_only_where_machines_cannot_share_them() {
    let level = big_class() + "ticks = 20\n" + &clients(16, "");
    assert_eq!(refusal(&(level.clone() + &actors(30, "class = 'Big', X = { N = 1 }"))), None);
    assert_stops(&(level + &spawns(300, "class = 'Big', X = { N = 1 }")), "smaller variables");
}

#[test]
fn large_values_in_the_trace_of_one_tick_count() {
    let steps = "step = [{ tick = 1, on = 'server', call = 'Big0.Bump', repeat = 100, every = 0 }]";
    assert_stops(&(big_class() + &actors(1, "class = 'Big'") + steps), "trace of that tick");
}

#[test]
fn packets_on_slow_links_count() {
    let scenario = |delay_ms: u32| {
        format!(
            "byte_budget = 0
            script = 'class T extends Actor; var string S; var int N; replication {{ if (true) S; }} \
                      function Tick(float D) {{ N += 1; S = \"{}\" $ N; }}'\n",
            "x".repeat(190)
        ) + &actors(50, "class = 'T'")
            + &clients(8, &format!("link = {{ down = {{ delay_ms = {delay_ms} }} }}"))
    };
    assert_stops(&scenario(10_000), "shorter delays");
    assert_eq!(refusal(&scenario(0)), None);
}

#[test]
fn a_level_whose_short_text_stands_for_huge_values_is_refused_when_it_is_read() {
    let arrays: String = (0..7).map(|n| format!("var Cell V{n}[256]; ")).collect();
    let script = format!(
        "script = 'class Big extends Actor; struct Cell {{ var int N; }}; \
         struct S {{ {arrays} }}; var S X;'\n"
    );
    assert_refused(&(script + &actors(2000, "class = 'Big', X = {}")), 2, "level is too large");
}

#[test]
fn two_thousand_actors_of_a_large_class_run() {
    let level = big_class() + &actors(2000, "class = 'Big'") + &clients(2, "");
    let scenario = level + "ticks = 10\nexpect = [{ on = 'c1', get = 'Big1999.X.N', is = 0 }]";
    assert!(Report::of(&Scenario::parse(&scenario).unwrap(), false).unwrap().passed());
}

#[test]
fn the_lab_stops_with_the_cause_and_can_still_be_rewound() {
    let mut lab = Lab::new(&(clients(64, "") + &spawns(30_000, "class = 'Door'"))).unwrap();
    lab.seek(100);
    lab.advance();
    let refusal = lab.refusal().unwrap();
    assert!(lab.tick() == 6 && refusal.contains("use fewer actors"), "{refusal}");
    lab.seek(3);
    assert_eq!((lab.tick(), lab.refusal()), (3, None));
    lab.seek(100);
    assert_eq!(lab.refusal(), Some(refusal));
}

#[test]
fn the_lab_remembers_fewer_ticks_of_a_run_that_traces_large_values() {
    let mut lab = Lab::new(&(big_class() + &actors(10, "class = 'Big', Busy = true"))).unwrap();
    lab.seek(200);
    assert!(lab.refusal().is_none() && *lab.span().start() > 0);
}
