//! A pane in words, for those who cannot see it.

use replab_arena::view::{Effect, Particles, Scene, Shape, Thing};

use super::art::weapons::weapon_name;

const MOST_DESCRIBED: usize = 40;

pub fn describe(scene: &Scene) -> String {
    // The player's own pawn comes first, and then the others.
    let rank = |thing: &Thing| match &thing.shape {
        Shape::Pawn(pawn) => u8::from(!pawn.own),
        _ => 2,
    };
    let ranked = (0..3).flat_map(|turn| scene.things.iter().filter(move |t| rank(t) == turn));
    let things: Vec<_> = ranked.filter_map(describe_thing).take(MOST_DESCRIBED).collect();
    if things.is_empty() { "An empty world.".into() } else { things.join(" ") }
}

fn describe_thing(thing: &Thing) -> Option<String> {
    let Thing { name, class, at: [x, y], held, shape, colour, .. } = thing;
    let emitting = |particles: &Particles| match particles.effect {
        Effect::Sparks => format!("has burst {} times", particles.bursts),
        _ => format!("is {}", if particles.active { "on" } else { "off" }),
    };
    let state = match shape {
        Shape::Wall { .. } | Shape::Sign { .. } | Shape::Tracer { .. } => return None,
        Shape::Emitter { spawned: true, .. } => return None,
        Shape::Pawn(_) if !held => return None,
        _ if !held => "does not exist on this machine".into(),
        Shape::Door { open, .. } => format!("is {}", if *open { "open" } else { "shut" }),
        Shape::Plate { pressed: true, .. } => "is pressed".into(),
        Shape::Emitter { particles, .. }
        | Shape::NetworkEmitter { particles: Some(particles), .. } => emitting(particles),
        Shape::Counter { count, .. }
        | Shape::NetworkTrigger { count }
        | Shape::NetworkEmitter { count, .. } => {
            format!("has counted {count}")
        }
        Shape::Pawn(pawn) if pawn.cloaked && !pawn.own => "is cloaked".into(),
        Shape::Pawn(pawn) => {
            let weapon = pawn.weapon.map_or("no weapon", |weapon| weapon_name(weapon.kind));
            let light = if pawn.flashlight { " and its flashlight on" } else { "" };
            format!("is at {x:.0}, {y:.0} with {weapon}, health {}{light}", pawn.health)
        }
        Shape::Pickup { available: false, .. } => "is taken".into(),
        _ => format!("is at {x:.0}, {y:.0}"),
    };
    let colour = if colour.is_empty() { String::new() } else { format!(" ({colour})") };
    Some(format!("{class} {name}{colour} {state}."))
}
