use crate::support::*;

fn bow_at(tick: u32) -> Plan {
    armed(&[]).client("B", "location = [12, 10]").call(tick, "A", "A.ServerEmote('bow')")
}

#[test]
fn every_client_plays_an_emote_once_for_each_counter_value() {
    let game = bow_at(20).call(30, "A", "A.ServerEmote('bow')").play(60);
    assert_eq!(game.get(SERVER, "A.Emote"), json!({ "Anim": "bow", "Pawn": "A", "Count": 2 }));
    assert_eq!(game.calls(SERVER, "A.PlayAnim"), NEVER);
    for client in ["A", "B"] {
        assert_eq!(game.calls(client, "A.PlayAnim"), [22, 32]);
        assert_eq!(game.arguments(client, "A.PlayAnim"), json!([["bow"], ["bow"]]));
    }
}

#[test]
fn a_change_that_leaves_the_counter_alone_plays_nothing() {
    let game = bow_at(20).set(30, SERVER, "A.Emote.Anim", "'wave'").play(40);
    assert_eq!(game.calls("B", "A.ReplicatedEvent"), [22, 31]);
    assert_eq!(game.calls("B", "A.PlayAnim"), [22]);
}

#[test]
fn an_opening_value_only_records_the_counter() {
    let game = bow_at(20).client("Late", "join = 25").call(50, "A", "A.ServerEmote('wave')");
    assert_eq!(game.play(60).arguments("Late", "A.PlayAnim"), json!([["wave"]]));
}

#[test]
fn an_emote_plays_on_the_pawn_that_it_names_once_that_is_not_none() {
    let game = armed(&[])
        .spawn(5, "Far", "Pawn", "location = [50, 50], NetCullDistance = 5")
        .set(20, SERVER, "A.Emote", "{ Anim = 'bow', Pawn = 'Far', Count = 1 }")
        .set(40, SERVER, "Far.Location", "[11, 11]")
        .set(50, SERVER, "Far.Location", "[50, 50]")
        .set(100, SERVER, "Far.Location", "[11, 11]")
        .play(110);
    assert!(game.why_skipped("A", "A.PlayAnim").contains("None"));
    assert_eq!(game.calls("A", "Far.PlayAnim"), [41]);
}
