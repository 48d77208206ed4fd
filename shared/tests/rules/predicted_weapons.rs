//! Weapons over a round trip of 200 ms.

use crate::support::*;

fn slow(items: &[&str]) -> Plan {
    armed(items).step(0, "A", SLOW)
}

/// Spoils A's predictions, so that it replays its inputs three ticks later.
fn nudged(plan: Plan, ticks: std::ops::Range<u32>) -> Plan {
    ticks.fold(plan, |plan, tick| plan.set(tick, SERVER, "A.Location", format!("[10, {tick}]")))
}

fn replays(game: &Game, function: &str) -> usize {
    game.entries("A", Kind::Call).filter(|entry| entry.replay && &*entry.name == function).count()
}

#[test]
fn the_owner_sees_one_switch_at_once_with_no_flicker_and_no_correction() {
    let game = slow(&[]).call(20, "A", "A.SwitchWeapon(1)").play(80);
    assert_eq!(
        game.changes("A", "A.Weapon.State"),
        json!([[20, "DownWeapon"], [28, "Active"], [43, "Idle"]])
    );
    assert_eq!(game.changes("A", "A.Weapon.Class"), json!([[28, "Hammer"]]));
    assert_eq!(game.changes(SERVER, "A.Weapon.Class"), json!([[31, "Hammer"]]));
    assert_eq!(game.corrections("A"), NEVER);
}

#[test]
fn without_weapon_prediction_nothing_moves_for_a_round_trip() {
    let game = slow(&[]).with("rules = { predict_weapons = false }");
    let game = game.call(20, "A", "A.SwitchWeapon(1)").play(80);
    assert_eq!(
        game.changes("A", "A.Weapon.State"),
        json!([[26, "DownWeapon"], [34, "Active"], [49, "Idle"]])
    );
}

#[test]
fn others_see_the_weapon_and_its_state() {
    let game = slow(&[]).client("B", "").call(20, "A", "A.SwitchWeapon(1)").play(80);
    assert_eq!(game.changes("B", "A.Weapon.Class"), json!([[32, "Hammer"]]));
    assert_eq!(
        game.changes("B", "A.Weapon.State"),
        json!([[24, "DownWeapon"], [32, "Active"], [47, "Idle"]])
    );
}

#[test]
fn commands_are_never_lost_and_apply_in_order() {
    let commands = ["NextWeapon", "Grab", "PrevWeapon", "PrevWeapon", "ThrowWeapon"].repeat(4);
    for seed in 0..10 {
        let mut plan = armed(&[]).with(&format!("seed = {seed}")).step(10, "A", TERRIBLE);
        for (index, command) in (0..).zip(&commands) {
            plan = plan.call(20 + index / 7 * 3, "A", &format!("A.{command}()"));
        }
        let game = plan.play(100);
        let ran = game.entries(SERVER, Kind::Call).map(|entry| &*entry.name);
        assert_eq!(ran.filter(|name| commands.contains(name)).collect::<Vec<_>>(), commands);
    }
}

#[test]
fn an_older_update_never_undoes_a_newer_choice() {
    let plan = slow(&["Beam"]).call(20, "A", "A.SwitchWeapon(1)");
    let game = nudged(plan.call(24, "A", "A.SwitchWeapon(3)"), 20..30).play(60);
    assert!(replays(&game, "SwitchWeapon") > 0);
    assert_eq!(
        game.changes("A", "A.PendingWeapon.Class"),
        json!([[20, "Hammer"], [24, "Beam"], [28, null]])
    );
}

#[test]
fn a_prediction_that_the_server_rejects_is_rolled_back() {
    let game = slow(&["Beam"]).call(20, "A", "A.SwitchWeapon(3)");
    let game = game.set(22, SERVER, "A.Inventory.Ammo", 0).play(60);
    assert_eq!(game.changes("A", "A.Weapon.State"), json!([[20, "DownWeapon"], [25, "Idle"]]));
    assert_eq!(game.changes("A", "A.Weapon"), json!([]));
    assert_eq!(game.get("A", "A.PendingWeapon"), json!(null));
}

#[test]
fn the_owners_own_write_to_predicted_state_is_put_right() {
    let game = slow(&[]).set(20, "A", "A.Weapon.Ammo", 500).set(20, "A", "A.Location", "[1, 1]");
    let game = game.play(40);
    assert_eq!(game.get("A", "A.Weapon.Ammo"), 30);
    assert_eq!(game.get("A", "A.Location"), json!([10, 10]));
}

#[test]
fn ammo_is_predicted_and_damage_is_not() {
    let game = slow(&[]).actor("Target", "Pawn", "location = [15, 10]").fire("A", 20..=20).play(40);
    assert_eq!(game.changes("A", "A.Weapon.Ammo"), json!([[20, 29]]));
    assert_eq!(game.changes("A", "Target.Health"), json!([[26, 85]]));
}

#[test]
fn spawns_and_the_end_of_guideds_flight_are_the_servers_alone() {
    let game = slow(&["Guided"]).call(16, "A", "A.SwitchWeapon(5)").fire("A", 50..=50).play(160);
    assert_eq!(game.ticks("A", Kind::Spawn, "Missile.Missile"), [56]);
    let states = game.changes("A", "A.Weapon.State");
    assert_eq!(states.as_array().unwrap()[3..], [json!([50, "Firing"]), json!([146, "Idle"])]);
}

#[test]
fn pickups_and_drops_are_the_servers_alone() {
    let game = slow(&[])
        .actor("Box", "Crate", "location = [10, 11]")
        .actor("Prize", "Pickup", "Item = 'Cloak', location = [13, 10]")
        .call(16, "A", "A.Grab()")
        .walk("A", 20..30, [1, 0])
        .call(40, "A", "A.SwitchWeapon(1)")
        .call(80, "A", "A.ThrowWeapon()")
        .play(100);
    assert_eq!(game.changes("A", "A.Inventory.Class"), json!([[35, "Cloak"]]));
    assert_eq!(game.changes("A", "A.CarriedDecoration"), json!([[22, "Box"], [54, null]]));
    assert_eq!(game.changes("A", "A.Weapon.Class"), json!([[48, "Hammer"], [86, "Pistol"]]));
}

#[test]
fn the_predicted_state_waits_until_its_references_resolve() {
    let game = slow(&[])
        .with("byte_budget = 1")
        .step(30, SERVER, "spawn = { class = 'Door', NetPriority = 999 }, repeat = 20, every = 0")
        .spawn(30, "Prize", "Pickup", "Item = 'Beam', location = [10, 10]")
        .play(100);
    assert!(game.ticks("A", Kind::Spawn, "Beam.Beam")[0] > 45, "long after the server switched");
    assert!(!game.values_from(20, "A", "A.Weapon").contains(&json!(null)));
    assert_eq!(game.get("A", "A.Weapon.Class"), "Beam");
}

#[test]
fn an_effect_plays_once_however_often_its_input_is_replayed() {
    let plan = slow(&[]).fire("A", 20..=20).call(22, "A", "A.SwitchWeapon(1)");
    let game = nudged(plan, 17..45).play(60);
    assert!(replays(&game, "Fire") > 2 && replays(&game, "ChangedWeapon") > 2);
    assert_eq!(replays(&game, "PlayFiring") + replays(&game, "PlayWeaponSwitch"), 0);
    assert_eq!(game.calls("A", "Pistol.PlayFiring"), [20]);
    assert_eq!(game.calls("A", "A.PlayWeaponSwitch"), [38]);
}

#[test]
fn an_effect_that_is_first_reached_in_a_replay_plays_then_as_an_ordinary_call() {
    let game = slow(&[])
        .fire("A", 36..=36)
        .set(40, SERVER, "A.Weapon.State", "'Idle'")
        .fire("A", 41..=41)
        .play(60);
    assert_eq!(game.calls("A", "Pistol.Fire"), [36]);
    assert_eq!(game.calls("A", "Pistol.PlayFiring"), [36, 43]);
}
