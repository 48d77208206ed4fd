//! Random play in the arena: joining, leaving, triggers, weapons and culling.

use crate::game::{CLIENTS, Dice, Game, HEAL_TICK};

const TERRIBLE_LINK: &str = "{ delay_ms = 20, jitter_ms = 1000, loss = 0.25, duplicate = 0.25 }";

pub fn random_game(seed: u64, dice: &mut Dice) -> Game {
    let mut game = Game::default();
    let budget = dice.pick(&[1200, 1200, 60]);
    game.settings.push(format!("seed = {seed}\nlevel = 'arena'\nbyte_budget = {budget}"));
    game.actors = vec![
        "name = 'Relay', class = 'NetworkTrigger', Tag = 'boom', Event = 'lit'".into(),
        "name = 'Sparks', class = 'Emitter', Tag = 'lit'".into(),
        "name = 'Smoke', class = 'Emitter', Tag = 'lit', Effect = 'smoke'".into(),
    ];
    for client in CLIENTS {
        add_client(&mut game, client, dice);
    }
    for _ in 0..80 {
        let (on, action) = random_step(dice);
        game.step(dice.below(HEAL_TICK), on, &action);
    }
    game
}

fn add_client(game: &mut Game, client: &str, dice: &mut Dice) {
    let join = dice.below(2) * dice.below(HEAL_TICK);
    let items =
        [(); 3].map(|()| dice.pick(&["Beam", "Scatter", "Rocket", "Guided", "Amplifier", "Cloak"]));
    game.clients.push(format!(
        "name = '{client}', join = {join}, inventory = {items:?}, link = {TERRIBLE_LINK}"
    ));
    game.step(0, client, &format!("bot = {}", !dice.one_in(4)));
    for action in ["link = {}", "bot = false", "input = { fire = false }"] {
        game.step(HEAL_TICK, client, action);
    }
    game.step(HEAL_TICK + 30, "server", &format!("set = '{client}.NetCullDistance', to = 2000"));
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
        _ if dice.one_in(4) => (dice.pick(&CLIENTS[1..]), "leave = true".into()),
        _ => (client, format!("input = {{ fire = {} }}", dice.one_in(2))),
    }
}
