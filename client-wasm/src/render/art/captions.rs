//! The words and numbers that go with each thing.

use macroquad::math::{Vec2, vec2};
use replab_arena::view::{Anim, Item, Pawn, Shape};

use super::weapons::weapon_name;
use crate::render::labels::{Kind, Labels};
use crate::render::timeline::Figure;

const NO_EMITTER: &str = "no emitter here";
/// In a crowd only this many pawns have their names over them, or the names would hide the game.
const MOST_NAMES: usize = 12;

/// The pawns nearest to `focus` are the ones that get names.
pub fn caption(labels: &mut Labels, figures: &[Figure], focus: Vec2, shows_names: bool) {
    let pawns = figures.iter().filter(|f| f.thing.held && matches!(f.thing.shape, Shape::Pawn(_)));
    let pawns: Vec<Vec2> = pawns.map(|figure| figure.pose.at).collect();
    for Figure { thing, pose } in figures {
        let mut put = |kind, offset: Vec2, text: &str| {
            let at = pose.at + offset;
            if pawns.iter().any(|&pawn| hides(pawn - at, kind)) {
                return;
            }
            if !shows_names || kind != Kind::Caption {
                return labels.put(thing.key, kind, at, text);
            }
            labels.put(thing.key, kind, at, &thing.name);
            if !thing.name.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text)) {
                let kind = if text == NO_EMITTER { Kind::Absence } else { Kind::Class };
                labels.put(thing.key, kind, at, text);
            }
        };
        let below = |metres: f32| vec2(0.0, metres);
        match &thing.shape {
            Shape::Sign { size, text } => {
                put(Kind::Sign, vec2(0.45, 0.3) - Vec2::from(*size) / 2.0, text);
            }
            Shape::Plate { radius, shootable, .. } => {
                let text = if *shootable { "target" } else { "plate" };
                put(Kind::Caption, below(radius * 0.9 + 0.15), text);
            }
            Shape::NetworkTrigger { count } | Shape::NetworkEmitter { count, .. } => {
                put(Kind::Count, Vec2::ZERO, &count.to_string());
                put(Kind::Caption, below(1.05), &thing.class);
            }
            Shape::Counter { count, goal } => {
                // A machine that does not hold the Counter cannot know how far it has got.
                let count = if thing.held { count.to_string() } else { "?".into() };
                put(Kind::Count, below(-0.1), &format!("{count}/{goal}"));
                put(Kind::Caption, below(1.05), &thing.class);
            }
            Shape::Emitter { spawned: true, .. } => {}
            Shape::Emitter { .. } if !thing.held => put(Kind::Caption, below(1.05), NO_EMITTER),
            Shape::Emitter { .. }
            | Shape::EmitterSpawner { .. }
            | Shape::ScriptedTrigger { .. } => {
                put(Kind::Caption, below(1.05), &thing.class);
            }
            Shape::Door { size, .. } if shows_names => {
                put(Kind::Caption, below(size[1] / 2.0 + 0.2), &thing.class);
            }
            Shape::Marker => {
                put(Kind::Caption, below(0.6), if shows_names { &thing.class } else { &thing.name })
            }
            Shape::Pickup { item, available: true } => put(Kind::Caption, below(0.9), name(*item)),
            Shape::Pawn(pawn) if thing.held => {
                let distance = |at: &Vec2| at.distance_squared(focus);
                let nearer = pawns.iter().filter(|other| distance(other) < distance(&pose.at));
                nameplate(put, &thing.name, pawn, nearer.count() < MOST_NAMES);
            }
            _ => {}
        }
    }
}

/// Labels lie above the canvas, so words on the floor would show through a pawn that stands on them.
fn hides(pawn_from_label: Vec2, kind: Kind) -> bool {
    match kind {
        Kind::Count => pawn_from_label.length() < 0.7,
        Kind::Caption => (pawn_from_label - vec2(0.0, 0.3)).abs().cmplt(vec2(1.8, 0.7)).all(),
        _ => false,
    }
}

fn name(item: Item) -> &'static str {
    match item {
        Item::Weapon(kind) => weapon_name(kind),
        Item::Amplifier => "Amplifier",
        Item::Cloak => "Cloak",
    }
}

fn nameplate(mut put: impl FnMut(Kind, Vec2, &str), name: &str, pawn: &Pawn, is_near: bool) {
    if pawn.cloaked && !pawn.own {
        return;
    }
    let (initial, rest) = name.split_at(name.chars().next().map_or(0, char::len_utf8));
    let shows_initial = !pawn.dead && !pawn.cloaked;
    if shows_initial {
        put(Kind::Initial, Vec2::ZERO, initial);
    }
    if is_near && (!rest.is_empty() || !shows_initial) {
        put(Kind::Name, vec2(0.0, -0.95), name);
    }
    if let Some(anim) = pawn.anim.filter(|_| is_near) {
        let text = match anim {
            Anim::Wave => "waves",
            Anim::Dance => "dances",
            Anim::Bow => "bows",
        };
        put(Kind::Emote, vec2(0.0, -0.95), text);
    }
}
