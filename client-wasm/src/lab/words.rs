//! The Lab in words: its sentences as elements, and a pane for those who cannot see it.

use replab_shared::lab::{Machine, Phrase, Word};
use replab_shared::view::{Effect, Particles, Scene, Shape, Thing};

use super::Desk;
use crate::dom::*;

const MOST_DESCRIBED: usize = 40;

pub fn phrase(desk: Desk, phrase: &Phrase) -> View {
    phrase.0.iter().fold(View::default(), |sentence, word| match word {
        Word::Plain(text) => sentence.text(text),
        Word::Code(code) => sentence.child(el("code").text(code)),
        Word::Client(client, name) => sentence
            .child(el("b.who").attr("style", desk.style(Machine::Client(*client))).text(name)),
    })
}

pub fn describe(scene: &Scene) -> String {
    let things: Vec<_> =
        scene.things.iter().filter_map(describe_thing).take(MOST_DESCRIBED).collect();
    if things.is_empty() { "An empty world.".into() } else { things.join(" ") }
}

fn describe_thing(Thing { name, class, at: [x, y], held, shape, .. }: &Thing) -> Option<String> {
    let emitting = |particles: &Particles| match particles.effect {
        Effect::Sparks => format!("has burst {} times", particles.bursts),
        _ => format!("is {}", if particles.active { "on" } else { "off" }),
    };
    let state = match shape {
        Shape::Wall { .. } | Shape::Sign { .. } | Shape::Tracer { .. } => return None,
        Shape::Emitter { spawned: true, .. } => return None,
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
        Shape::Pawn(pawn) => {
            let light = if pawn.flashlight { " and its flashlight on" } else { "" };
            format!("is at {x:.0}, {y:.0} with health {}{light}", pawn.health)
        }
        Shape::Pickup { available: false, .. } => "is taken".into(),
        _ => format!("is at {x:.0}, {y:.0}"),
    };
    Some(format!("{class} {name} {state}."))
}
