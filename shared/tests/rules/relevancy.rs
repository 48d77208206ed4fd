use crate::support::*;

/// A is out of `It`'s range from tick 20, and back in it at tick 80.
fn away_and_back(plan: Plan) -> Plan {
    plan.set(20, SERVER, "A.Location", "[50, 50]").set(80, SERVER, "A.Location", "[10, 10]")
}

const NEARBY: &str = "location = [12, 12], NetCullDistance = 10";

#[test]
fn an_actor_is_relevant_if_it_is_in_range_always_relevant_or_owned_by_the_viewer() {
    for (settings, for_a, for_b) in [
        ("location = [20, 10]", true, false),
        ("location = [20.01, 10]", false, false),
        ("location = [60, 10], bAlwaysRelevant = true", true, true),
        ("location = [60, 10], owner = 'A'", true, false),
        ("location = [10, 50], owner = 'A'", true, true),
        ("location = [10, 50], owner = 'A', bOnlyRelevantToOwner = true", true, false),
        ("owner = 'A', bOnlyRelevantToOwner = true, bAlwaysRelevant = true", true, false),
    ] {
        let game = armed(&[])
            .client("B", "location = [10, 50]")
            .spawn(20, "It", "Door", &format!("NetCullDistance = 10, {settings}"))
            .play(30);
        assert_eq!((game.holds("A", "It"), game.holds("B", "It")), (for_a, for_b), "{settings}");
    }
}

#[test]
fn nothing_is_culled_until_a_scenario_asks() {
    let game = plan().client("A", "location = [1, 1]").client("B", "location = [63, 63]").play(99);
    assert!(game.holds("A", "B"));
}

#[test]
fn a_spawned_actor_is_destroyed_after_a_second_out_of_range_and_returns_as_a_new_actor() {
    let plan = armed(&[]).spawn(5, "It", "Door", NEARBY).set(10, "A", "It.bOpen", true);
    let game = away_and_back(plan).play(90);
    assert_eq!(game.ticks("A", Kind::Destroy, "It.Door"), [51]);
    assert_eq!(game.ticks("A", Kind::Spawn, "It.Door"), [6, 81]);
    assert_eq!(game.get("A", "It.bOpen"), false, "the old copy's write went with it");
}

#[test]
fn an_actor_that_is_back_within_its_relevant_timeout_is_never_destroyed() {
    let plan = armed(&[]).spawn(5, "It", "Door", &format!("{NEARBY}, RelevantTimeout = 2.5"));
    assert_eq!(away_and_back(plan).play(200).ticks("A", Kind::Destroy, "It.Door"), NEVER);
}

#[test]
fn a_placed_actor_stays_stale_out_of_range_and_catches_up_on_return() {
    let plan = armed(&[]).actor("It", "Door", NEARBY).set(60, SERVER, "It.bOpen", true);
    assert_eq!(away_and_back(plan).play(90).changes("A", "It.bOpen"), json!([[81, true]]));
}

#[test]
fn a_joiner_is_told_which_placed_actors_were_destroyed() {
    let game = plan()
        .actor("Gone", "Crate", "")
        .actor("Kept", "Crate", "")
        .client("Late", &format!("join = 30, {TERRIBLE}"))
        .step(20, SERVER, "destroy = 'Gone'")
        .play(150);
    assert!(game.holds("Late", "Kept") && !game.holds("Late", "Gone"));
}

#[test]
fn a_carried_item_is_relevant_when_its_pawn_is() {
    let plan = armed(&[]).spawn(5, "It", "Pawn", NEARBY);
    let game = away_and_back(plan).play(90);
    assert_eq!(game.ticks("A", Kind::Destroy, "Pistol.Pistol"), [51]);
    assert_eq!(game.ticks("A", Kind::Destroy, "Hammer.Hammer"), [51]);
    assert_eq!(game.get_at(81, "A", "It.Weapon.Class"), "Pistol");
}

#[test]
fn a_leavers_pawn_and_items_are_destroyed() {
    let game = armed(&["Beam", "Cloak"]).client("B", "").step(20, "A", "leave = true").play(30);
    for machine in [SERVER, "B"] {
        let actors = game.actors(machine);
        let classes: Vec<_> = actors.as_object().unwrap().values().map(|a| &a["Class"]).collect();
        assert_eq!(classes, ["Pawn", "Hammer", "Pistol"]);
        assert!(game.holds(machine, "B"));
    }
}

#[test]
fn a_placed_actor_that_changed_back_while_out_of_range_is_set_right_on_return() {
    let plan = armed(&[]).actor("It", "Door", NEARBY).set(17, SERVER, "It.bOpen", true);
    let game = away_and_back(plan).set(60, SERVER, "It.bOpen", false).play(90);
    assert_eq!(game.received("A", "It.bOpen"), json!([[18, true], [81, false]]));
}

#[test]
fn a_placed_actor_catches_up_though_its_last_update_was_acknowledged_out_of_range() {
    let plan = plan().client("A", &format!("location = [10, 10], {SLOW}"));
    let plan = plan.actor("It", "Door", NEARBY).set(48, SERVER, "It.bOpen", true);
    let game = away_and_back(plan).set(70, SERVER, "It.bOpen", false).play(100);
    assert_eq!(game.get_at(70, "A", "It.bOpen"), true);
    assert_eq!(game.get("A", "It.bOpen"), false);
}

#[test]
fn an_actor_that_comes_into_range_between_two_checks_brings_its_current_values() {
    let plan = armed(&[]).spawn(5, "It", "Door", &format!("{NEARBY}, NetUpdateFrequency = 1"));
    let plan = plan.set(70, SERVER, "It.bOpen", true).set(75, SERVER, "It.bOpen", false);
    let game = away_and_back(plan).set(85, SERVER, "It.bOpen", true).play(130);
    assert_eq!(game.get_at(81, "A", "It.bOpen"), false);
    assert_eq!(game.get("A", "It.bOpen"), true);
}

#[test]
fn a_placed_actor_that_is_destroyed_before_the_first_tick_ends_is_destroyed_on_clients() {
    let plan = armed(&[]).actor("Gone", "Crate", "").step(0, SERVER, "destroy = 'Gone'");
    assert!(!plan.play(20).holds("A", "Gone"));
}

#[test]
fn a_returning_actor_whose_first_update_is_lost_still_gets_its_older_values() {
    let game = plan()
        .client("A", &format!("location = [10, 10], {SLOW}"))
        .spawn(5, "It", "Door", &format!("{NEARBY}, RelevantTimeout = 0, bOpen = true"))
        .set(30, SERVER, "A.Location", "[50, 50]")
        .set(32, SERVER, "A.Location", "[10, 10]")
        .step(32, "A", "drop = 'down'")
        .play(60);
    assert_eq!(game.ticks("A", Kind::Spawn, "It.Door").len(), 2);
    assert_eq!(game.get("A", "It.bOpen"), true);
}

/// `Secret` is owned by `Middle`, which A owns, and is relevant to its owner alone.
fn secret_of_a() -> Plan {
    plan().client("A", "").client("B", "").spawn(10, "Middle", "Actor", "Owner = 'A'").spawn(
        10,
        "Secret",
        "Door",
        "Owner = 'Middle', bOnlyRelevantToOwner = true",
    )
}

#[test]
fn destroying_the_middle_of_an_owner_chain_takes_its_end_from_the_owner() {
    let game = secret_of_a().step(30, SERVER, "destroy = 'Middle'").play(70);
    assert_eq!(game.get_at(29, "A", "Secret.bOpen"), false);
    assert!(!game.holds("A", "Secret"));
}

#[test]
fn giving_away_the_middle_of_an_owner_chain_gives_away_its_end() {
    let game = secret_of_a().set(30, SERVER, "Middle.Owner", "'B'").play(70);
    assert!(game.holds("B", "Secret") && !game.holds("A", "Secret"));
}

#[test]
fn an_item_whose_carrier_is_destroyed_is_relevant_by_its_own_settings_again() {
    let game = plan()
        .client("A", "location = [5, 5]")
        .spawn(10, "Porter", "Pawn", "location = [50, 50], NetCullDistance = 5")
        .spawn(10, "Box", "Crate", "Carrier = 'Porter'")
        .step(30, SERVER, "destroy = 'Porter'")
        .play(40);
    assert_eq!(game.ticks("A", Kind::Spawn, "Box.Crate"), [31]);
}
