use crate::support::*;

fn spawner(settings: &str) -> Plan {
    let settings = format!("Tag = 'go', Effect = 'fire', location = [5, 6], {settings}");
    plan().actor("Spawner", "EmitterSpawner", &settings).client("A", "").client("B", "")
}

#[test]
fn event_sources_exist_on_the_server_only_and_emitters_on_clients_only() {
    for (class, is_on_server) in [
        ("Trigger", true),
        ("Counter", true),
        ("ScriptedTrigger", true),
        ("Emitter", false),
        ("EmitterSpawner", false),
    ] {
        let game = plan().actor("It", class, "").client("A", "").play(20);
        assert_eq!(game.holds(SERVER, "It"), is_on_server, "{class}");
        assert_eq!(game.holds("A", "It"), !is_on_server, "{class}");
    }
}

#[test]
fn the_server_cannot_spawn_an_emitter() {
    let game = plan().client("A", "").spawn(20, "Puff", "Emitter", "").play(30);
    assert!(!game.holds(SERVER, "Puff") && !game.holds("A", "Puff"));
    assert!(game.why_skipped(SERVER, "Spawn").contains("clients only"));
}

#[test]
fn a_server_event_aimed_straight_at_an_emitter_does_nothing_and_is_explained() {
    let game = relay("").client("A", "").event(20, "lit", 1).play(40);
    assert_eq!(game.get("A", "Sparks.Bursts"), 0);
    assert!(game.why_skipped(SERVER, "Sparks.lit").contains("NetworkTrigger"));
}

#[test]
fn no_particle_crosses_the_wire() {
    let level = relay("").client("A", "").event(20, "boom", 1);
    let busy = level.clone().step(25, "A", "event = 'lit', repeat = 30").play(60);
    assert_eq!(busy.get("A", "Sparks.Bursts"), 31);
    assert_eq!(busy.bytes_down("A"), level.play(60).bytes_down("A"));
}

#[test]
fn sparks_burst_and_the_other_effects_toggle() {
    let twice = |effect: &str| {
        let level = plan().actor("It", "Emitter", &format!("Tag = 'go', Effect = '{effect}'"));
        level.client("A", "").step(20, "A", "event = 'go', repeat = 2, every = 5").play(30)
    };
    assert_eq!(twice("sparks").changes("A", "It.Bursts"), json!([[20, 1], [25, 2]]));
    assert_eq!(twice("sparks").changes("A", "It.bActive"), json!([]));
    for effect in ["smoke", "fire", "fountain"] {
        assert_eq!(twice(effect).changes("A", "It.bActive"), json!([[20, true], [25, false]]));
    }
}

#[test]
fn reset_clears_an_emitter_and_restores_its_initial_setting() {
    let game = relay("")
        .actor("Torch", "Emitter", "Tag = 'lit', Effect = 'fire', bActive = true")
        .client("A", "")
        .step(20, "A", "event = 'lit'")
        .call(25, "A", "Relay.DoClientReset()")
        .play(30);
    assert_eq!(game.changes("A", "Sparks.Bursts"), json!([[20, 1], [25, 0]]));
    assert_eq!(game.changes("A", "Smoke.bActive"), json!([[20, true], [25, false]]));
    assert_eq!(game.changes("A", "Torch.bActive"), json!([[20, false], [25, true]]));
}

#[test]
fn each_trigger_of_a_spawner_spawns_a_running_emitter_that_one_client_alone_holds() {
    let game = spawner("").step(20, "A", "event = 'go', repeat = 2").play(400);
    let emitters = game.all_of_class("A", "Emitter");
    assert_eq!(emitters.len(), 2);
    for emitter in emitters {
        let shown = ["Effect", "bActive", "Location", "Role"].map(|key| &emitter[key]);
        assert_eq!(json!(shown), json!(["fire", true, [5, 6], "ROLE_Authority"]));
    }
    assert!(game.all_of_class("B", "Emitter").is_empty());
    assert!(game.all_of_class(SERVER, "Emitter").is_empty());
}

#[test]
fn a_spawned_emitter_ends_with_its_life_span_or_the_spawners_reset() {
    let game = spawner("LifeSpan = 1")
        .step(20, "A", "event = 'go', repeat = 3, every = 15")
        .call(55, "A", "Spawner.Reset()")
        .play(100);
    assert_eq!(game.ticks("A", Kind::Destroy, "Emitter.Emitter"), [50, 55, 55]);
}

#[test]
fn past_sixty_four_spawned_emitters_the_oldest_goes() {
    let game = spawner("").step(20, "A", "event = 'go', repeat = 70").play(100);
    let names = |kind| {
        let emitters = game.entries("A", kind).filter(|entry| &*entry.name == "Emitter");
        emitters.map(|entry| entry.actor.clone()).collect::<Vec<_>>()
    };
    assert_eq!(game.all_of_class("A", "Emitter").len(), 64);
    assert_eq!(names(Kind::Destroy), names(Kind::Spawn)[..6]);
}

#[test]
fn a_weapon_impact_spawns_a_short_lived_emitter_on_each_client_and_none_on_the_server() {
    let game = armed(&[]).client("B", "location = [15, 10]").fire("A", 20..=20).play(90);
    for client in ["A", "B"] {
        assert_eq!(game.ticks(client, Kind::Spawn, "Emitter.Emitter").len(), 1);
        assert!(game.all_of_class(client, "Emitter").is_empty());
    }
    assert_eq!(game.ticks(SERVER, Kind::Spawn, "Emitter.Emitter"), NEVER);
}

#[test]
fn a_network_emitter_counts_on_the_server_and_acts_on_its_own_particles_on_clients() {
    let game = plan()
        .actor("Both", "NetworkEmitter", "Tag = 'go', Event = 'lit', Effect = 'sparks'")
        .actor("Bystander", "Emitter", "Tag = 'lit'")
        .client("A", "")
        .client("Late", "join = 50")
        .event(20, "go", 3)
        .call(30, SERVER, "Both.Reset()")
        .event(40, "go", 2)
        .play(70);
    assert_eq!(game.changes(SERVER, "Both.TriggerCount"), json!([[20, 3], [30, 0], [40, 2]]));
    assert_eq!(game.changes(SERVER, "Both.Bursts"), json!([]));
    assert_eq!(game.changes("A", "Both.Bursts"), json!([[21, 3], [31, 0], [41, 2]]));
    assert_eq!(game.get("Late", "Both.Bursts"), 2);
    assert_eq!(game.calls("A", "Bystander.Trigger"), NEVER);
    assert_eq!(game.calls("A", "Bystander.Reset"), NEVER);
}
