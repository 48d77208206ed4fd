use crate::support::*;

/// A comes within 1 m of a pickup at tick 30 of the server, and walks on past it.
fn walks_over(plan: Plan, item: &str) -> Plan {
    let settings = format!("Item = '{item}', location = [13, 10]");
    plan.actor("Prize", "Pickup", &settings).walk("A", 20..50, [1, 0])
}

#[test]
fn a_pickup_is_taken_within_a_metre_and_comes_back_after_ten_seconds() {
    let game = walks_over(armed(&[]), "Cloak").play(340);
    assert_eq!(game.changes(SERVER, "A.Inventory.Class"), json!([[30, "Cloak"]]));
    assert_eq!(game.changes("A", "Prize.bCollideActors"), json!([[31, false], [331, true]]));
}

#[test]
fn a_second_one_of_a_weapon_adds_ammo_and_causes_no_switch() {
    let game = walks_over(armed(&["Rocket"]), "Rocket").play(60);
    assert_eq!(game.changes("A", "A.Inventory.Ammo"), json!([[31, 12]]));
    assert_eq!(game.all_of_class(SERVER, "Rocket").len(), 1);
    assert_eq!(game.get(SERVER, "A.Weapon.Class"), "Pistol");
}

#[test]
fn a_new_weapon_of_higher_priority_is_switched_to() {
    let game = walks_over(armed(&[]), "Beam").play(60);
    assert_eq!(game.calls(SERVER, "Pistol.PutDown"), [30]);
    for (machine, tick) in [(SERVER, 38), ("A", 37)] {
        assert_eq!(game.changes(machine, "A.Weapon.Class"), json!([[tick, "Beam"]]));
    }
}

#[test]
fn a_new_weapon_must_beat_both_the_weapon_in_hand_and_the_pending_one() {
    let rocket_at = |tick| armed(&["Rocket"]).call(tick, "A", "A.SwitchWeapon(5)");
    for (plan, in_the_end) in [
        (rocket_at(16), "Rocket"),
        (rocket_at(26), "Rocket"),
        (rocket_at(16).call(28, "A", "A.SwitchWeapon(1)"), "Hammer"),
        (armed(&[]).call(26, "A", "A.SwitchWeapon(1)"), "Scatter"),
    ] {
        assert_eq!(walks_over(plan, "Scatter").play(80).get(SERVER, "A.Weapon.Class"), in_the_end);
    }
}

#[test]
fn throwing_drops_the_weapon_two_metres_ahead_and_switches_to_the_best_at_once() {
    let game = armed(&["Beam"])
        .step(16, "A", "input = { aim = 90 }")
        .call(18, "A", "A.SwitchWeapon(1)")
        .call(20, "A", "A.ThrowWeapon()")
        .play(40);
    let mut calls = game.calls_at(SERVER, 21);
    calls.retain(|call| call.starts_with("A."));
    assert_eq!(calls[..3], ["A.ThrowWeapon", "A.SwitchToBestWeapon", "A.ChangedWeapon"]);
    assert_eq!(game.changes(SERVER, "A.Weapon.Class"), json!([[21, "Beam"]]));
    assert_eq!(game.all_of_class("A", "DroppedPickup")[0]["Location"], json!([10, 12]));
    assert_eq!(game.get("A", "A.Inventory.Inventory.Class"), "Hammer");
}

#[test]
fn a_thrown_weapon_can_be_picked_up_with_the_ammo_that_it_had() {
    let game = armed(&[]).fire("A", 16..=16).call(30, "A", "A.ThrowWeapon()");
    let game = game.walk("A", 40..50, [1, 0]).play(90);
    assert_eq!(game.get("A", "A.Weapon.Class"), "Pistol");
    assert_eq!(game.get("A", "A.Weapon.Ammo"), 29);
    assert!(game.all_of_class("A", "DroppedPickup").is_empty());
}

#[test]
fn throwing_is_refused_while_firing() {
    let game = armed(&[]).fire("A", 20..=20).call(25, "A", "A.ThrowWeapon()").play(60);
    assert_eq!(game.calls(SERVER, "A.ThrowWeapon"), [26]);
    assert_eq!(game.changes(SERVER, "A.Weapon"), json!([]));
}

#[test]
fn throwing_the_last_weapon_leaves_none_in_hand_or_pending() {
    let game = armed(&[]).step(20, "A", "call = 'A.ThrowWeapon', repeat = 3").play(60);
    for path in ["A.Weapon", "A.PendingWeapon", "A.Inventory"] {
        assert_eq!((game.get(SERVER, path), game.get("A", path)), (json!(null), json!(null)));
    }
}
