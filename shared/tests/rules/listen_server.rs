use crate::support::*;

/// H is the host, and B a client that is three ticks away.
fn hosted(plan: Plan) -> Plan {
    plan.client("H", "host = true, location = [10, 10]")
        .client("B", &format!("location = [14, 10], {SLOW}"))
}

#[test]
fn the_host_has_a_pawn_in_the_servers_world_from_the_first_tick() {
    let game = hosted(plan()).play(30);
    assert_eq!(game.get_at(0, "H", "H.Role"), "ROLE_Authority");
    assert_eq!(game.get("H", "B.Role"), "ROLE_Authority");
    assert_eq!(game.get("B", "H.Role"), "ROLE_SimulatedProxy");
    assert_eq!(game.bytes_down("H"), 0);
}

#[test]
fn a_server_event_aimed_straight_at_an_emitter_works_for_the_host_alone() {
    let game = hosted(plan().actor("Sparks", "Emitter", "Tag = 'boom'")).event(20, "boom", 1);
    let game = game.play(40);
    assert_eq!(game.changes("H", "Sparks.Bursts"), json!([[20, 1]]));
    assert_eq!(game.get("B", "Sparks.Bursts"), 0);
    assert_eq!(game.why_skipped(SERVER, "Sparks.boom"), "");
}

#[test]
fn what_a_spawner_spawns_for_the_host_is_not_replicated() {
    let plan = plan().actor("Vent", "EmitterSpawner", "Tag = 'boom', Effect = 'smoke'");
    let game = hosted(plan).event(20, "boom", 2).play(40);
    assert_eq!(game.all_of_class(SERVER, "Emitter").len(), 2);
    assert_eq!(game.all_of_class("B", "Emitter").len(), 0);
}

#[test]
fn a_network_trigger_fires_and_resets_its_event_for_the_host_at_once() {
    for settings in ["", "bClassic = true"] {
        let game = hosted(relay(settings)).event(20, "boom", 3).call(30, SERVER, "Relay.Reset()");
        let game = game.play(40);
        assert_eq!(game.changes("H", "Sparks.Bursts"), json!([[20, 3], [30, 0]]));
        assert_eq!(game.changes("B", "Sparks.Bursts"), json!([[23, 3], [33, 0]]));
        assert_eq!(game.calls(SERVER, "Relay.PostNetReceive"), NEVER);
    }
}

#[test]
fn a_network_emitter_has_particles_for_the_host() {
    let plan = plan().actor("Fire", "NetworkEmitter", "Tag = 'boom', Effect = 'fire'");
    let game = hosted(plan).event(20, "boom", 1).step(30, "H", "restart = true").play(40);
    assert_eq!(game.changes("H", "Fire.bActive"), json!([[20, true], [30, false]]));
    assert_eq!(game.changes("B", "Fire.bActive"), json!([[23, true], [33, false]]));
}

#[test]
fn a_server_function_that_is_dropped_for_a_client_works_for_the_host() {
    let game = hosted(plan().actor("Gate", "Door", ""))
        .call(20, "B", "Gate.ServerOpen()")
        .call(30, "H", "Gate.ServerOpen()")
        .play(40);
    assert!(game.why_skipped("B", "Gate.ServerOpen").contains("not the owner"));
    assert_eq!(game.changes("B", "Gate.bOpen"), json!([[33, true]]));
}

#[test]
fn a_client_function_runs_on_the_server_if_the_host_is_the_owner() {
    let game = hosted(plan())
        .call(20, SERVER, "H.ClientMessage('hello')")
        .call(20, SERVER, "B.ClientMessage('hello')")
        .play(30);
    assert_eq!(game.calls(SERVER, "H.ClientMessage"), [20]);
    assert_eq!(game.ticks(SERVER, Kind::Send, "H.ClientMessage"), NEVER);
    assert_eq!(game.calls(SERVER, "B.ClientMessage"), NEVER);
    assert_eq!(game.calls("B", "B.ClientMessage"), [23]);
}

#[test]
fn the_host_sees_lights_and_emotes_with_no_replicated_event() {
    let game = hosted(plan())
        .call(20, "H", "H.Toggle()")
        .call(20, "B", "B.Toggle()")
        .call(30, "H", "H.ServerEmote('bow')")
        .call(30, "B", "B.ServerEmote('wave')")
        .play(40);
    assert_eq!(game.changes("H", "H.bLightEnabled"), json!([[20, true]]));
    assert_eq!(game.changes("H", "B.bLightEnabled"), json!([[23, true]]));
    assert_eq!(game.calls(SERVER, "H.ServerToggle"), NEVER);
    assert_eq!(game.calls(SERVER, "H.PlayAnim"), [30]);
    assert_eq!(game.calls(SERVER, "B.PlayAnim"), [33]);
    assert_eq!(game.calls("B", "H.PlayAnim"), [33]);
    assert!(game.entries(SERVER, Kind::Call).all(|call| &*call.name != "ReplicatedEvent"));
}

#[test]
fn the_hosts_inputs_and_commands_act_in_the_same_tick_even_without_prediction() {
    let game = hosted(plan().with("rules = { prediction = false, predict_weapons = false }"))
        .walk("H", 20..22, [0, 1])
        .call(30, "H", "H.SwitchWeapon(1)")
        .play(60);
    assert_eq!(game.changes(SERVER, "H.Location"), json!([[20, [10, 10.2]], [21, [10, 10.4]]]));
    assert_eq!(game.calls(SERVER, "Pistol.PutDown"), [30]);
    assert_eq!(game.calls(SERVER, "H.ChangedWeapon"), [38]);
    assert_eq!(game.get("B", "H.Weapon.Class"), "Hammer");
}

#[test]
fn the_host_sees_each_shot_once_whoever_fires_it() {
    for shooter in ["H", "B"] {
        let game = hosted(plan()).fire(shooter, 20..=20).play(40);
        for on in [SERVER, "B"] {
            let tracers = game.entries(on, Kind::Spawn).filter(|spawn| &*spawn.name == "Tracer");
            assert_eq!(tracers.count(), 1, "{shooter}'s shot on {on}");
        }
    }
}

#[test]
fn a_bot_can_play_the_host() {
    let game = hosted(plan()).step(0, "H", "bot = true").play(200);
    assert_ne!(game.get(SERVER, "H.Location"), json!([10, 10]));
    assert!(!game.calls(SERVER, "Pistol.Fire").is_empty());
}

#[test]
fn joining_and_leaving_move_only_the_hosts_pawn() {
    let game = relay("").client("H", "host = true, join = 20").client("B", "");
    let game =
        game.event(10, "boom", 1).step(30, "H", "leave = true").event(35, "boom", 1).play(40);
    assert_eq!(game.changes("B", "H.Health"), json!([[21, 100], [31, null]]));
    assert_eq!(game.get("H", "Sparks.Bursts"), 2);
    assert_eq!(game.get("B", "Sparks.Bursts"), 2);
}

#[test]
fn a_step_on_the_hosts_link_is_skipped_with_the_reason() {
    let game = hosted(plan()).step(20, "H", SLOW).step(20, "H", "drop = 'up'").play(30);
    for action in ["link", "drop"] {
        assert!(game.why_skipped(SERVER, action).contains("no link"));
    }
}

#[test]
fn a_script_sees_a_listen_server_and_whom_the_host_controls() {
    let script = "script = '''class Spy extends Pawn;
        simulated function Look() { log(Level.NetMode @ IsLocallyControlled()); }'''";
    let game = plan()
        .with(script)
        .client("H", "host = true, pawn = 'Spy'")
        .client("B", "pawn = 'Spy'")
        .call(20, "H", "H.Look()")
        .call(20, "H", "B.Look()")
        .play(30);
    let said: Vec<_> = game.entries(SERVER, Kind::Log).map(|log| &*log.name).collect();
    assert_eq!(said, ["NM_ListenServer True", "NM_ListenServer False"]);
}
