//! What moves smoothly about a thing. A scene says that a weapon is lowering; a pose, worked out
//! from one scene to the next, says how far down it is.

use std::f32::consts::{PI, TAU};

use macroquad::math::Vec2;
use replab_arena::view::{LOWER_TICKS, Pawn, RAISE_TICKS, Shape, Thing, WeaponState};

use super::flashes::FLASH_TICKS;

/// Further than anything travels in a tick, so it was teleported.
const TELEPORT_METRES: f32 = 2.5;
const SLIDE_TICKS: f32 = FLASH_TICKS / 2.0;
const PULSE_TICKS: f32 = 14.0;
const RECOIL_TICKS: f32 = FLASH_TICKS;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub at: Vec2,
    /// A pawn's aim or a projectile's heading.
    pub angle: f32,
    /// From 0 to 1: a weapon raised, a door open, a plate pressed, a pickup there.
    pub extent: f32,
    /// Falls from 1 after a device was triggered or a pawn was hurt.
    pub pulse: f32,
    /// Falls from 1 after a shot.
    pub recoil: f32,
    /// Ticks since it appeared or, for a pawn, since its emote began or it died or came back.
    pub age: f32,
    /// For how many more ticks at full speed its colour and light stay as they are.
    pub hold: f32,
}

impl Pose {
    /// The pose of a thing whose past is unknown.
    pub fn first(thing: &Thing) -> Self {
        let angle = match &thing.shape {
            Shape::Pawn(pawn) => pawn.aim,
            Shape::Projectile { heading, .. } => *heading,
            _ => 0.0,
        };
        Self { at: thing.at.into(), angle, extent: full_extent(&thing.shape), ..Self::default() }
    }

    /// The pose one tick on. `shot_nearby` says that a shot has just appeared beside it. Above
    /// full speed, what could flash takes as long on screen as it does at full speed.
    pub fn next(self, was: &Thing, thing: &Thing, shot_nearby: bool, speed: f32) -> Self {
        let (rest, step) = (Self::first(thing), 1.0 / speed.max(1.0));
        let slide = (rest.extent - self.extent).clamp(-step / SLIDE_TICKS, step / SLIDE_TICKS);
        let mut pose = Self {
            extent: self.extent + slide,
            pulse: (self.pulse - step / PULSE_TICKS).max(0.0),
            recoil: (self.recoil - step / RECOIL_TICKS).max(0.0),
            age: self.age + 1.0,
            ..rest
        };
        // A pulse runs its course first, so that nothing flashes more than three times a second.
        if pose.pulse < 0.25 && jolted(&was.shape, &thing.shape) {
            pose.pulse = 1.0;
        }
        if let (Shape::Pawn(was), Shape::Pawn(pawn)) = (&was.shape, &thing.shape) {
            pose.extent = raised(self.extent, was, pawn);
            if is_firing(pawn) && pose.recoil < 0.01 && (shot_nearby || !is_firing(was)) {
                pose.recoil = 1.0;
            }
            if (was.anim, was.dead) != (pawn.anim, pawn.dead) {
                pose.age = 0.0;
            }
        }
        pose
    }

    /// Part of the way to a later pose. A teleport and the start of a pulse are not blended.
    pub fn towards(self, later: Self, share: f32) -> Self {
        if self.at.distance(later.at) > TELEPORT_METRES {
            return later;
        }
        let blend = |from: f32, to: f32| from + (to - from) * share;
        let turn = (later.angle - self.angle + PI).rem_euclid(TAU) - PI;
        Self {
            at: self.at.lerp(later.at, share),
            angle: self.angle + turn * share,
            extent: blend(self.extent, later.extent),
            pulse: blend(self.pulse, later.pulse).max(later.pulse),
            recoil: blend(self.recoil, later.recoil).max(later.recoil),
            age: blend(self.age, later.age).min(later.age),
            hold: later.hold,
        }
    }
}

fn full_extent(shape: &Shape) -> f32 {
    f32::from(match shape {
        Shape::Door { open, .. } => *open,
        Shape::Plate { pressed, .. } => *pressed,
        Shape::Pickup { available, .. } => *available,
        Shape::Pawn(pawn) => pawn.weapon.is_some_and(|w| w.state != WeaponState::DownWeapon),
        _ => true,
    })
}

fn jolted(was: &Shape, now: &Shape) -> bool {
    use Shape::*;
    match (was, now) {
        (Plate { pressed: was, .. }, Plate { pressed, .. }) => *pressed && !was,
        (Counter { count: was, .. }, Counter { count, .. })
        | (NetworkTrigger { count: was }, NetworkTrigger { count })
        | (NetworkEmitter { count: was, .. }, NetworkEmitter { count, .. }) => count > was,
        (ScriptedTrigger { action: was, .. }, ScriptedTrigger { action, .. }) => action != was,
        (Pawn(was), Pawn(pawn)) => pawn.health < was.health,
        _ => false,
    }
}

fn raised(before: f32, was: &Pawn, pawn: &Pawn) -> f32 {
    let Some(weapon) = pawn.weapon else { return 0.0 };
    let before = if was.weapon.is_some_and(|was| was.kind == weapon.kind) { before } else { 0.0 };
    match weapon.state {
        WeaponState::DownWeapon => (before - 1.0 / LOWER_TICKS as f32).max(0.0),
        WeaponState::Active => (before + 1.0 / RAISE_TICKS as f32).min(1.0),
        WeaponState::Idle | WeaponState::Firing => 1.0,
    }
}

fn is_firing(pawn: &Pawn) -> bool {
    pawn.weapon.is_some_and(|weapon| weapon.state == WeaponState::Firing)
}
