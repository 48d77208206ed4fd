use crate::support::*;

fn crate_at(x: f32) -> Plan {
    armed(&["Beam"]).actor("Box", "Crate", &format!("location = [{x}, 10]"))
}

fn carrying() -> Plan {
    crate_at(11.0).call(16, "A", "A.Grab()")
}

#[test]
fn grab_picks_up_a_crate_within_two_metres() {
    let grabbed =
        |x| crate_at(x).call(20, "A", "A.Grab()").play(30).get("A", "A.CarriedDecoration");
    assert_eq!(grabbed(12.0), "Box");
    assert_eq!(grabbed(12.01), json!(null));
}

#[test]
fn a_crate_goes_along_until_grab_drops_it() {
    let game = carrying().walk("A", 20..70, [0, 1]).call(45, "A", "A.Grab()").play(80);
    assert_eq!(game.changes(SERVER, "A.CarriedDecoration"), json!([[17, "Box"], [46, null]]));
    assert_eq!(game.get("A", "Box.Location")[1], 15);
}

#[test]
fn grab_needs_a_weapon_of_mass_twenty_or_less() {
    for (class, carried) in [("Beam", json!("Box")), ("Hammer", json!(null))] {
        let game = crate_at(11.0).call(16, "A", &format!("A.GetWeapon('{class}')"));
        let game = game.call(50, "A", "A.Grab()").play(60);
        assert_eq!(game.get(SERVER, "A.CarriedDecoration"), carried, "{class}");
    }
}

#[test]
fn a_carried_crate_cannot_be_grabbed_by_somebody_else() {
    let game = carrying().client("B", "location = [11, 11]").call(20, "B", "B.Grab()").play(30);
    assert_eq!(game.get(SERVER, "B.CarriedDecoration"), json!(null));
}

#[test]
fn a_heavy_weapon_drops_the_crate_at_changed_weapon_and_not_at_the_key_press() {
    let game = carrying().call(20, "A", "A.SwitchWeapon(1)").play(40);
    assert_eq!(game.changes(SERVER, "A.CarriedDecoration"), json!([[17, "Box"], [29, null]]));
    let mut story = game.story(SERVER, 29, &[Kind::Call, Kind::Set]);
    story.retain(|entry| entry.starts_with("A."));
    assert_eq!(
        story[..5],
        [
            "A.ChangedWeapon",
            "A.PlayWeaponSwitch",
            "A.DropDecoration",
            "A.CarriedDecoration",
            "A.Weapon"
        ]
    );
}

#[test]
fn a_weapon_of_mass_exactly_twenty_keeps_the_crate() {
    let game = carrying().call(20, "A", "A.SwitchWeapon(3)").play(50);
    assert_eq!(game.get(SERVER, "A.Weapon.Mass"), 20);
    assert_eq!(game.get(SERVER, "A.CarriedDecoration"), "Box");
}

#[test]
fn cycling_past_a_heavy_weapon_keeps_the_crate() {
    let game = carrying().step(20, "A", "call = 'A.PrevWeapon', repeat = 2").play(50);
    assert_eq!(game.get_at(21, SERVER, "A.PendingWeapon.Class"), "Hammer");
    assert_eq!(game.get(SERVER, "A.CarriedDecoration"), "Box");
}
