use crate::support::*;

fn flips_every_tick(plan: Plan, door: &str, settings: &str) -> Plan {
    let flip = format!("call = '{door}.Trigger', repeat = 300");
    plan.actor(door, "Door", settings).step(20, SERVER, &flip)
}

/// Actors that change every tick, with room for one update in each packet.
fn competing(priorities: &[(&str, u32)]) -> Game {
    let mut plan = armed(&[]).with("byte_budget = 1");
    for (name, priority) in priorities {
        plan = plan.actor(name, "NetworkTrigger", &format!("NetPriority = {priority}"));
        plan = plan.step(20, SERVER, &format!("call = '{name}.Trigger', repeat = 200"));
    }
    plan.play(220)
}

#[test]
fn by_default_an_actor_is_checked_every_tick() {
    let game = flips_every_tick(armed(&[]), "Gate", "").play(25);
    assert_eq!(game.ticks("A", Kind::Receive, "Gate.bOpen"), [21, 22, 23, 24]);
}

#[test]
fn net_update_frequency_caps_how_often_an_actor_is_checked() {
    let game = flips_every_tick(armed(&[]), "Gate", "NetUpdateFrequency = 2").play(90);
    let arrivals = game.ticks("A", Kind::Receive, "Gate.bOpen");
    assert!(arrivals.len() >= 4 && arrivals.windows(2).all(|t| t[1] - t[0] == 15), "{arrivals:?}");
}

#[test]
fn the_byte_budget_spreads_updates_over_ticks_and_loses_none() {
    let arrivals = |budget: u32| {
        let plan = armed(&[]).with(&format!("byte_budget = {budget}"));
        let doors = "spawn = { class = 'Door', Tag = 'twenty bytes of text' }, repeat = 30";
        let game = plan.step(20, SERVER, &format!("{doors}, every = 0")).play(80);
        game.ticks("A", Kind::Spawn, "Door.Door")
    };
    assert_eq!(arrivals(1200), [21; 30]);
    let squeezed = arrivals(100);
    assert_eq!(squeezed.len(), 30);
    assert!(squeezed.chunk_by(|a, b| a == b).all(|packet| packet.len() <= 5), "{squeezed:?}");
}

#[test]
fn due_actors_go_in_order_of_priority() {
    let game = competing(&[("Low", 4), ("High", 6), ("Middle", 5)]);
    let first = |name| game.ticks("A", Kind::Receive, &format!("{name}.TriggerCount"))[0];
    assert_eq!(["High", "Middle", "Low"].map(first), [21, 22, 23]);
}

#[test]
fn waiting_raises_an_actors_turn_so_that_none_starves() {
    let game = competing(&[("Low", 1), ("High", 10)]);
    let arrivals = game.ticks("A", Kind::Receive, "Low.TriggerCount");
    assert!(arrivals.len() >= 15, "{arrivals:?}");
    assert!(arrivals.windows(2).all(|t| (10..=11).contains(&(t[1] - t[0]))), "{arrivals:?}");
}
