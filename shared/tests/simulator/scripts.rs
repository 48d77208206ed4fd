//! Random use of `classes.uc`: variables, calls, timers, spawning, destroying and changes of owner.

use crate::game::{CLIENTS, Dice, Game, HEAL_TICK};

/// Each has the tick at which it is spawned. The level places those with none.
type Gadgets = [(&'static str, Option<u32>)];

const PLACED: [&str; 3] = ["PlacedBeacon", "PlacedOne", "PlacedTwo"];
const SPAWNED: [&str; 8] = ["BeaconOne", "BeaconTwo", "One", "Two", "Three", "Four", "Five", "Six"];
const ENGINES: [&str; 2] = ["ue3", "ue5"];
/// By then the last fuse has burnt, so no actor changes hands any more.
const PROBE_TICK: u32 = HEAL_TICK + 150;

pub fn add_to(game: &mut Game, dice: &mut Dice) {
    game.settings.push(format!("rules = {{ engine = '{}' }}", dice.pick(&ENGINES)));
    game.settings.push(format!("script = '''\n{}'''", include_str!("classes.uc")));
    game.clients.iter_mut().for_each(|client| *client += ", pawn = 'Player'");

    for name in PLACED {
        let owner = dice.pick(&CLIENTS);
        game.actors.push(new_gadget(name, owner, dice));
    }
    let mut gadgets = Vec::from(PLACED.map(|name| (name, None)));
    for name in SPAWNED {
        let tick = dice.below(HEAL_TICK);
        let owner = random_owner(&gadgets, tick, dice);
        game.step(tick, "server", &format!("spawn = {{ {} }}", new_gadget(name, owner, dice)));
        if dice.one_in(10) {
            game.step(tick, "server", &format!("destroy = '{name}'"));
        }
        gadgets.push((name, Some(tick)));
    }

    for number in 1..=120 {
        // Some come in a burst, so that they share a packet.
        let tick = if dice.one_in(3) { dice.below(6) * 59 } else { dice.below(HEAL_TICK) };
        let (on, action) = match dice.below(5) {
            0..2 => random_call(number, &gadgets, tick, dice),
            2..4 => ("server", random_assignment(number, &gadgets, tick, dice)),
            _ => ("server", random_change(number, &gadgets, tick, dice)),
        };
        game.step(tick, on, &action);
    }
    // Not in every game, since a late update could also mend what a lost one left wrong.
    if dice.one_in(2) {
        game.step(PROBE_TICK, "server", "event = 'probe'");
    }
}

fn is_beacon(name: &str) -> bool {
    name.contains("Beacon")
}

fn new_gadget(name: &str, owner: &str, dice: &mut Dice) -> String {
    let class = match dice.below(3) {
        _ if is_beacon(name) => "class = 'Beacon'",
        0 => "class = 'Gadget', bOnlyRelevantToOwner = true",
        1 => "class = 'Gadget', NetCullDistance = 15",
        _ => "class = 'Gadget'",
    };
    let (location, number) = ([dice.below(48), dice.below(27)], dice.below(100));
    format!(
        "name = '{name}', {class}, owner = '{owner}', location = {location:?}, AtFirst = {number}"
    )
}

/// One that has been spawned by that tick. It may be destroyed, and then the step does nothing.
fn random_gadget(gadgets: &Gadgets, tick: u32, dice: &mut Dice) -> &'static str {
    let spawned: Vec<_> = gadgets.iter().filter(|(_, since)| *since <= Some(tick)).collect();
    dice.pick(&spawned).0
}

fn random_owner(gadgets: &Gadgets, tick: u32, dice: &mut Dice) -> &'static str {
    match dice.below(8) {
        0 => "None",
        1..4 => dice.pick(&CLIENTS),
        _ => random_gadget(gadgets, tick, dice),
    }
}

fn random_call(
    number: u32,
    gadgets: &Gadgets,
    tick: u32,
    dice: &mut Dice,
) -> (&'static str, String) {
    let (client, gadget) = (dice.pick(&CLIENTS), random_gadget(gadgets, tick, dice));
    let (on, actor, route) = match dice.below(8) {
        0..2 => (client, client, "Up"),
        2..4 => ("server", client, "Down"),
        4 => (client, gadget, "Up"),
        5 => ("server", gadget, "Down"),
        _ => ("server", gadget, "ToAll"),
    };
    let delivery = if dice.one_in(4) { "Unreliable" } else { "Reliable" };
    (on, format!("call = '{actor}.{delivery}{route}', args = [{number}]"))
}

fn random_assignment(number: u32, gadgets: &Gadgets, tick: u32, dice: &mut Dice) -> String {
    let [gadget, other] = [(); 2].map(|()| random_gadget(gadgets, tick, dice));
    match dice.below(10) {
        // Few values, so that a variable often returns to an earlier one.
        0..6 => {
            let variable = dice.pick(&["ForAll", "ForOwner", "ForOthers", "Level"]);
            format!("set = '{gadget}.{variable}', to = {}", dice.below(3))
        }
        6 => format!("set = '{gadget}.Friend', to = '{}'", dice.pick(&[other, other, "None"])),
        7 => format!("call = '{gadget}.Write', args = [{number}, '{other}']"),
        8 => format!("call = '{gadget}.StartBeating', args = [{}]", 1 + dice.below(20)),
        _ => format!("set = '{gadget}.NetUpdateFrequency', to = {}", 2 + dice.below(20)),
    }
}

/// Changes which actors there are, or whom they are relevant to.
fn random_change(number: u32, gadgets: &Gadgets, tick: u32, dice: &mut Dice) -> String {
    let gadget = random_gadget(gadgets, tick, dice);
    match dice.below(16) {
        0 => format!("destroy = '{gadget}'"),
        1 => format!("call = '{gadget}.LightFuse', args = [{}]", dice.pick(&[0.05, 0.5, 2.0])),
        2..4 => format!("call = '{gadget}.Breed', args = [{number}, {}]", dice.one_in(2)),
        // That is the middle of a chain, if the gadget has bred.
        4 => format!("destroy = '{gadget}.Friend'"),
        5 => format!("call = '{gadget}.Flash', args = [{number}]"),
        6..9 if !is_beacon(gadget) => {
            format!("set = '{gadget}.bOnlyRelevantToOwner', to = {}", dice.one_in(2))
        }
        9 => format!("set = '{gadget}.NetCullDistance', to = {}", dice.pick(&[8, 20, 2000])),
        _ => format!("set = '{gadget}.Owner', to = '{}'", random_owner(gadgets, tick, dice)),
    }
}
