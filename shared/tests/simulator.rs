//! Plays random games over terrible links, heals the links, and demands that every client agree
//! with the server.
//!
//! `REPLAB_SEEDS=10000` plays more games, from `REPLAB_FIRST_SEED` on, and
//! `REPLAB_SEED=17` plays and prints just that one.

use std::fmt::Write;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use replab_lab::{Kind, Run};
use replab_scenario::Scenario;
use serde_json::Value;

const CLIENTS: [&str; 4] = ["A", "B", "C", "D"];
const HEAL_TICK: u32 = 360;
/// Long enough for the last rocket to land and its victim to respawn.
const SETTLED_TICK: u32 = HEAL_TICK + 240;
const TERRIBLE_LINK: &str = "{ delay_ms = 20, jitter_ms = 1000, loss = 0.25, duplicate = 0.25 }";

/// What each machine keeps for itself. Everything else must be equal.
const LOCAL: &str = "Role RemoteRole Aim OldTriggerCount OldResetCount bNotFirstCall bActive Bursts \
    Resets CatchUpTick CatchUpCalls OldEmoteCount Anim AnimEndTick Loadout bUsePlayerStart Message MessageEndTick";
const OWNER_ONLY: &str = "Inventory PendingWeapon Ammo StateTicks bChangeWeapon Knockback";
/// Quick presses on a bad link can leave the owner's own light wrong. That is the pattern's fault.
const NOT_FOR_OWNER: &str = "bFlashlightOn bLightEnabled";

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, limit: u32) -> u32 {
        self.0.next_u32() % limit
    }

    fn pick<'a>(&mut self, from: &[&'a str]) -> &'a str {
        from[self.below(from.len() as u32) as usize]
    }
}

fn random_step(dice: &mut Dice) -> (&'static str, String) {
    let client = dice.pick(&CLIENTS);
    let command =
        dice.pick(&["NextWeapon", "PrevWeapon", "SwitchToBestWeapon", "ThrowWeapon", "Grab"]);
    match dice.below(40) {
        0..8 => ("server", format!("event = 'boom', repeat = {}, every = 0", 1 + dice.below(3))),
        8..12 => {
            ("server", format!("event = '{}'", dice.pick(&["fountain", "show", "count", "spawn"])))
        }
        12..15 => ("server", "call = 'Relay.Reset'".into()),
        15 => ("server", "restart = true".into()),
        16..22 => {
            (client, format!("call = '{client}.SwitchWeapon', args = [{}]", 1 + dice.below(5)))
        }
        22..30 => (client, format!("call = '{client}.{command}'")),
        30..32 => (client, format!("call = '{client}.ServerEmote', args = ['bow']")),
        32..34 => {
            ("server", format!("set = '{client}.NetCullDistance', to = {}", 5 + dice.below(20)))
        }
        34 => {
            ("server", format!("set = '{client}.NetUpdateFrequency', to = {}", 2 + dice.below(20)))
        }
        35 => {
            ("server", format!("spawn = {{ class = 'Crate', location = [{}, 8] }}", dice.below(48)))
        }
        36 => ("server", format!("destroy = '{}'", dice.pick(&["WestCrate", "BeamPickup"]))),
        37 => ("server", format!("call = '{client}.TakeDamage', args = [60, 'None']")),
        _ if dice.below(4) == 0 => (dice.pick(&CLIENTS[1..]), "leave = true".into()),
        _ => (client, format!("input = {{ fire = {} }}", dice.below(2) == 0)),
    }
}

fn random_game(seed: u64) -> String {
    let mut dice = Dice(Pcg32::seed_from_u64(seed));
    let mut text = format!(
        "seed = {seed}\nlevel = 'arena'\nbyte_budget = {}\nactor = [
  {{ name = 'Relay', class = 'NetworkTrigger', Tag = 'boom', Event = 'lit' }},
  {{ name = 'Sparks', class = 'Emitter', Tag = 'lit' }},
  {{ name = 'Smoke', class = 'Emitter', Tag = 'lit', Effect = 'smoke' }},
]\nclient = [\n",
        dice.pick(&["1200", "1200", "60"])
    );
    let mut steps = Vec::new();
    for client in CLIENTS {
        let join = dice.below(2) * dice.below(HEAL_TICK);
        let items = [(); 3]
            .map(|()| dice.pick(&["Beam", "Scatter", "Rocket", "Guided", "Amplifier", "Cloak"]));
        writeln!(text, "  {{ name = '{client}', join = {join}, inventory = {items:?}, link = {TERRIBLE_LINK} }},").unwrap();
        steps.push((0, client, format!("bot = {}", dice.below(4) > 0)));
        for action in ["link = {}", "bot = false", "input = { fire = false }"] {
            steps.push((HEAL_TICK, client, action.into()));
        }
        steps.push((
            HEAL_TICK + 30,
            "server",
            format!("set = '{client}.NetCullDistance', to = 2000"),
        ));
    }
    for _ in 0..80 {
        let (on, action) = random_step(&mut dice);
        steps.push((dice.below(HEAL_TICK), on, action));
    }
    text += "]\nstep = [\n";
    for (tick, on, action) in steps {
        writeln!(text, "  {{ tick = {tick}, on = '{on}', {action} }},").unwrap();
    }
    text + "]\n"
}

fn disagreement(name: &str, client: &Value, server: &Value) -> Option<String> {
    let listed = |list: &str, variable: &str| list.split(' ').any(|word| word == variable);
    let replicated = |machine: &Value| -> Vec<String> {
        let actors = machine.as_object().unwrap().iter();
        actors
            .filter(|(_, actor)| actor["RemoteRole"] != "ROLE_None")
            .map(|(n, _)| n.clone())
            .collect()
    };
    if let Some(ghost) = replicated(client).iter().find(|actor| server.get(actor).is_none()) {
        return Some(format!("{name} still holds {ghost}"));
    }
    for actor in replicated(server) {
        let is_own = actor == name || server[&actor]["Owner"] == name;
        for (variable, truth) in server[&actor].as_object().unwrap() {
            let may_differ = listed(LOCAL, variable)
                || listed(if is_own { NOT_FOR_OWNER } else { OWNER_ONLY }, variable);
            if !may_differ && client[&actor][variable] != *truth {
                return Some(format!(
                    "{name} has {actor}.{variable} = {}, not {truth}",
                    client[&actor][variable]
                ));
            }
        }
    }
    let count = |relay: &str| server[relay]["TriggerCount"].as_u64().unwrap();
    let effects_agree = client["Sparks"]["Bursts"] == count("Relay")
        && client["Smoke"]["bActive"] == (count("Relay") % 2 == 1)
        && client["Fountain"]["bActive"] == (count("Fountain") % 2 == 1)
        && client["ShowSparks"]["Bursts"] == count("BangRelay");
    (!effects_agree).then(|| format!("{name}'s emitters do not match the counters"))
}

fn play(text: &str) -> Result<(), String> {
    let scenario = Scenario::parse(text).map_err(|error| error.to_string())?;
    let mut run = Run::new(&scenario);
    let mut last_disagreement = String::new();
    // A pickup may come back under a pawn and start a switch, in which the owner is rightly a tick
    // ahead. So it looks more than once.
    for look_at in (SETTLED_TICK..).step_by(20).take(6) {
        while run.tick() < look_at {
            for entry in
                run.advance(&scenario).entries.iter().filter(|entry| entry.kind == Kind::Leave)
            {
                if entry.why.as_deref() != Some("The client left.") {
                    return Err(format!("{} was thrown out: {:?}", entry.name, entry.why));
                }
            }
        }
        let machines = run.machines();
        let mut clients = CLIENTS.iter().filter_map(|name| Some((name, machines.get(name)?)));
        assert!(machines["A"].is_object(), "A never leaves");
        match clients.find_map(|(name, client)| disagreement(name, client, &machines["server"])) {
            Some(found) => last_disagreement = found,
            None => return Ok(()),
        }
    }
    Err(last_disagreement)
}

#[test]
fn every_client_agrees_with_the_server_once_the_links_heal() {
    let setting = |name| std::env::var(name).ok().map(|number| number.parse::<u64>().unwrap());
    let only = setting("REPLAB_SEED");
    let first = only.or(setting("REPLAB_FIRST_SEED")).unwrap_or(0);
    let count = if only.is_some() { 1 } else { setting("REPLAB_SEEDS").unwrap_or(200) };
    for seed in first..first + count {
        let game = random_game(seed);
        only.inspect(|_| println!("{game}"));
        play(&game).unwrap_or_else(|failure| panic!("with REPLAB_SEED={seed}: {failure}"));
    }
}

#[test]
fn a_weapon_that_was_thrown_away_keeps_no_predicted_state() {
    assert_eq!(play(&random_game(2261)), Ok(()));
}
