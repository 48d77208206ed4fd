//! Each weapon's outline and shot.

use std::f32::consts::FRAC_PI_4;

use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};
use replab_arena::view::{Look, Shape, WeaponKind};

use crate::render::form::Form;
use crate::render::painter::Painter;
use crate::render::palette::Palette;
use crate::render::timeline::Figure;

/// How long a tracer takes to fade, in ticks.
const TRACER_TICKS: f32 = 7.0;

/// A box of a weapon's outline. Weapons point along +x, from 0 to about 1.2 metres.
#[derive(Clone, Copy)]
pub struct Part {
    pub at: Vec2,
    pub size: Vec2,
    pub round: f32,
    pub turn: f32,
    /// It has the weapon's own colour, where the rest is ink.
    pub bright: bool,
}

const fn part(from: f32, to: f32, y: f32, width: f32, round: f32) -> Part {
    let (at, size) = (vec2((from + to) / 2.0, y), vec2(to - from, width));
    Part { at, size, round, turn: 0.0, bright: false }
}

const fn bright(part: Part) -> Part {
    Part { bright: true, ..part }
}

const fn turned(part: Part, turn: f32) -> Part {
    Part { turn, ..part }
}

const HAMMER: &[Part] =
    &[part(0.05, 0.9, 0.0, 0.14, 0.05), bright(part(0.72, 1.1, 0.0, 0.7, 0.08))];
const PISTOL: &[Part] = &[
    turned(part(0.24, 0.44, 0.12, 0.46, 0.05), 0.25),
    part(0.26, 0.96, -0.04, 0.22, 0.05),
    bright(part(0.82, 0.98, -0.04, 0.26, 0.04)),
];
const BEAM: &[Part] = &[
    part(0.0, 0.42, 0.0, 0.28, 0.1),
    part(0.3, 1.25, 0.0, 0.1, 0.05),
    bright(part(0.52, 0.63, 0.0, 0.46, 0.05)),
    bright(part(0.72, 0.83, 0.0, 0.36, 0.05)),
    bright(part(0.92, 1.03, 0.0, 0.26, 0.05)),
];
const SCATTER: &[Part] = &[
    turned(part(0.4, 1.1, -0.17, 0.12, 0.03), -0.26),
    part(0.4, 1.14, 0.0, 0.12, 0.03),
    turned(part(0.4, 1.1, 0.17, 0.12, 0.03), 0.26),
    bright(part(0.06, 0.55, 0.0, 0.42, 0.12)),
];
const ROCKET: &[Part] = &[
    part(0.08, 0.85, 0.0, 0.26, 0.04),
    part(0.0, 0.16, 0.0, 0.46, 0.04),
    bright(turned(part(0.7, 1.12, 0.0, 0.42, 0.05), FRAC_PI_4)),
];
const GUIDED: &[Part] = &[
    bright(turned(part(0.05, 0.6, -0.2, 0.14, 0.05), 0.75)),
    bright(turned(part(0.05, 0.6, 0.2, 0.14, 0.05), -0.75)),
    part(0.1, 1.05, 0.0, 0.26, 0.13),
    bright(part(0.86, 1.18, 0.0, 0.32, 0.16)),
];

pub fn outline(kind: WeaponKind) -> &'static [Part] {
    match kind {
        WeaponKind::Hammer => HAMMER,
        WeaponKind::Pistol => PISTOL,
        WeaponKind::Beam => BEAM,
        WeaponKind::Scatter => SCATTER,
        WeaponKind::Rocket => ROCKET,
        WeaponKind::Guided => GUIDED,
    }
}

pub fn weapon_name(kind: WeaponKind) -> &'static str {
    match kind {
        WeaponKind::Hammer => "Hammer",
        WeaponKind::Pistol => "Pistol",
        WeaponKind::Beam => "Beam",
        WeaponKind::Scatter => "Scatter",
        WeaponKind::Rocket => "Rocket",
        WeaponKind::Guided => "Guided",
    }
}

pub fn colour(palette: &Palette, kind: WeaponKind) -> Color {
    match kind {
        WeaponKind::Hammer => palette.wall,
        WeaponKind::Pistol => palette.yellow,
        WeaponKind::Beam => palette.blue,
        WeaponKind::Scatter => palette.orange,
        WeaponKind::Rocket => palette.red,
        WeaponKind::Guided => palette.green,
    }
}

/// Draws a weapon from `grip` along `axis`, whose length scales it. An amplified one has a halo,
/// and a cloaked one is hollow.
pub fn draw(painter: &mut Painter, kind: WeaponKind, look: Look, grip: Vec2, axis: Vec2) {
    let (palette, scale) = (painter.palette, axis.length());
    let form = |part: &Part| {
        let upright =
            Form::rect(grip + axis.rotate(part.at), part.size * scale, part.round * scale);
        Form { axis: axis.normalize_or_zero(), ..upright }.turned(part.turn)
    };
    if look == Look::Amplifier {
        for part in outline(kind) {
            painter.blur(form(part).grown(0.13), 0.2, palette.pink);
        }
    }
    for part in outline(kind) {
        match look {
            Look::Cloak => painter.stroke(form(part), 0.045, palette.teal),
            _ if part.bright => painter.fill(form(part), colour(&palette, kind)),
            _ => painter.fill(form(part), palette.ink),
        }
    }
}

/// Draws the figure if it is a shot.
pub fn shot(painter: &mut Painter, Figure { thing, pose }: &Figure, seconds: f32) {
    match thing.shape {
        Shape::Tracer { weapon, to } => {
            tracer(painter, weapon, pose.at, to.into(), (1.0 - pose.age / TRACER_TICKS).max(0.15));
        }
        Shape::Projectile { weapon, .. } => {
            let trail = (0.3 + pose.age / 4.0).min(1.0);
            projectile(painter, weapon, pose.at, Vec2::from_angle(pose.angle), trail, seconds);
        }
        _ => {}
    }
}

fn tracer(painter: &mut Painter, kind: WeaponKind, from: Vec2, to: Vec2, strength: f32) {
    let palette = painter.palette;
    let colour = colour(&palette, kind);
    let along = (to - from).normalize_or_zero();
    match kind {
        WeaponKind::Hammer => {
            let arc = |step: i32| from + Vec2::from_angle(step as f32 * 0.16).rotate(to - from);
            for step in -4..4 {
                let width = 0.22 - 0.045 * (step as f32 + 0.5).abs();
                painter.line(arc(step), arc(step + 1), width * strength, colour);
            }
        }
        WeaponKind::Beam => {
            painter.blur(Form::line(from, to, 0.5), 0.5, colour.with_alpha(0.5 * strength));
            painter.line(from, to, 0.24 * strength, colour);
            painter.line(from, to, 0.08 * strength, palette.card);
            for ring in 1..(from.distance(to) / 1.4).min(60.0) as u32 {
                let size = vec2(0.2, 1.1 - 0.6 * strength);
                let form = Form::rect(from + along * 1.4 * ring as f32, size, 0.1);
                painter.stroke(Form { axis: along, ..form }, 0.05, colour.with_alpha(strength));
            }
        }
        _ => {
            painter.line(from, to, 0.05, colour.with_alpha(0.7 * strength));
            painter.line(to.lerp(from, strength * 0.6), to, 0.11, colour.with_alpha(strength));
        }
    }
}

/// `trail` grows from 0 to 1 as it leaves the muzzle.
fn projectile(
    painter: &mut Painter,
    kind: WeaponKind,
    at: Vec2,
    along: Vec2,
    trail: f32,
    seconds: f32,
) {
    let palette = painter.palette;
    let colour = colour(&palette, kind);
    if !matches!(kind, WeaponKind::Rocket | WeaponKind::Guided) {
        painter.line(at - along * 0.8 * trail, at, 0.09, colour.with_alpha(0.4));
        return painter.fill(Form::disc(at, 0.12), colour);
    }
    for puff in 0..8 {
        let behind = (puff as f32 + (seconds * 12.0).fract()) / 8.0;
        let form = Form::disc(at - along * (0.7 + 2.4 * behind * trail), 0.12 + 0.2 * behind);
        if kind == WeaponKind::Guided {
            painter.stroke(form, 0.05, colour.with_alpha(0.7 * (1.0 - behind)));
        } else {
            painter.blur(form, 0.2, palette.smoke.with_alpha(0.5 * (1.0 - behind)));
        }
    }
    painter.glow(at - along * 0.5, 0.9, palette.light.with_alpha(0.8));
    painter.line(at - along * 0.85, at - along * 0.4, 0.17, palette.orange);
    if kind == WeaponKind::Guided {
        return draw(painter, kind, Look::Default, at - along * 0.55, along * 0.85);
    }
    for side in [-0.22, 0.22] {
        painter.line(at - along * 0.15, at + along.rotate(vec2(-0.42, side)), 0.1, palette.ink);
    }
    painter.line(at - along * 0.28, at + along * 0.25, 0.28, colour);
}
