//! The order and timing of a switch. The owner is a tick ahead of the server.

use crate::support::*;

fn to_beam(items: &[&str]) -> Plan {
    armed(&[&["Beam"], items].concat()).call(20, "A", "A.SwitchWeapon(3)")
}

#[test]
fn changed_weapon_comes_eight_ticks_after_put_down_and_idle_fifteen_after_that() {
    let game = to_beam(&[]).play(60);
    for (machine, t) in [("A", 20), (SERVER, 21)] {
        assert_eq!(game.calls(machine, "Pistol.PutDown"), [t]);
        assert_eq!(game.calls(machine, "A.ChangedWeapon"), [t + 8]);
        assert_eq!(
            game.changes(machine, "A.Weapon.State"),
            json!([[t, "DownWeapon"], [t + 8, "Active"], [t + 23, "Idle"]])
        );
        assert_eq!(game.all_of_class(machine, "Pistol")[0]["State"], "DownWeapon");
    }
}

#[test]
fn changed_weapon_swaps_resets_the_look_tells_the_chain_raises_and_clears_the_pending_weapon() {
    let game = to_beam(&[]).play(40);
    for (machine, tick) in [("A", 28), (SERVER, 29)] {
        assert_eq!(
            game.story(machine, tick, &[Kind::Call, Kind::Set]),
            [
                "A.ChangedWeapon",
                "A.PlayWeaponSwitch",
                "A.Weapon",
                "Beam.SetDefaultDisplayProperties",
                "Beam.ChangedWeapon",
                "Pistol.ChangedWeapon",
                "Hammer.ChangedWeapon",
                "Beam.RaiseUp",
                "Beam.BringUp",
                "Beam.State",
                "A.PendingWeapon",
            ]
        );
        assert_eq!(game.get(machine, "A.PendingWeapon"), json!(null));
    }
}

#[test]
fn asking_for_the_idle_weapon_in_hand_puts_nothing_down() {
    let game = armed(&[]).call(20, "A", "A.SwitchWeapon(2)").play(50);
    assert_eq!(game.calls_at(SERVER, 21), ["A.SwitchWeapon"]);
    assert_eq!(game.changes(SERVER, "A.PendingWeapon"), json!([]));
    assert_eq!(game.changes(SERVER, "A.Weapon.State"), json!([]));
}

#[test]
fn asking_for_a_lowering_weapon_lets_it_go_down_and_come_back_with_no_raise_up() {
    let game = to_beam(&[]).call(23, "A", "A.SwitchWeapon(2)").play(60);
    assert_eq!(game.calls(SERVER, "Pistol.PutDown"), [21]);
    assert_eq!(
        game.calls_at(SERVER, 29),
        [
            "A.ChangedWeapon",
            "Pistol.BringUp",
            "Pistol.SetDefaultDisplayProperties",
            "Beam.ChangedWeapon",
            "Pistol.ChangedWeapon",
            "Hammer.ChangedWeapon",
        ]
    );
    assert_eq!(game.changes(SERVER, "A.Weapon"), json!([]));
    assert_eq!(game.get_at(29, SERVER, "A.PendingWeapon"), json!(null));
    assert_eq!(game.get_at(44, SERVER, "A.Weapon.State"), "Idle");
}

#[test]
fn asking_for_a_firing_weapon_makes_it_forget_the_switch_that_was_waiting() {
    let game = to_beam(&[]).fire("A", 18..=18).call(23, "A", "A.SwitchWeapon(2)").play(60);
    assert_eq!(game.changes(SERVER, "A.PendingWeapon.Class"), json!([[21, "Beam"], [24, null]]));
    assert_eq!(game.changes(SERVER, "A.Weapon.State"), json!([[19, "Firing"], [29, "Idle"]]));
}

#[test]
fn with_no_weapon_in_hand_changed_weapon_is_called_at_once() {
    let game = to_beam(&[]).set(16, SERVER, "A.Weapon", "'None'").play(30);
    assert_eq!(game.calls_at(SERVER, 21)[..2], ["A.SwitchWeapon", "A.ChangedWeapon"]);
    assert_eq!(game.get_at(21, SERVER, "A.Weapon.Class"), "Beam");
}

#[test]
fn guided_refuses_put_down_while_its_missile_flies_and_the_switch_is_off() {
    let game = armed(&["Guided"])
        .call(16, "A", "A.SwitchWeapon(5)")
        .fire("A", 50..=50)
        .call(60, "A", "A.SwitchWeapon(1)")
        .play(200);
    assert_eq!(game.calls(SERVER, "Guided.PutDown"), [61]);
    assert_eq!(game.get_at(61, SERVER, "A.PendingWeapon"), json!(null));
    assert_eq!(game.changes(SERVER, "A.Weapon.Class"), json!([[25, "Guided"]]));
}

#[test]
fn put_down_lowers_a_rising_weapon_now() {
    let game = to_beam(&[]).call(32, "A", "A.SwitchWeapon(1)").play(60);
    assert_eq!(game.get_at(33, SERVER, "A.Weapon.State"), "DownWeapon");
    assert_eq!(game.changes(SERVER, "A.Weapon.Class"), json!([[29, "Beam"], [41, "Hammer"]]));
}

#[test]
fn put_down_does_not_restart_a_lowering_weapon_and_the_latest_choice_comes_up() {
    let game = to_beam(&[]).call(26, "A", "A.SwitchWeapon(1)").play(60);
    assert_eq!(game.calls(SERVER, "Pistol.PutDown"), [21, 27]);
    assert_eq!(game.changes(SERVER, "A.Weapon.Class"), json!([[29, "Hammer"]]));
}

#[test]
fn a_firing_weapon_finishes_its_shot_and_the_waiting_switch_beats_a_held_button() {
    let game = to_beam(&[]).fire("A", 18..=60).play(60);
    assert_eq!(game.calls(SERVER, "Pistol.Fire"), [19]);
    assert_eq!(
        game.changes(SERVER, "A.Weapon.State"),
        json!([[19, "Firing"], [29, "DownWeapon"], [37, "Active"], [52, "Firing"]])
    );
}

#[test]
fn only_an_idle_weapon_fires() {
    let game = to_beam(&[]).fire("A", 21..=42).call(35, SERVER, "A.Weapon.Fire()").play(60);
    assert_eq!(game.all_of_class(SERVER, "Pistol")[0]["Ammo"], 30);
    assert_eq!(game.get(SERVER, "A.Weapon.Ammo"), 20);
}

#[test]
fn changed_weapon_with_nothing_in_hand_or_pending_switches_to_the_best_weapon() {
    let game = armed(&["Beam"]).set(20, SERVER, "A.Weapon", "'None'");
    let game = game.call(20, SERVER, "A.ChangedWeapon()").play(21);
    assert_eq!(
        game.calls_at(SERVER, 20)[..3],
        ["A.ChangedWeapon", "A.SwitchToBestWeapon", "A.ChangedWeapon"]
    );
    assert_eq!(game.calls(SERVER, "Beam.RaiseUp"), [20]);
    assert_eq!(game.get(SERVER, "A.Weapon.Class"), "Beam");
}

#[test]
fn changed_weapon_with_nothing_pending_takes_the_weapon_in_hand_again() {
    let game = armed(&[]).call(20, SERVER, "A.Weapon.PutDown()").play(60);
    assert_eq!(
        game.calls_at(SERVER, 28),
        [
            "A.ChangedWeapon",
            "A.PlayWeaponSwitch",
            "Pistol.SetDefaultDisplayProperties",
            "Pistol.ChangedWeapon",
            "Hammer.ChangedWeapon",
            "Pistol.RaiseUp",
            "Pistol.BringUp",
        ]
    );
}

#[test]
fn changed_weapon_skips_its_calls_on_none() {
    let game = armed(&[]).step(20, SERVER, "destroy = 'A.Inventory', repeat = 2, every = 0");
    let game = game.call(25, SERVER, "A.ChangedWeapon()").play(30);
    assert_eq!(game.calls_at(SERVER, 25), ["A.ChangedWeapon", "A.SwitchToBestWeapon"]);
    assert_eq!(game.get("A", "A.Weapon"), json!(null));
}

#[test]
fn the_power_up_nearest_the_front_of_the_chain_decides_the_new_weapons_look() {
    for [back, front] in [["Amplifier", "Cloak"], ["Cloak", "Amplifier"]] {
        let game = to_beam(&[back, front]).client("B", "").play(40);
        let story = game.story(SERVER, 29, &[Kind::Call, Kind::Set]);
        assert_eq!(
            story[4..6],
            [format!("{front}.ChangedWeapon"), format!("{back}.ChangedWeapon")]
        );
        assert_eq!(story[8..11], ["Hammer.ChangedWeapon", "Beam.Look", "Beam.Look"]);
        for machine in [SERVER, "A", "B"] {
            assert_eq!(game.get(machine, "A.Weapon.Look"), front);
        }
    }
}

#[test]
fn a_dropped_weapon_gets_its_default_look_back() {
    let game = to_beam(&["Cloak"]).call(50, "A", "A.ThrowWeapon()").play(60);
    assert_eq!(game.get_at(49, SERVER, "A.Weapon.Look"), "Cloak");
    assert_eq!(game.all_of_class(SERVER, "Beam")[0]["Look"], "Default");
}
