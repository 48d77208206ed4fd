//! The four particle effects. They differ in shape and motion as well as in colour.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};
use replab_arena::view::Effect;

use crate::render::form::Form;
use crate::render::painter::Painter;
use crate::render::palette::{Palette, mix};

/// One emitter's particles.
pub struct Plume {
    pub effect: Effect,
    pub at: Vec2,
    pub scale: f32,
    /// Replaces the effect's usual colours.
    pub tint: Option<Color>,
}

impl Plume {
    /// How many are in one burst, or in the air at once.
    pub fn particles(&self) -> usize {
        let usual = match self.effect {
            Effect::Sparks => 56.0,
            Effect::Smoke => 36.0,
            Effect::Fire => 64.0,
            Effect::Fountain => 110.0,
        };
        (usual * self.scale.clamp(0.1, 2.0)) as usize
    }

    pub fn life_ticks(&self) -> f64 {
        match self.effect {
            Effect::Sparks => 30.0 * f64::from(self.scale.clamp(0.4, 1.0)),
            Effect::Smoke => 58.0,
            Effect::Fire => 26.0,
            Effect::Fountain => 36.0,
        }
    }
}

pub fn colour(palette: &Palette, effect: Effect) -> Color {
    match effect {
        Effect::Sparks => palette.orange,
        Effect::Smoke => palette.smoke,
        Effect::Fire => palette.red,
        Effect::Fountain => palette.blue,
    }
}

/// What the effect throws on the floor beneath it, with a `strength` from 0 to 1.
pub fn light(painter: &mut Painter, plume: &Plume, strength: f32) {
    let (colour, radius, opacity) = match plume.effect {
        Effect::Sparks => (painter.palette.light, 3.0, 0.85),
        Effect::Fire => (painter.palette.light, 2.3, 0.5),
        Effect::Fountain => (painter.palette.blue, 2.6, 0.25),
        Effect::Smoke => return,
    };
    let colour = plume.tint.unwrap_or(colour).with_alpha(opacity * strength);
    painter.glow(plume.at, radius * plume.scale, colour);
}

/// Draws the particle that `chance` picks, at an `age` from 0 to 1.
pub fn particle(painter: &mut Painter, plume: &Plume, chance: &mut Rng, age: f32, opacity: f32) {
    let Palette { red, orange, yellow, blue, teal, smoke, .. } = painter.palette;
    let out = Vec2::from_angle(chance.f32() * TAU);
    let (reach, shade) = (chance.f32(), chance.f32());
    let place = |offset: Vec2| plume.at + offset * plume.scale;
    let paint = |usual, alpha: f32| plume.tint.unwrap_or(usual).with_alpha(alpha * opacity);
    match plume.effect {
        // Streaks that fly out and slow down.
        Effect::Sparks => {
            let age = if painter.calm { 0.4 } else { age };
            let head = (0.7 + 2.2 * reach) * (1.0 - (1.0 - age).powi(3));
            let tail = (head - 0.6 * (1.0 - age)).max(0.0);
            let colour = [red, orange, yellow][(shade * 3.0) as usize % 3];
            let width = 0.1 * plume.scale.sqrt();
            painter.line(place(out * tail), place(out * head), width, paint(colour, 1.0));
        }
        // Soft puffs that swell and drift.
        Effect::Smoke => {
            let offset = out * reach * (0.15 + 0.9 * age) + vec2(1.1 * age * age, -2.4 * age);
            let radius = (0.22 + (0.45 + 0.35 * shade) * age) * plume.scale;
            let alpha = 0.42 * (age * 8.0).min(1.0) * (1.0 - age);
            painter.blur(Form::disc(place(offset), radius), radius * 0.6, paint(smoke, alpha));
        }
        // Tongues that rise, redden and narrow to a tip.
        Effect::Fire => {
            let base = out * reach.sqrt() * vec2(0.8, 0.35) * (1.0 - 0.65 * age);
            let sway = 0.16 * age * (age * 6.0 + shade * TAU).sin();
            let at = place(base + vec2(sway, -(1.0 + 1.7 * shade) * age));
            let side = 0.7 * (age * 7.0).min(1.0) * (1.0 - age) * plume.scale;
            let heat = (age * 2.2 + reach * 0.9 - 0.4).clamp(0.0, 2.0);
            let colour =
                if heat < 1.0 { mix(yellow, orange, heat) } else { mix(orange, red, heat - 1.0) };
            let diagonal = Vec2::splat(std::f32::consts::FRAC_1_SQRT_2);
            let tongue = Form { axis: diagonal, ..Form::square(at, side, side * 0.32) };
            painter.fill(tongue, paint(colour, 0.85));
        }
        // Drops that arc up, and land as rings.
        Effect::Fountain => {
            const LANDS: f32 = 0.8;
            let flown = (age / LANDS).min(1.0);
            let height = (1.3 + 0.8 * shade) * 4.0 * flown * (1.0 - flown);
            let at = place(out * vec2(1.9, 1.1) * (0.35 + 0.65 * reach) * flown - Vec2::Y * height);
            let colour = mix(blue, teal, shade * 0.7);
            if age < LANDS {
                painter
                    .fill(Form::disc(at, (0.055 + 0.05 * reach) * plume.scale), paint(colour, 0.9));
            } else {
                let spread = (age - LANDS) / (1.0 - LANDS);
                let ring = Form::disc(at, (0.08 + 0.22 * spread) * plume.scale);
                painter.stroke(ring, 0.04, paint(colour, 0.8 * (1.0 - spread)));
            }
        }
    }
}

/// The mark that tells an idle emitter's effect.
pub fn symbol(painter: &mut Painter, effect: Effect, at: Vec2, colour: Color) {
    match effect {
        Effect::Sparks => {
            for arm in 0..3 {
                let arm = Vec2::from_angle((arm as f32 + 0.5) * PI / 3.0) * 0.33;
                painter.line(at - arm, at + arm, 0.08, colour);
            }
        }
        Effect::Smoke => {
            for (x, y, radius) in [(-0.2, 0.06, 0.15), (0.0, -0.05, 0.21), (0.21, 0.07, 0.14)] {
                painter.fill(Form::disc(at + vec2(x, y), radius), colour);
            }
            painter.line(at + vec2(-0.2, 0.14), at + vec2(0.21, 0.14), 0.14, colour);
        }
        Effect::Fire => {
            painter.fill(Form::disc(at + vec2(0.0, 0.1), 0.24), colour);
            painter.fill(Form::square(at + vec2(0.0, -0.11), 0.32, 0.02).turned(PI / 4.0), colour);
            painter.fill(Form::disc(at + vec2(0.0, 0.17), 0.1), painter.palette.card);
        }
        Effect::Fountain => {
            for tip in [vec2(-0.26, -0.14), vec2(0.0, -0.28), vec2(0.26, -0.14)] {
                painter.line(at + vec2(0.0, 0.28), at + tip * 0.45, 0.07, colour);
                painter.fill(Form::disc(at + tip, 0.075), colour);
            }
        }
    }
}
