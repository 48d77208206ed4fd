use crate::support::*;

fn two_players() -> Plan {
    armed(&[]).client("B", "location = [20, 20]")
}

/// Makes a call on one machine, and returns the ticks at which it ran on the server, on its owner
/// A, and on B.
fn where_it_runs(on: &str, call: &str) -> Value {
    let game = two_players().call(20, on, call).play(40);
    json!([SERVER, "A", "B"].map(|machine| game.calls(machine, call.split('(').next().unwrap())))
}

#[test]
fn roles_are_authority_on_the_server_autonomous_for_ones_own_pawn_and_simulated_otherwise() {
    let game = two_players().actor("Gate", "Door", "owner = 'A'").play(20);
    for path in ["A.Role", "A.Weapon.Role", "Gate.Role"] {
        assert_eq!(game.get(SERVER, path), "ROLE_Authority");
        assert_eq!(game.get("B", path), "ROLE_SimulatedProxy");
    }
    assert_eq!(game.get("A", "A.Role"), "ROLE_AutonomousProxy");
    assert_eq!(game.get("A", "A.Weapon.Role"), "ROLE_SimulatedProxy");
    assert_eq!(game.get("A", "Gate.Role"), "ROLE_SimulatedProxy");
}

#[test]
fn an_actor_with_no_remote_role_is_not_replicated_and_a_client_has_authority_over_its_copy() {
    let game = two_players()
        .actor("Gate", "Door", "RemoteRole = 'ROLE_None'")
        .spawn(20, "Secret", "Crate", "RemoteRole = 'ROLE_None'")
        .call(20, SERVER, "Gate.Trigger()")
        .call(30, "A", "Gate.Trigger()")
        .play(40);
    assert_eq!(game.get("A", "Gate.Role"), "ROLE_Authority");
    assert_eq!(game.changes("A", "Gate.bOpen"), json!([[30, true]]));
    assert_eq!(game.changes("B", "Gate.bOpen"), json!([]));
    assert!(game.holds(SERVER, "Secret") && !game.holds("A", "Secret"));
}

#[test]
fn a_clients_world_is_fed_by_packets_alone() {
    let game = two_players().step(20, "A", NOTHING_GETS_DOWN).set(20, SERVER, "B.Health", 1);
    assert_eq!(game.play(200).get("A", "B.Health"), 100);
}

#[test]
fn a_client_owns_every_actor_whose_owner_chain_leads_to_its_pawn() {
    let game = two_players()
        .actor("Key", "Crate", "owner = 'A'")
        .actor("Gate", "Door", "owner = 'Key'")
        .call(20, "B", "Gate.ServerOpen()")
        .call(30, "A", "Gate.ServerOpen()")
        .play(40);
    assert_eq!(game.calls(SERVER, "Gate.ServerOpen"), [31]);
}

#[test]
fn a_plain_function_runs_where_it_is_called_unless_the_actor_is_a_simulated_proxy() {
    let call = "A.TakeDamage(1, 'None')";
    assert_eq!(where_it_runs(SERVER, call), json!([[20], [], []]));
    assert_eq!(where_it_runs("A", call), json!([[], [20], []]));
    assert_eq!(where_it_runs("B", call), json!([[], [], []]));
}

#[test]
fn a_plain_function_is_skipped_even_on_the_owner_of_a_simulated_proxy() {
    let game = two_players().actor("Gate", "Door", "owner = 'A'");
    let game = game.call(20, "A", "Gate.Trigger()").play(30);
    assert_eq!(game.calls("A", "Gate.Trigger"), NEVER);
    assert!(game.why_skipped("A", "Gate.Trigger").contains("not simulated"));
}

#[test]
fn a_simulated_function_runs_where_it_is_called() {
    let call = "A.PlayAnim('bow')";
    assert_eq!(where_it_runs(SERVER, call), json!([[20], [], []]));
    assert_eq!(where_it_runs("A", call), json!([[], [20], []]));
    assert_eq!(where_it_runs("B", call), json!([[], [], [20]]));
}

#[test]
fn a_server_function_runs_on_the_server_alone_and_only_the_owner_can_send_it() {
    let call = "A.ServerEmote('bow')";
    assert_eq!(where_it_runs(SERVER, call), json!([[20], [], []]));
    assert_eq!(where_it_runs("A", call), json!([[21], [], []]));
    assert_eq!(where_it_runs("B", call), json!([[], [], []]));
    let game = two_players().call(20, "B", call).play(30);
    assert!(game.why_skipped("B", "A.ServerEmote").contains("not the owner"));
}

#[test]
fn a_client_function_is_sent_to_the_owner_and_on_a_client_runs_there() {
    let call = "A.ClientMessage('hello')";
    assert_eq!(where_it_runs(SERVER, call), json!([[], [21], []]));
    assert_eq!(where_it_runs("A", call), json!([[], [20], []]));
    assert_eq!(where_it_runs("B", call), json!([[], [], [20]]));
}

#[test]
fn a_client_function_runs_on_the_server_if_there_is_no_owner() {
    let game = two_players().actor("Dummy", "Pawn", "");
    let game = game.call(20, SERVER, "Dummy.ClientMessage('hello')").play(30);
    assert_eq!(game.calls(SERVER, "Dummy.ClientMessage"), [20]);
    assert_eq!(game.calls("A", "Dummy.ClientMessage"), NEVER);
}

#[test]
fn a_multicast_runs_everywhere_if_the_server_calls_it_and_otherwise_only_where_it_is_called() {
    let call = "A.PlayDying()";
    assert_eq!(where_it_runs(SERVER, call), json!([[20], [21], [21]]));
    assert_eq!(where_it_runs("A", call), json!([[], [20], []]));
    assert_eq!(where_it_runs("B", call), json!([[], [], [20]]));
}

#[test]
fn the_arenas_light_weapon_and_item_functions_are_simulated() {
    for call in ["A.Toggle()", "A.NextWeapon()", "A.ChangedWeapon()", "A.Weapon.PutDown()"] {
        let game = two_players().call(20, "B", call).play(21);
        let function = call.trim_end_matches("()").replace("A.Weapon", "Pistol");
        assert_eq!(game.calls("B", &function), [20], "{call}");
    }
}

#[test]
fn the_server_checks_ownership_itself() {
    let game = two_players()
        .actor("Gate", "Door", "owner = 'A'")
        .set(20, "B", "Gate.Owner", "'B'")
        .call(20, "B", "Gate.ServerOpen()")
        .play(40);
    assert_eq!(game.ticks("B", Kind::Send, "Gate.ServerOpen"), [20]);
    assert_eq!(game.get(SERVER, "Gate.bOpen"), false);
    assert!(game.why_skipped(SERVER, "Gate.ServerOpen").contains("not the owner"));
}

#[test]
fn reliable_calls_arrive_once_and_in_order_in_both_directions_whatever_the_link_does() {
    let words = || ["wave", "dance", "dance", "bow"].into_iter().cycle().take(40);
    let expected: Value = words().map(|word| json!([word])).collect();
    for seed in 0..10 {
        let mut plan = armed(&[]).with(&format!("seed = {seed}")).step(10, "A", TERRIBLE);
        for (tick, word) in (20..).zip(words()) {
            plan = plan.call(tick, "A", &format!("A.ServerEmote('{word}')"));
            plan = plan.call(tick, SERVER, &format!("A.ClientMessage('{word}')"));
        }
        let game = plan.play(150);
        assert_eq!(game.arguments(SERVER, "A.ServerEmote"), expected);
        assert_eq!(game.arguments("A", "A.ClientMessage"), expected);
    }
}

#[test]
fn an_unreliable_call_is_lost_with_its_packet_and_a_reliable_one_is_not() {
    let game = two_players()
        .call(20, SERVER, "A.ShowShot([1, 1])")
        .call(20, SERVER, "A.PlayDying()")
        .step(20, "A", "drop = 'down'")
        .step(20, "B", "link = { duplicate = 1 }")
        .play(60);
    assert_eq!(game.calls("A", "A.ShowShot"), NEVER);
    assert_eq!(game.calls("B", "A.ShowShot"), [21]);
    assert_eq!(game.calls("A", "A.PlayDying").len(), 1);
}

#[test]
fn calls_are_never_replayed_for_a_late_joiner() {
    let game = armed(&[]).client("Late", "join = 21").call(20, SERVER, "A.PlayDying()").play(60);
    assert!(game.holds("Late", "A"));
    assert_eq!(game.calls("Late", "A.PlayDying"), NEVER);
}

#[test]
fn a_reliable_call_waits_for_an_actor_that_the_client_has_not_spawned_yet() {
    let game = armed(&[])
        .with("byte_budget = 1")
        .step(20, SERVER, "spawn = { class = 'Door', NetPriority = 99 }, repeat = 8, every = 0")
        .spawn(20, "Dummy", "Pawn", "")
        .call(20, SERVER, "Dummy.PlayDying()")
        .play(60);
    let spawned = game.ticks("A", Kind::Spawn, "Dummy.Pawn");
    assert!(spawned[0] > 25);
    assert_eq!(game.calls("A", "Dummy.PlayDying"), spawned);
}

#[test]
fn a_call_to_an_actor_that_is_destroyed_is_dropped() {
    let game = plan()
        .client("A", SLOW)
        .actor("Gate", "Door", "owner = 'A'")
        .call(20, "A", "Gate.ServerOpen()")
        .step(21, SERVER, "destroy = 'Gate'")
        .call(22, "A", "A.ServerEmote('bow')")
        .play(40);
    assert_eq!(game.calls(SERVER, "Gate.ServerOpen"), NEVER);
    assert_eq!(game.calls(SERVER, "A.ServerEmote"), [25], "later calls are not held up");
}

#[test]
fn a_call_to_an_actor_that_is_not_relevant_is_dropped() {
    let game = armed(&[])
        .spawn(5, "Dummy", "Pawn", "location = [50, 50], NetCullDistance = 5")
        .call(20, SERVER, "Dummy.PlayDying()")
        .set(22, SERVER, "Dummy.Location", "[11, 11]")
        .play(60);
    assert!(game.holds("A", "Dummy"));
    assert_eq!(game.calls("A", "Dummy.PlayDying"), NEVER);
}

#[test]
fn in_one_packet_calls_run_before_variables_are_applied() {
    let game = armed(&[]).set(20, SERVER, "A.Health", 5).call(20, SERVER, "A.PlayDying()").play(30);
    assert_eq!(
        game.story("A", 21, &[Kind::Call, Kind::Receive]),
        ["A.PlayDying", "A.Health", "A.PostNetReceive"]
    );
}

#[test]
fn past_the_bound_on_the_reliable_backlog_only_that_connection_ends_with_that_reason() {
    for (on, call) in [(SERVER, "A.ClientMessage"), ("A", "A.ServerEmote")] {
        let game = two_players()
            .step(20, "A", "link = { loss = 1 }")
            .step(20, on, &format!("call = '{call}', args = ['bow'], repeat = 1100"))
            .play(1130);
        let left: Vec<_> = game.entries(SERVER, Kind::Leave).collect();
        assert_eq!(left.iter().map(|entry| &*entry.name).collect::<Vec<_>>(), ["A"]);
        assert!(left[0].why.as_ref().unwrap().contains("backlog"));
        assert!(game.holds("B", "B") && !game.holds("B", "A"));
    }
}

const SHELL: &str = "script = '''
class Shell extends Actor;
var int Size;
replication { if (bNetInitial) Size; }
reliable multicast function Bang() { log(Size); }
unreliable multicast function Flash() {}
reliable client function Tell() {}
reliable server function ServerHit() {}
class Gunner extends Pawn;
function Burst() {
    local Shell S;
    S = Spawn(class'Shell', self);
    S.Size = 3; S.Bang(); S.Flash(); S.Tell(); S.Destroy();
}
function Dud() { Spawn(class'Shell').Destroy(); }
simulated function Shoot() { Spawn(class'Shell', self).ServerHit(); }
'''";

fn gunners() -> Plan {
    plan().with(SHELL).client("A", "pawn = 'Gunner'").client("B", "")
}

#[test]
fn an_actor_that_is_spawned_called_and_destroyed_in_one_tick_reaches_clients_with_its_calls() {
    let game = gunners().call(20, SERVER, "A.Burst()").play(30);
    for client in ["A", "B"] {
        assert_eq!(game.calls(client, "Shell.Bang"), [21]);
        assert_eq!(game.calls(client, "Shell.Flash"), [21]);
        assert_eq!(game.ticks(client, Kind::Log, "Shell.3"), [21], "its variables came too");
        assert_eq!(game.ticks(client, Kind::Destroy, "Shell.Shell"), [22]);
    }
    assert_eq!([game.calls("A", "Shell.Tell"), game.calls("B", "Shell.Tell")], [vec![21], vec![]]);
    assert_eq!(game.ticks(SERVER, Kind::Destroy, "Shell.Shell"), [20]);
    assert!(game.all_of_class(SERVER, "Shell").is_empty());
}

#[test]
fn an_actor_that_is_spawned_and_destroyed_in_one_tick_with_no_call_is_never_sent() {
    let game = gunners().call(20, SERVER, "A.Dud()").play(30);
    assert_eq!(game.ticks("A", Kind::Spawn, "Shell.Shell"), NEVER);
}

#[test]
fn a_server_call_on_what_only_this_client_has_says_so_and_does_not_blame_the_owner() {
    let game = gunners()
        .actor("Gate", "Door", "owner = 'A', RemoteRole = 'ROLE_None'")
        .call(20, "A", "A.Shoot()")
        .call(20, "A", "Gate.ServerOpen()")
        .play(30);
    assert!(game.why_skipped("A", "Shell.ServerHit").contains("this client spawned Shell"));
    assert!(game.why_skipped("A", "Gate.ServerOpen").contains("Gate is not replicated"));
}

#[test]
fn a_lost_reliable_call_goes_again_once_the_receiver_has_missed_it_and_later_ones_wait() {
    let game = plan()
        .client("A", SLOW)
        .call(20, SERVER, "A.ClientMessage('first')")
        .step(20, "A", "drop = 'down'")
        .call(21, SERVER, "A.ClientMessage('second')")
        .play(40);
    // The second arrives at 24 and shows the gap. The server hears of that at 27.
    assert_eq!(game.calls("A", "A.ClientMessage"), [30, 30]);
    assert_eq!(game.arguments("A", "A.ClientMessage"), json!([["first"], ["second"]]));
}

#[test]
fn an_actor_outlasts_its_destruction_on_a_client_until_its_lost_call_has_run() {
    let game = plan()
        .with(SHELL)
        .client("A", SLOW)
        .spawn(10, "Bomb", "Shell", "")
        .call(20, SERVER, "Bomb.Bang()")
        .step(20, "A", "drop = 'down'")
        .step(21, SERVER, "destroy = 'Bomb'")
        .play(40);
    assert_eq!(game.story("A", 30, &[Kind::Call, Kind::Destroy]), ["Bomb.Bang", "Bomb.Shell"]);
}

/// So many calls of 62 bytes in each of 300 ticks, over a round trip of 400 ms.
fn chatter(calls_a_tick: u32, from: &str, function: &str) -> Game {
    let script = "script = '''
        var int Got;
        reliable client function Down(string Text) { Got++; }
        reliable server function Up(string Text) { Got++; }
    '''";
    let call = format!("call = 'A.{function}', args = ['{}'], repeat = 300", "x".repeat(60));
    let plan = plan().with(script).client("A", "pawn = 'Snippet', link = { delay_ms = 200 }");
    (0..calls_a_tick).fold(plan, |plan, _| plan.step(30, from, &call)).play(337)
}

#[test]
fn a_clean_link_carries_reliable_calls_as_fast_as_the_byte_budget_allows() {
    assert_eq!(chatter(18, SERVER, "Down").get("A", "A.Got"), 18 * 300);
    assert_eq!(chatter(18, "A", "Up").get(SERVER, "A.Got"), 18 * 300);
}

#[test]
fn on_a_clean_link_a_reliable_call_is_sent_once() {
    let extra = chatter(1, SERVER, "Down").bytes_down("A") - chatter(0, "A", "Up").bytes_down("A");
    assert!((60 * 300..70 * 300).contains(&extra), "{extra} bytes");
}
