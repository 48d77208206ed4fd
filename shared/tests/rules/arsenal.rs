use crate::support::*;

/// A has this weapon up and idle by tick 45.
fn holding(class: &str) -> Plan {
    armed(&[class]).call(16, "A", &format!("A.GetWeapon('{class}')"))
}

fn target(plan: Plan, location: [f32; 2]) -> Plan {
    plan.actor("Target", "Pawn", &format!("location = {location:?}"))
}

fn is_hurt(game: &Game) -> bool {
    game.get(SERVER, "Target.Health") != 100
}

#[test]
fn a_pawn_spawns_with_hammer_and_pistol_and_the_pistol_is_up_and_idle() {
    let game = armed(&[]).play(6);
    for machine in [SERVER, "A"] {
        assert_eq!(game.get(machine, "A.Weapon.Class"), "Pistol");
        assert_eq!(game.get(machine, "A.Weapon.State"), "Idle");
        assert_eq!(game.get(machine, "A.Weapon.Ammo"), 30);
        assert_eq!(game.get(machine, "A.Inventory.Inventory.Class"), "Hammer");
        assert_eq!(game.get(machine, "A.Inventory.Inventory.Inventory"), json!(null));
    }
}

#[test]
fn each_weapon_has_its_group_mass_priority_and_ammo() {
    let game = armed(&["Beam", "Scatter", "Rocket", "Guided"]).play(10);
    for (class, stats) in [
        ("Hammer", [1, 30, 1, 0]),
        ("Pistol", [2, 15, 2, 30]),
        ("Beam", [3, 20, 3, 20]),
        ("Scatter", [4, 60, 5, 10]),
        ("Rocket", [5, 100, 6, 6]),
        ("Guided", [5, 100, 4, 2]),
    ] {
        let weapon = &game.all_of_class("A", class)[0];
        let found = ["InventoryGroup", "Mass", "Priority", "Ammo"].map(|key| &weapon[key]);
        assert_eq!(json!(found), json!(stats), "{class}");
    }
}

#[test]
fn a_held_button_fires_each_weapon_at_its_own_rate() {
    for (class, ticks) in
        [("Hammer", 15), ("Pistol", 10), ("Beam", 30), ("Scatter", 24), ("Rocket", 27)]
    {
        let game = holding(class).fire("A", 50..=50 + 2 * ticks).play(150);
        let shots = game.calls(SERVER, &format!("{class}.Fire"));
        assert_eq!(shots, [51, 51 + ticks, 51 + 2 * ticks], "{class}");
    }
}

#[test]
fn the_hammer_has_a_short_range_and_knocks_back() {
    let swing = |x| target(holding("Hammer"), [x, 10.0]).fire("A", 50..=50).play(80);
    assert!(is_hurt(&swing(11.5)) && !is_hurt(&swing(14.0)));
    assert!(swing(11.5).get(SERVER, "Target.Location")[0].as_f64().unwrap() > 12.5);
}

#[test]
fn pistol_and_beam_hit_instantly_and_the_beam_reaches_further() {
    let shoot = |class, x| target(holding(class), [x, 10.0]).fire("A", 50..=50).play(60);
    assert_eq!(shoot("Pistol", 25.0).calls(SERVER, "Target.TakeDamage"), [51]);
    assert_eq!(shoot("Pistol", 60.0).calls(SERVER, "Target.TakeDamage"), NEVER);
    assert_eq!(shoot("Beam", 60.0).calls(SERVER, "Target.TakeDamage"), [51]);
}

#[test]
fn a_wall_stops_a_shot() {
    for class in ["Pistol", "Scatter", "Rocket"] {
        let plan = target(holding(class), [16.0, 10.0]).fire("A", 50..=50);
        assert!(is_hurt(&plan.clone().play(90)), "{class}");
        let wall = "location = [15, 10], Size = [0.5, 10]";
        assert!(!is_hurt(&plan.actor("Cover", "Wall", wall).play(90)), "{class}");
    }
}

#[test]
fn scatter_fires_a_fan_of_projectiles_for_one_round_of_ammo() {
    let game = holding("Scatter").fire("A", 50..=50).play(58);
    let pellets = game.all_of_class(SERVER, "Pellet");
    let sideways: Vec<_> = pellets.iter().map(|p| p["Location"][1].as_f64().unwrap()).collect();
    assert!(sideways.iter().any(|y| *y < 9.5) && sideways.iter().any(|y| *y > 10.5));
    assert_eq!(game.get(SERVER, "A.Weapon.Ammo"), 9);
}

#[test]
fn a_rocket_takes_time_and_its_splash_hurts_a_pawn_that_it_misses() {
    let game = target(holding("Rocket"), [19.0, 11.5])
        .actor("Cover", "Wall", "location = [20.5, 10], Size = [1, 10]")
        .fire("A", 50..=50)
        .play(90);
    assert!(matches!(game.calls(SERVER, "Target.TakeDamage")[..], [60..80]));
}

#[test]
fn guided_stays_in_firing_while_its_missile_flies_which_is_three_seconds_at_most() {
    let game = holding("Guided").fire("A", 50..=50).play(160);
    assert_eq!(game.ticks(SERVER, Kind::Spawn, "Missile.Missile"), [51]);
    assert_eq!(game.ticks(SERVER, Kind::Destroy, "Missile.Missile"), [141]);
    assert_eq!(game.get_at(140, SERVER, "A.Weapon.State"), "Firing");
    assert_eq!(game.get_at(141, SERVER, "A.Weapon.State"), "Idle");
}

#[test]
fn a_missile_is_steered_by_its_pawns_aim() {
    let plan = target(holding("Guided"), [14.5, 22.0]).fire("A", 50..=50);
    assert!(!is_hurt(&plan.clone().play(160)));
    assert!(is_hurt(&plan.step(55, "A", "input = { aim = 90 }").play(160)));
}

#[test]
fn a_shot_with_no_range_hits_nobody_at_a_distance() {
    let plan = target(armed(&[]), [40.0, 40.0]).set(16, SERVER, "A.Weapon.Range", 0);
    assert!(!is_hurt(&plan.fire("A", 20..=20).play(30)));
}

#[test]
fn a_shot_from_far_off_the_floor_goes_nowhere() {
    let plan = armed(&[]).client("B", "").set(16, SERVER, "A.Location", "[10000, 10000]");
    let game = plan.step(16, "A", "input = { aim = 135 }").fire("A", 20..=20).play(30);
    assert_eq!(game.arguments("B", "A.ShowShot"), json!([[[10000, 10000]]]));
}

#[test]
fn news_of_a_kill_reaches_the_killer_however_long_the_victims_name() {
    let name = "é".repeat(100);
    let plan = target(armed(&[]), [15.0, 10.0]).set(16, SERVER, "Target.Health", 1);
    let game = plan.set(16, SERVER, "Target.Name", format!("'{name}'")).fire("A", 20..=20).play(30);
    assert_eq!(
        game.arguments("A", "A.ClientMessage"),
        json!([[format!("You got {}", &name[8..])]])
    );
}
