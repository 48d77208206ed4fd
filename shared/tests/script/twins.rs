//! Script versions of built-in classes do what the built-in ones do, whatever happens.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use replab_lab::{Kind, entry_to_json};

use crate::{ACTRESS, RELAY, run};

/// Three clients on bad links, some of them late, and steps picked from `actions`.
fn random_game(seed: u64, actions: &[&str]) -> String {
    let mut chance = Pcg32::seed_from_u64(seed);
    let mut below = |limit: usize| chance.next_u32() as usize % limit;
    let clients = [("A", 1), ("B", 30), ("C", 90)].map(|(name, latest)| {
        let (join, delay, jitter, loss) = (below(latest), below(150), below(100), below(4));
        format!(
            "{{ name = '{name}', pawn = 'PAWN', join = {join}, link = {{ delay_ms = {delay}, \
             jitter_ms = {jitter}, loss = 0.{loss}, duplicate = 0.1 }} }}"
        )
    });
    let steps: Vec<_> = (0..20)
        .map(|_| {
            let (tick, action, repeat) = (below(100), actions[below(actions.len())], 1 + below(3));
            format!("{{ tick = {tick}, {action}, repeat = {repeat}, every = {} }}", below(3))
        })
        .collect();
    format!(
        "seed = {seed}\nticks = 140\nclient = [{}]\nstep = [{}]\n",
        clients.join(","),
        steps.join(",")
    )
}

/// When, where, on what and with which arguments those functions ran.
fn calls(script: &str, scenario: &str, is_wanted: fn(&str, &str) -> bool) -> Vec<String> {
    let calls = run(script, scenario).trace.into_iter().filter(|entry| {
        entry.kind == Kind::Call && is_wanted(entry.actor.as_deref().unwrap(), &entry.name)
    });
    calls.map(|entry| entry_to_json(&entry).unwrap().to_string()).collect()
}

#[test]
fn a_scripted_network_trigger_makes_the_same_emitter_calls() {
    let actions = [
        "on = 'server', event = 'boom'",
        "on = 'server', event = 'boom'",
        "on = 'server', call = 'Wire.Reset'",
        "on = 'B', event = 'boom'",
        "on = 'B', call = 'Wire.Reset'",
    ];
    let mut total = 0;
    for seed in 0..200 {
        let [built_in, scripted] = ["NetworkTrigger", "Relay"].map(|class| {
            let actors = format!(
                "actor = [
                  {{ name = 'Wire', class = '{class}', Tag = 'boom', Event = 'fx' }},
                  {{ name = 'Sparks', class = 'Emitter', Tag = 'fx' }},
                  {{ name = 'Smoke', class = 'Emitter', Tag = 'FX', Effect = 'smoke' }},
                ]"
            );
            let scenario = random_game(seed, &actions).replace("PAWN", "Pawn") + &actors;
            calls(RELAY, &scenario, |actor, _| ["Sparks", "Smoke"].contains(&actor))
        });
        assert_eq!(built_in, scripted, "seed {seed}");
        total += built_in.len();
    }
    assert!(total > 10_000, "only {total} calls were compared");
}

#[test]
fn a_scripted_emote_plays_the_same_animations() {
    let actions = [
        "on = 'A', call = 'A.ServerEmote', args = ['wave']",
        "on = 'A', call = 'A.ServerEmote', args = ['bow']",
        "on = 'B', call = 'B.ServerEmote', args = ['dance']",
        "on = 'B', call = 'A.ServerEmote', args = ['dance']",
    ];
    let mut total = 0;
    for seed in 0..200 {
        let [built_in, scripted] = ["Pawn", "Actress"].map(|class| {
            let scenario = random_game(seed, &actions).replace("PAWN", class);
            calls(ACTRESS, &scenario, |_, function| function == "PlayAnim")
        });
        assert_eq!(built_in, scripted, "seed {seed}");
        total += built_in.len();
    }
    assert!(total > 2_000, "only {total} calls were compared");
}
