//! What a player can ask of a pawn.

use crate::engine::{Field, Value, Vec2};
use crate::game::pawn::movement::{WALK_SPEED, at_most};
use crate::game::pawn::{carrying, switching};
use crate::wire::{AIM_STEPS, Input};

/// What a player holds down during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    walk: Vec2,
    aim: u16,
    fire: bool,
}

impl Controls {
    /// `movement` is a direction, and is shortened to a length of 1 if it is longer.
    /// `aim_degrees` turns from +x towards +y.
    pub fn new(movement: [f32; 2], aim_degrees: f32, fire: bool) -> Self {
        let [x, y] = movement.map(f64::from);
        let scale = f64::from(WALK_SPEED) / (x * x + y * y).sqrt().max(1.0);
        let steps = f64::from(aim_degrees) / 360.0 * f64::from(AIM_STEPS);
        Self {
            walk: at_most(Vec2::rounded(x * scale, y * scale), WALK_SPEED),
            aim: (steps.round() as i64).rem_euclid(AIM_STEPS.into()) as u16,
            fire,
        }
    }

    pub(crate) fn into_input(self, saw: Option<u32>) -> Input {
        Input { walk: self.walk, aim: self.aim, fire: self.fire, saw, commands: Vec::new() }
    }
}

/// A key press. It travels in the numbered input stream, so none is lost and they apply in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Command {
    /// Selects the next weapon of a group, from 1 to 5.
    SwitchWeapon(u8),
    /// Selects the usable weapon before the pending or current one.
    PrevWeapon,
    /// Selects the usable weapon after the pending or current one.
    NextWeapon,
    /// Selects the usable weapon of highest priority.
    SwitchToBestWeapon,
    /// Throws the weapon in hand.
    ThrowWeapon,
    /// Picks up a crate, or drops it.
    Grab,
}

impl Command {
    /// The pawn's function, and its arguments.
    pub(crate) fn call(self) -> (usize, Vec<Value>) {
        let function = match self {
            Self::SwitchWeapon(group) => {
                return (switching::SWITCH_WEAPON.slot, vec![group.into_value()]);
            }
            Self::PrevWeapon => switching::PREV_WEAPON,
            Self::NextWeapon => switching::NEXT_WEAPON,
            Self::SwitchToBestWeapon => switching::SWITCH_TO_BEST_WEAPON,
            Self::ThrowWeapon => switching::THROW_WEAPON,
            Self::Grab => carrying::GRAB,
        };
        (function.slot, Vec::new())
    }
}
