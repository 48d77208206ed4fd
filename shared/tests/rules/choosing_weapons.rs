use crate::support::*;

/// The chain is Guided, Beam, Rocket, Scatter, Pistol, Hammer, and the Pistol is in hand.
fn all() -> Plan {
    armed(&["Scatter", "Rocket", "Beam", "Guided"])
}

fn emptied(plan: Plan, place_in_chain: usize) -> Plan {
    plan.set(10, SERVER, &format!("A{}.Ammo", ".Inventory".repeat(place_in_chain + 1)), 0)
}

/// Gives each command once the switch before it is over, and returns the weapon after each.
fn after_each(plan: Plan, commands: &[&str]) -> Vec<Value> {
    let ticks = || (20..).step_by(30).take(commands.len());
    let plan =
        ticks().zip(commands).fold(plan, |plan, (t, c)| plan.call(t, "A", &format!("A.{c}")));
    let game = plan.play(20 + 30 * commands.len() as u32);
    ticks().map(|tick| game.get_at(tick + 29, SERVER, "A.Weapon.Class")).collect()
}

#[test]
fn new_items_go_to_the_front_of_the_chain() {
    let game = armed(&["Beam", "Cloak"]).play(10);
    let class = |links| game.get("A", &format!("A{}.Class", ".Inventory".repeat(links)));
    assert_eq!([1, 2, 3, 4].map(class), ["Cloak", "Beam", "Pistol", "Hammer"]);
}

#[test]
fn every_command_makes_its_choice_pending_and_calls_put_down() {
    for (command, chosen) in [
        ("SwitchWeapon(4)", "Scatter"),
        ("GetWeapon('Guided')", "Guided"),
        ("PrevWeapon()", "Hammer"),
        ("NextWeapon()", "Beam"),
        ("SwitchToBestWeapon()", "Rocket"),
    ] {
        let game = all().call(20, "A", &format!("A.{command}")).play(22);
        assert_eq!(
            game.story(SERVER, 21, &[Kind::Call, Kind::Set])[1..],
            ["A.PendingWeapon", "Pistol.PutDown", "Pistol.State"]
        );
        assert_eq!(game.get(SERVER, "A.PendingWeapon.Class"), chosen);
        assert_eq!(game.get(SERVER, "A.Weapon.Class"), "Pistol");
    }
}

#[test]
fn with_no_usable_weapon_to_choose_nothing_changes() {
    for command in ["A.SwitchWeapon(3)", "A.GetWeapon('Beam')", "A.SwitchWeapon(4)"] {
        let plan = emptied(armed(&["Beam"]), 0).call(20, "A", "A.SwitchWeapon(1)");
        let game = plan.call(22, "A", command).play(25);
        assert_eq!(game.story(SERVER, 23, &[Kind::Call, Kind::Set]).len(), 1, "{command}");
        assert_eq!(game.get(SERVER, "A.PendingWeapon.Class"), "Hammer");
    }
}

#[test]
fn switch_weapon_takes_the_groups_frontmost_member_and_then_cycles_through_the_group() {
    assert_eq!(after_each(all(), &["SwitchWeapon(5)"; 3]), ["Guided", "Rocket", "Guided"]);
    let other_order = armed(&["Guided", "Rocket"]);
    assert_eq!(after_each(other_order, &["SwitchWeapon(5)"; 2]), ["Rocket", "Guided"]);
}

#[test]
fn switch_weapon_passes_over_a_member_with_no_ammo() {
    assert_eq!(after_each(emptied(all(), 0), &["SwitchWeapon(5)"; 2]), ["Rocket", "Rocket"]);
}

#[test]
fn next_and_prev_step_through_the_weapons_in_the_order_of_the_bar_and_wrap() {
    assert_eq!(
        after_each(all(), &["NextWeapon()"; 6]),
        ["Beam", "Scatter", "Rocket", "Guided", "Hammer", "Pistol"]
    );
    assert_eq!(
        after_each(all(), &["PrevWeapon()"; 6]),
        ["Hammer", "Guided", "Rocket", "Scatter", "Beam", "Pistol"]
    );
}

#[test]
fn next_and_prev_pass_over_a_weapon_with_no_ammo() {
    let commands = ["NextWeapon()", "PrevWeapon()"];
    assert_eq!(after_each(emptied(all(), 1), &commands), ["Scatter", "Pistol"]);
}

#[test]
fn next_and_prev_step_from_the_pending_weapon() {
    let game = all().step(20, "A", "call = 'A.NextWeapon', repeat = 3");
    let game = game.call(23, "A", "A.PrevWeapon()").play(40);
    assert_eq!(
        game.changes(SERVER, "A.PendingWeapon.Class"),
        json!([[21, "Beam"], [22, "Scatter"], [23, "Rocket"], [24, "Scatter"], [29, null]])
    );
}

#[test]
fn the_best_weapon_is_the_usable_one_of_highest_priority() {
    assert_eq!(after_each(emptied(all(), 2), &["SwitchToBestWeapon()"]), ["Scatter"]);
}

#[test]
fn an_idle_weapon_that_has_run_out_switches_to_the_best() {
    let game = armed(&["Beam"]).set(10, SERVER, "A.Weapon.Ammo", 1).fire("A", 20..=40).play(60);
    assert_eq!(game.calls(SERVER, "Pistol.Fire"), [21]);
    assert_eq!(game.calls(SERVER, "A.SwitchToBestWeapon"), [31]);
    assert_eq!(game.changes(SERVER, "A.Weapon.Class"), json!([[39, "Beam"]]));
}

#[test]
fn a_weapon_that_runs_out_does_not_override_a_pending_choice() {
    let plan = armed(&["Beam"]).set(10, SERVER, "A.Weapon.Ammo", 1).fire("A", 20..=20);
    let game = plan.call(22, "A", "A.SwitchWeapon(1)").play(70);
    assert_eq!(game.changes(SERVER, "A.Weapon.Class"), json!([[39, "Hammer"]]));
}
