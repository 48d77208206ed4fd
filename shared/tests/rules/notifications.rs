//! ReplicatedEvent and PostNetReceive, and the structs and references that cause them.

use crate::support::*;

const BOW: &str = "{ Anim = 'bow', Pawn = 'Dummy', Count = 1 }";

fn dummy() -> Plan {
    armed(&[]).spawn(5, "Dummy", "Pawn", "")
}

/// `Far` is out of A's range until tick 40.
fn with_far_pawn() -> Plan {
    dummy().spawn(5, "Far", "Pawn", "location = [50, 50], NetCullDistance = 5").set(
        40,
        SERVER,
        "Far.Location",
        "[11, 11]",
    )
}

#[test]
fn a_repnotify_variable_notifies_once_on_the_client_and_never_on_the_server() {
    let game = dummy().set(20, SERVER, "Dummy.bFlashlightOn", true);
    let game = game.set(30, SERVER, "Dummy.Health", 1).play(60);
    assert_eq!(game.calls("A", "Dummy.ReplicatedEvent"), [21]);
    assert_eq!(game.arguments("A", "Dummy.ReplicatedEvent"), json!([["bFlashlightOn"]]));
    assert_eq!(game.calls(SERVER, "Dummy.ReplicatedEvent"), NEVER);
}

#[test]
fn it_notifies_even_if_the_client_already_held_that_value() {
    let game = dummy().set(20, "A", "Dummy.bFlashlightOn", true);
    let game = game.set(30, SERVER, "Dummy.bFlashlightOn", true).play(40);
    assert_eq!(game.calls("A", "Dummy.ReplicatedEvent"), [31]);
}

#[test]
fn all_values_are_in_place_then_post_net_receive_runs_then_notifications_in_declaration_order() {
    let game = dummy()
        .set(20, SERVER, "Dummy.bFlashlightOn", true)
        .set(20, SERVER, "Dummy.Emote", BOW)
        .play(30);
    assert_eq!(
        game.story("A", 21, &[Kind::Receive, Kind::Call])[..4],
        ["Dummy.Emote", "Dummy.bFlashlightOn", "Dummy.PostNetReceive", "Dummy.ReplicatedEvent"]
    );
    assert_eq!(game.arguments("A", "Dummy.ReplicatedEvent"), json!([["Emote"], ["bFlashlightOn"]]));
}

#[test]
fn opening_values_notify_unless_they_equal_the_starting_value() {
    let game = dummy()
        .actor("Placed", "Pawn", "bFlashlightOn = true")
        .spawn(20, "Lit", "Pawn", "bFlashlightOn = true")
        .play(30);
    assert_eq!(game.calls("A", "Lit.ReplicatedEvent"), [21]);
    assert_eq!(game.calls("A", "Dummy.ReplicatedEvent"), NEVER);
    assert_eq!(game.calls("A", "Placed.ReplicatedEvent"), NEVER);
}

#[test]
fn a_struct_travels_whole_and_notifies_once() {
    let game = dummy()
        .set(20, SERVER, "Dummy.Emote", BOW)
        .set(25, "A", "Dummy.Emote.Anim", "'wave'")
        .set(30, SERVER, "Dummy.Emote.Count", 2)
        .play(40);
    assert_eq!(game.calls("A", "Dummy.ReplicatedEvent"), [21, 31]);
    assert_eq!(game.get("A", "Dummy.Emote"), json!({ "Anim": "bow", "Pawn": "Dummy", "Count": 2 }));
}

#[test]
fn assigning_a_struct_the_same_contents_again_sends_nothing() {
    let game = dummy().set(20, SERVER, "Dummy.Emote", BOW).set(30, SERVER, "Dummy.Emote", BOW);
    assert_eq!(game.play(40).ticks("A", Kind::Receive, "Dummy.Emote"), [21]);
}

#[test]
fn a_reference_resolves_to_the_clients_own_copy() {
    let game = dummy().set(20, SERVER, "A.Emote", BOW).set(20, "A", "Dummy.Health", 7).play(30);
    assert_eq!(game.get("A", "A.Emote.Pawn.Health"), 7);
    assert_eq!(game.get(SERVER, "A.Emote.Pawn.Health"), 100);
}

#[test]
fn a_reference_to_an_actor_that_is_not_replicated_reads_none() {
    for class in ["Counter", "Wall"] {
        let game = dummy().actor("Local", class, "").set(20, SERVER, "Dummy.Owner", "'Local'");
        assert_eq!(game.play(30).received("A", "Dummy.Owner"), json!([[21, null]]), "{class}");
    }
}

#[test]
fn a_variable_resolves_and_notifies_whenever_its_target_arrives() {
    let game = with_far_pawn()
        .set(20, SERVER, "Dummy.Emote.Pawn", "'Far'")
        .set(50, SERVER, "Far.Location", "[50, 50]")
        .set(100, SERVER, "Far.Location", "[11, 11]")
        .play(110);
    assert_eq!(
        game.changes("A", "Dummy.Emote.Pawn"),
        json!([[41, "Far"], [81, null], [101, "Far"]])
    );
    assert_eq!(game.calls("A", "Dummy.ReplicatedEvent"), [21, 41, 101]);
}

#[test]
fn a_variable_that_arrives_with_its_target_notifies_once() {
    let game = with_far_pawn().set(40, SERVER, "Dummy.Emote.Pawn", "'Far'").play(50);
    assert_eq!(game.calls("A", "Dummy.ReplicatedEvent"), [41]);
    assert_eq!(game.get("A", "Dummy.Emote.Pawn"), "Far");
}

#[test]
fn an_actors_first_update_calls_post_net_receive_even_if_no_value_differs() {
    let game = plan()
        .actor("Gate", "Door", "")
        .client("A", TERRIBLE)
        .set(100, SERVER, "Gate.Aim", 90)
        .play(200);
    assert_eq!(game.calls("A", "Gate.PostNetReceive").len(), 1);
    assert!(game.entries("A", Kind::Receive).all(|entry| entry.actor.as_deref() != Some("Gate")));
}

#[test]
fn later_updates_call_post_net_receive_only_if_they_bring_a_variable() {
    let game = dummy()
        .set(20, SERVER, "Dummy.Location", "[1, 1]")
        .call(25, SERVER, "Dummy.PlayDying()")
        .set(30, SERVER, "Dummy.Score", 1)
        .play(80);
    assert_eq!(game.calls("A", "Dummy.PostNetReceive"), [6, 31]);
}
