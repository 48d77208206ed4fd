//! Nothing on screen flashes more than three times a second, whatever the game does. Only the
//! picture is held back: the worlds, the trace and the tables keep every change.

use replab_arena::view::{Shape, Thing};
use replab_engine::TICKS_PER_SECOND;

/// The least time from one flash to the next, at full speed.
pub const FLASH_TICKS: f32 = TICKS_PER_SECOND as f32 / 3.0;

/// Puts back the colour and light that a thing had, unless they may change. Returns whether its
/// look now differs.
pub fn hold_look(thing: &mut Thing, was: &Thing, may_change: bool) -> bool {
    let was_lit = light(&mut was.shape.clone()).is_some_and(|is_lit| *is_lit);
    let is_lit = light(&mut thing.shape);
    if may_change {
        return thing.colour != was.colour || is_lit.is_some_and(|is_lit| *is_lit != was_lit);
    }
    if let Some(is_lit) = is_lit {
        *is_lit = was_lit;
    }
    thing.colour = was.colour.clone();
    false
}

fn light(shape: &mut Shape) -> Option<&mut bool> {
    match shape {
        Shape::Pawn(pawn) => Some(&mut pawn.flashlight),
        Shape::Emitter { particles, .. }
        | Shape::NetworkEmitter { particles: Some(particles), .. } => Some(&mut particles.active),
        _ => None,
    }
}
