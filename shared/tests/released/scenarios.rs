//! The lessons, the levels and the manual's scenarios of 0.1.0.

use std::fs;

use replab_scenario::Scenario;
use serde_json::Value;

use crate::{parse, path, read, run};

/// The name and the report of each scenario in a folder. None may have a warning or fail.
fn run_all(folder: &str) -> Vec<(String, Value)> {
    let run_file = |file: std::io::Result<fs::DirEntry>| {
        let name = format!("{folder}/{}", file.unwrap().file_name().display());
        let scenario = parse(&read(&name));
        assert_eq!(scenario.warnings(), [], "{name}");
        let report = run(&scenario);
        let checks = [&report["expectations"], &report["lesson"]];
        assert!(report["passed"] == true, "{name}: {:#}\n{:#}", checks[0], checks[1]);
        (name, report)
    };
    fs::read_dir(path(folder)).unwrap().map(run_file).collect()
}

#[test]
fn each_lesson_passes_its_checks_and_its_review() {
    let lessons = run_all("lessons");
    assert_eq!(lessons.len(), 12);
    for (name, report) in lessons {
        assert_eq!(report["expectations"][0]["passed"], true, "{name}");
        assert_eq!(report["lesson"][0]["passed"], true, "{name}");
    }
}

#[test]
fn each_scenario_of_the_manual_passes_its_checks() {
    let scenarios = run_all("manual");
    assert_eq!(scenarios.len(), 6);
    for (name, report) in scenarios {
        assert!(report["expectations"][0].is_object() || report["lesson"][0].is_object(), "{name}");
    }
}

#[test]
fn the_arena_is_played_by_its_visitors() {
    let report = run(&parse(&(read("levels/arena.toml") + &read("levels/visitors.toml"))));
    for client in ["A", "B"] {
        let actors = &report["machines"][client];
        assert_eq!(actors[client]["Role"], "ROLE_AutonomousProxy");
        assert_eq!(actors["VaultDoor"]["Class"], "Door");
    }
}

#[test]
fn the_plate_makes_sparks_on_a_client() {
    let machines = &run(&parse(&read("levels/plate.toml")))["machines"];
    assert_eq!(machines["server"]["Relay"]["TriggerCount"], 10);
    assert_eq!(machines["A"]["Sparks"]["Bursts"], 10);
}

#[test]
fn the_empty_floor_has_its_players() {
    let machines = &run(&parse(&read("levels/blank.toml")))["machines"];
    assert_eq!(machines["A"]["B"]["Role"], "ROLE_SimulatedProxy");
}

#[test]
fn the_example_script_lights_a_lamp_for_another_player() {
    let text = "script = 'levels/lamp.uc'
        client = [{ name = 'A', pawn = 'Snippet' }, { name = 'B' }]
        step = [{ tick = 10, on = 'A', call = 'A.FlipLamp' }]";
    let scenario = Scenario::parse_with_files(text, &|name| Ok(read(name))).unwrap();
    assert_eq!(run(&scenario)["machines"]["B"]["A"]["bLightEnabled"], true);
}
