//! Plays random games over terrible links, heals the links, and demands that every client agree
//! with the server.
//!
//! `REPLAB_SEEDS=10000` plays more games, from `REPLAB_FIRST_SEED` on, and
//! `REPLAB_SEED=17` plays and prints just that one.

mod arena;
mod calls;
mod game;
mod oracle;
mod scripts;

use std::ops::Range;
use std::panic::catch_unwind;
use std::thread;

use replab_lab::{Kind, Run};
use replab_scenario::Scenario;

use calls::CallLog;
use game::{Dice, HEAL_TICK};

/// Long enough for the last rocket to land and its victim to respawn.
const SETTLED_TICK: u32 = HEAL_TICK + 240;

fn random_game(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let mut game = arena::random_game(seed, &mut dice);
    scripts::add_to(&mut game, &mut dice);
    game.settings.push(format!("ticks = {SETTLED_TICK}"));
    game.text()
}

fn play(text: &str) -> Result<(), String> {
    let scenario = Scenario::parse(text).map_err(|error| error.to_string())?;
    let mut run = Run::new(&scenario);
    let mut calls = CallLog::default();
    let mut outcome = Ok(());
    // A pickup may come back under a pawn and start a switch, in which the owner is rightly a tick
    // ahead. So it looks more than once.
    for look_at in (SETTLED_TICK..).step_by(20).take(6) {
        while run.tick() < look_at {
            for entry in run.advance(&scenario).entries {
                if entry.kind == Kind::Leave && entry.why.as_deref() != Some("The client left.") {
                    return Err(format!("{} was thrown out: {:?}", entry.name, entry.why));
                }
                calls.note(&entry)?;
            }
        }
        outcome = oracle::check(&run.machines());
        if outcome.is_ok() {
            break;
        }
    }
    outcome.and_then(|()| calls.check_none_is_missing())
}

/// Returns a line for each game that fails.
fn play_on_every_core(seeds: Range<u64>) -> Vec<String> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let failure = |seed| {
        // The seed matters most when the engine panics.
        let outcome = catch_unwind(|| play(&random_game(seed))).unwrap_or(Err("a panic".into()));
        outcome.err().map(|why| format!("with REPLAB_SEED={seed}: {why}"))
    };
    thread::scope(|scope| {
        let start = |core| {
            let share = seeds.clone().skip(core).step_by(cores);
            scope.spawn(move || Vec::from_iter(share.filter_map(failure)))
        };
        let threads: Vec<_> = (0..cores).map(start).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn every_client_agrees_with_the_server_once_the_links_heal() {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let only = setting("REPLAB_SEED");
    let first = only.or(setting("REPLAB_FIRST_SEED")).unwrap_or(0);
    let count = if only.is_some() { 1 } else { setting("REPLAB_SEEDS").unwrap_or(200) };
    only.inspect(|seed| println!("{}", random_game(*seed)));
    let failures = play_on_every_core(first..first + count);
    assert!(failures.is_empty(), "{} games failed:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn a_weapon_that_was_thrown_away_keeps_no_predicted_state() {
    assert_eq!(play(&arena::random_game(2261, &mut Dice::new(2261)).text()), Ok(()));
}

#[test]
fn a_late_close_does_not_drop_a_call_for_the_next_actor_in_its_slot() {
    assert_eq!(play(&random_game(3282)), Ok(()));
}

#[test]
fn the_next_actor_in_a_slot_does_not_overtake_the_last_ones_calls() {
    assert_eq!([4619, 7513].map(|seed| play(&random_game(seed))), [Ok(()), Ok(())]);
}
