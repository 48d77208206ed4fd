use crate::support::*;

fn gate() -> Plan {
    armed(&[]).actor("Gate", "Door", "").actor("Dummy", "Pawn", "")
}

#[test]
fn variables_go_from_the_server_to_clients_and_never_back() {
    let game = gate().client("B", "").set(20, SERVER, "A.Score", 3).set(20, "A", "A.Health", 999);
    let game = game.play(60);
    assert_eq!(game.received("B", "A.Score"), json!([[21, 3]]));
    assert_eq!(game.get(SERVER, "A.Health"), 100);
    assert_eq!(game.get("B", "A.Health"), 100);
}

#[test]
fn pending_weapon_the_inventory_chain_and_ammo_go_to_the_owner_alone() {
    let game = armed(&[])
        .client("B", "")
        .set(20, SERVER, "A.Weapon.Ammo", 7)
        .call(20, SERVER, "A.SwitchWeapon(1)")
        .play(25);
    for (path, for_owner, for_others) in [
        ("A.PendingWeapon.Class", json!("Hammer"), json!(null)),
        ("A.Inventory.Class", json!("Pistol"), json!(null)),
        ("A.Weapon.Inventory.Class", json!("Hammer"), json!(null)),
        ("A.Weapon.Ammo", json!(7), json!(30)),
    ] {
        assert_eq!((game.get("A", path), game.get("B", path)), (for_owner, for_others), "{path}");
    }
}

#[test]
fn an_initial_only_variable_comes_with_the_first_update_and_never_again() {
    let game = gate()
        .client("Late", "join = 40")
        .spawn(20, "Shell", "Warhead", "Instigator = 'A', Speed = 0, location = [50, 50]")
        .set(30, SERVER, "Shell.Instigator", "'Dummy'")
        .play(60);
    assert_eq!(game.received("A", "Shell.Instigator"), json!([[21, "A"]]));
    assert_eq!(game.get("Late", "Shell.Instigator"), "Dummy");
}

#[test]
fn an_emitters_state_goes_nowhere() {
    let game = gate().actor("Both", "NetworkEmitter", "Effect = 'fire'");
    assert_eq!(game.set(20, SERVER, "Both.bActive", true).play(40).get("A", "Both.bActive"), false);
}

#[test]
fn a_spawned_actors_settings_come_with_its_first_update() {
    let game = gate()
        .spawn(20, "Both", "NetworkEmitter", "Tag = 'in', Event = 'out', Effect = 'fire'")
        .event(20, "in", 1)
        .play(22);
    let actor = &game.actors("A")["Both"];
    let settings = ["Tag", "Event", "Effect", "bActive"].map(|key| &actor[key]);
    assert_eq!(json!(settings), json!(["in", "out", "fire", true]));
}

#[test]
fn only_what_differs_from_what_was_last_sent_goes_out() {
    let game = gate().set(20, SERVER, "Dummy.Health", 50).set(20, SERVER, "Dummy.Score", 0);
    let game = game.set(30, SERVER, "Dummy.Health", 50).play(40);
    assert_eq!(game.story("A", 21, &[Kind::Receive]), ["Dummy.Health"]);
    assert_eq!(game.received("A", "Dummy.Health"), json!([[21, 50]]));
}

#[test]
fn a_placed_actor_starts_from_the_levels_values_and_a_spawned_one_from_its_classs() {
    let game = plan()
        .client("Late", "join = 20")
        .actor("Placed", "Door", "bOpen = true")
        .actor("Shut", "Door", "bOpen = true")
        .set(10, SERVER, "Shut.bOpen", false)
        .spawn(10, "Spawned", "Door", "bOpen = true")
        .spawn(10, "Plain", "Door", "bOpen = false")
        .play(40);
    for (door, arrivals, is_open) in
        [("Placed", 0, true), ("Shut", 1, false), ("Spawned", 1, true), ("Plain", 0, false)]
    {
        let path = format!("{door}.bOpen");
        assert_eq!(game.ticks("Late", Kind::Receive, &path).len(), arrivals, "{door}");
        assert_eq!(game.get("Late", &path), is_open, "{door}");
    }
}

#[test]
fn values_in_between_are_never_seen() {
    let game = (1..=3).fold(gate(), |plan, score| plan.set(20, SERVER, "Dummy.Score", score));
    assert_eq!(game.play(40).received("A", "Dummy.Score"), json!([[21, 3]]));
}

#[test]
fn a_change_that_is_undone_between_two_checks_sends_nothing() {
    let game = gate().set(20, SERVER, "Gate.bOpen", true).set(20, SERVER, "Gate.bOpen", false);
    let game = game.play(40);
    assert_eq!(game.received("A", "Gate.bOpen"), json!([]));
    assert_eq!(game.bytes_down("A"), gate().play(40).bytes_down("A"));
}

#[test]
fn a_clients_own_write_stands_until_the_servers_value_changes() {
    let game = gate()
        .set(20, "A", "Dummy.Health", 5)
        .set(40, SERVER, "Dummy.Score", 1)
        .set(50, SERVER, "Dummy.Health", 100)
        .set(100, SERVER, "Dummy.Health", 99)
        .play(110);
    assert_eq!(game.changes("A", "Dummy.Health"), json!([[20, 5], [101, 99]]));
}

#[test]
fn on_a_terrible_link_a_client_ends_with_the_current_value_and_never_goes_back() {
    for seed in 0..10 {
        let plan = gate().with(&format!("seed = {seed}")).step(10, "A", TERRIBLE);
        let plan = (1..=50).fold(plan, |plan, n| plan.set(20 + n, SERVER, "Dummy.Score", n));
        let seen = plan.play(150).values_from(20, "A", "Dummy.Score");
        assert!(seen.is_sorted_by_key(Value::as_i64), "seed {seed}: {seen:?}");
        assert_eq!(seen.last().unwrap(), 50);
    }
}

#[test]
fn zero_one_zero_ends_at_zero_though_the_acknowledgement_of_the_one_is_lost() {
    let plan = gate().step(20, "A", NOTHING_GETS_UP).set(20, SERVER, "Dummy.Score", 1).set(
        25,
        SERVER,
        "Dummy.Score",
        0,
    );
    assert_eq!(plan.clone().play(40).received("A", "Dummy.Score"), json!([[21, 1], [26, 0]]));

    let zero_is_lost_too = plan.step(25, "A", "drop = 'down'").step(30, "A", PERFECT).play(60);
    assert_eq!(zero_is_lost_too.get_at(26, "A", "Dummy.Score"), 1);
    assert_eq!(zero_is_lost_too.get("A", "Dummy.Score"), 0);
}

#[test]
fn a_lost_value_is_sent_again_though_nothing_else_happens() {
    let game = gate().set(20, SERVER, "Gate.bOpen", true).step(20, "A", "drop = 'down'").play(30);
    let arrivals = game.ticks("A", Kind::Receive, "Gate.bOpen");
    assert!(matches!(arrivals[..], [22..=25]), "{arrivals:?}");
}

#[test]
fn an_update_carries_all_of_its_actors_unacknowledged_variables() {
    let game = gate()
        .set(20, SERVER, "Dummy.Score", 1)
        .step(20, "A", "drop = 'down'")
        .set(21, SERVER, "Dummy.Health", 2)
        .play(30);
    assert_eq!(
        game.story("A", 22, &[Kind::Receive, Kind::Call]),
        ["Dummy.Score", "Dummy.Health", "Dummy.PostNetReceive"]
    );
}

#[test]
fn an_update_that_was_overtaken_is_dropped() {
    let game = gate()
        .step(20, "A", "link = { delay_ms = 300 }")
        .set(20, SERVER, "Dummy.Score", 1)
        .step(21, "A", PERFECT)
        .set(21, SERVER, "Dummy.Score", 2)
        .play(50);
    assert_eq!(game.received("A", "Dummy.Score"), json!([[22, 2]]));
}

#[test]
fn a_resent_value_that_was_already_applied_neither_writes_nor_notifies() {
    let game = gate()
        .step(20, "A", NOTHING_GETS_UP)
        .set(20, SERVER, "Dummy.bFlashlightOn", true)
        .set(25, "A", "Dummy.bFlashlightOn", false)
        .set(30, SERVER, "Dummy.Score", 1)
        .step(40, "A", PERFECT)
        .play(80);
    assert_eq!(game.get("A", "Dummy.Score"), 1);
    assert_eq!(game.changes("A", "Dummy.bFlashlightOn"), json!([[21, true], [25, false]]));
    assert_eq!(game.calls("A", "Dummy.ReplicatedEvent"), [21]);
}

#[test]
fn a_new_owner_is_sent_the_owner_only_variables_that_changed_before() {
    let plan = armed(&[]).spawn(5, "It", "Pawn", "").set(30, SERVER, "It.Owner", "'A'");
    let game = plan.play(40);
    assert_eq!(game.get_at(29, "A", "It.Inventory"), Value::Null);
    assert_eq!(game.get("A", "It.Inventory"), game.get(SERVER, "It.Inventory"));
    assert_ne!(game.get("A", "It.Inventory"), Value::Null);
}
