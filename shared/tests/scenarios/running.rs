//! What links, steps and expectations do.

use serde_json::{Value, json};

use crate::{LATECOMER, assert_passes, run};

fn ticks_of(report: &Value, on: &str, kind: &str, name: &str) -> Vec<u64> {
    let trace = report["trace"].as_array().unwrap().iter();
    let matching = trace.filter(|e| e["on"] == on && e["kind"] == kind && e["name"] == name);
    matching.map(|entry| entry["tick"].as_u64().unwrap()).collect()
}

#[test]
fn a_packet_takes_its_delay_rounded_up_to_whole_ticks_and_at_least_one() {
    for (link, up, down) in [
        ("", 1, 1),
        ("delay_ms = 34", 2, 2),
        ("delay_ms = 100", 3, 3),
        ("delay_ms = 100, up = { delay_ms = 200 }", 6, 3),
        ("delay_ms = 100, down = { duplicate = 1 }", 3, 3),
    ] {
        let report = run(&format!(
            "client = [{{ name = 'A', link = {{ {link} }} }}]
             step = [{{ tick = 30, on = 'A', call = 'A.Toggle' }}]"
        ));
        assert_eq!(ticks_of(&report, "server", "call", "Toggle"), [30 + up], "{link}");
        assert_eq!(ticks_of(&report, "A", "receive", "bFlashlightOn"), [30 + up + down], "{link}");
    }
}

#[test]
fn the_seed_decides_all_chance_and_one_clients_link_disturbs_no_other() {
    let arrivals = |seed: u32, other_link: &str| {
        let report = run(&format!(
            "seed = {seed}
             actor = [{{ class = 'NetworkTrigger', Tag = 'x' }}]
             client = [{{ name = 'B', link = {{ {other_link} }} }},
                       {{ name = 'A', link = {{ loss = 0.3, jitter_ms = 100 }} }}]
             step = [{{ tick = 0, on = 'server', event = 'x', repeat = 300 }}]"
        ));
        ticks_of(&report, "A", "receive", "TriggerCount")
    };
    assert_eq!(arrivals(1, ""), arrivals(1, "loss = 0.5, duplicate = 0.5"));
    assert_ne!(arrivals(1, ""), arrivals(2, ""));
}

#[test]
fn steps_run_in_file_order_and_repeat_so_many_ticks_apart() {
    let report = run("actor = [{ name = 'Gate', class = 'Door' }]
        step = [
          { tick = 9, on = 'server', set = 'Gate.bOpen', to = false },
          { tick = 1, on = 'server', call = 'Gate.Trigger', repeat = 2 },
          { tick = 4, on = 'server', call = 'Gate.Trigger', repeat = 2, every = 0 },
          { tick = 6, on = 'server', call = 'Gate.Trigger', repeat = 2, every = 3 },
        ]");
    assert_eq!(ticks_of(&report, "server", "call", "Trigger"), [1, 2, 4, 4, 6, 9]);
    assert_eq!(report["machines"]["server"]["Gate"]["bOpen"], true);
}

#[test]
fn a_client_holds_its_pawn_within_five_ticks_of_joining_and_a_step_before_that_is_skipped() {
    let report = run("client = [{ name = 'A', join = 10 }]
        step = [{ tick = 5, on = 'A', call = 'A.Toggle', repeat = 3, every = 5 }]");
    assert_eq!(ticks_of(&report, "A", "skip", "A.Toggle"), [5, 10]);
    assert_eq!(ticks_of(&report, "A", "call", "Toggle"), [15]);
}

#[test]
fn each_key_of_an_input_is_held_until_a_step_changes_it() {
    assert_passes(
        "ticks = 41
         client = [{ name = 'A', location = [10, 10] }]
         step = [
           { tick = 10, on = 'A', input = { move = [0.5, 0] } },
           { tick = 20, on = 'A', input = { aim = 90 } },
         ]
         expect = [
           { on = 'server', get = 'A.Location', is = [13, 10] },
           { on = 'server', get = 'A.Aim', is = 90 },
         ]",
    );
}

#[test]
fn an_expectation_matches_text_in_any_case_numbers_closely_and_none_through_any_path() {
    let report = run("client = [{ name = 'A' }]
        step = [
          { tick = 50, on = 'server', spawn = { name = 'Box', class = 'Crate' } },
          { tick = 60, on = 'server', destroy = 'Box' },
        ]
        expect = [
          { on = 'A', get = 'A.Weapon.State', is = 'IDLE' },
          { on = 'A', get = 'A.Health', is = 100.001 },
          { on = 'A', get = 'A.PendingWeapon.Owner.Health', is = 'none' },
          { on = 'A', exists = 'Box', tick = 51, is = true },
          { on = 'A', calls = 'A.Toggle', is = 0 },
          { on = 'A', get = 'A.Health', is = 100.002 },
          { on = 'A', get = 'A.Weapon', is = 'None' },
          { on = 'A', get = 'Box.Carrier', is = 'None' },
          { on = 'A', get = 'A.Health', tick = 300, is = 100 },
        ]");
    let checked = report["expectations"].as_array().unwrap();
    let passed: Vec<_> = checked.iter().map(|checked| checked["passed"] == true).collect();
    assert_eq!(passed, [true, true, true, true, true, false, false, false, false]);
    assert_eq!(report["passed"], false);
}

#[test]
fn an_empty_scenario_runs_for_300_ticks_and_an_actor_stands_in_the_middle() {
    assert_eq!(run("")["ticks"], 300);
    let report = run("actor = [{ name = 'Box', class = 'Crate' }]");
    assert_eq!(report["machines"]["server"]["Box"]["Location"], json!([32, 32]));
}

#[test]
fn actors_are_added_to_the_arena() {
    assert_passes(
        "level = 'arena'
         actor = [{ name = 'Extra', class = 'Door', Tag = 'fountain' }]
         step = [{ tick = 1, on = 'server', event = 'fountain' }]
         expect = [
           { on = 'server', get = 'Fountain.TriggerCount', is = 1 },
           { on = 'server', get = 'Extra.bOpen', is = true },
         ]",
    );
}

#[test]
fn a_spawned_actor_has_the_same_numbered_name_on_every_machine() {
    let machines = run(LATECOMER)["machines"].take();
    let name = machines["server"]["B"]["Weapon"].as_str().unwrap();
    assert!(name.strip_prefix("Pistol").unwrap().parse::<u32>().is_ok());
    assert!(machines["A"]["B"]["Weapon"] == name && machines["B"]["B"]["Weapon"] == name);
}
