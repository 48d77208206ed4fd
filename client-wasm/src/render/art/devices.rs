//! The actors that send and receive events. Each class has a shape of its own, and one that this
//! machine does not hold is dashed.

use std::f32::consts::{FRAC_PI_4, TAU};

use macroquad::color::Color;
use macroquad::math::{Vec2, vec2};
use replab_arena::view::Shape;

use super::{LINE, effects};
use crate::render::form::Form;
use crate::render::painter::Painter;
use crate::render::palette::mix;
use crate::render::timeline::Figure;

/// More steps than this would not fit round a device.
const MOST_PIPS: u32 = 16;

pub fn draw(painter: &mut Painter, figure: &Figure) {
    let (palette, thing, at) = (painter.palette, figure.thing, figure.pose.at);
    let colour = |usual| palette.named(&thing.colour).unwrap_or(usual);
    let accent = colour(palette.accent);
    let diamond = Form::square(at, 1.3, 0.16).turned(FRAC_PI_4);
    match thing.shape {
        Shape::Plate { radius, shootable, .. } => plate(painter, figure, radius, shootable, accent),
        Shape::NetworkTrigger { .. } => body(painter, figure, diamond, accent),
        Shape::NetworkEmitter { particles, .. } => {
            let ring = Form::disc(at, 0.98);
            match particles {
                Some(particles) => {
                    let colour = colour(effects::colour(&palette, particles.effect));
                    painter.fill(ring, palette.wash(colour));
                    painter.stroke(ring, LINE, colour);
                }
                None => painter.dashed(ring, LINE, palette.absent),
            }
            body(painter, figure, diamond.grown(-0.06), accent);
        }
        Shape::Counter { count, goal } => {
            body(painter, figure, Form::rect(at, vec2(1.9, 1.3), 0.25), accent);
            let track = |share: f32| at + vec2(1.3 * share - 0.65, 0.42);
            painter.line(track(0.0), track(1.0), 0.11, palette.wash(accent));
            if count > 0 {
                let share = (count as f32 / goal.max(1) as f32).min(1.0);
                painter.line(track(0.0), track(share), 0.11, accent);
            }
        }
        Shape::ScriptedTrigger { action, actions } => {
            body(painter, figure, Form::disc(at, 0.8), accent);
            let ink = if thing.held { accent } else { palette.absent };
            let pips = actions.min(MOST_PIPS);
            for pip in 0..pips {
                let out = Vec2::from_angle(TAU * (pip as f32 / pips as f32 - 0.25));
                painter.fill(Form::disc(at + out * 0.56, 0.07), ink);
                // A student's report can hold any numbers.
                if pip == action.saturating_mul(pips) / actions {
                    painter.line(at, at + out * 0.38, 0.12, ink);
                }
            }
            painter.fill(Form::disc(at, 0.12), ink);
        }
        Shape::Emitter { particles, spawned: false } => {
            let colour = colour(effects::colour(&palette, particles.effect));
            body(painter, figure, Form::disc(at, 0.62), colour);
            if thing.held {
                effects::symbol(painter, particles.effect, at, colour);
            }
        }
        Shape::EmitterSpawner { effect } => {
            let colour = colour(effects::colour(&palette, effect));
            body(painter, figure, Form::square(at, 1.45, 0.3), colour);
            if thing.held {
                painter.dashed(Form::disc(at, 0.54), 0.05, colour);
                effects::symbol(painter, effect, at, colour);
            }
        }
        Shape::Marker => {
            body(painter, figure, Form::square(at, 0.9, 0.2), colour(palette.wall));
            if thing.held {
                painter.fill(Form::square(at, 0.5, 0.1), colour(palette.wall));
            }
        }
        _ => {}
    }
}

fn body(painter: &mut Painter, Figure { thing, pose }: &Figure, form: Form, colour: Color) {
    let palette = painter.palette;
    if !thing.held {
        painter.fill(form, palette.floor);
        return painter.dashed(form, LINE, palette.absent);
    }
    ripple(painter, form, pose.pulse, colour);
    painter.fill(form, mix(palette.card, colour, 0.2 * pose.pulse));
    painter.stroke(form, LINE, colour);
}

fn ripple(painter: &mut Painter, form: Form, pulse: f32, colour: Color) {
    if pulse > 0.0 && !painter.calm {
        painter.stroke(form.grown(0.7 * (1.0 - pulse)), 0.1, colour.with_alpha(0.6 * pulse));
    }
}

/// A pad to step on, or a target to shoot. Even where it is not held it must invite a player.
fn plate(painter: &mut Painter, figure: &Figure, radius: f32, shootable: bool, colour: Color) {
    let (palette, pose) = (painter.palette, figure.pose);
    let form = Form::square(pose.at, radius * 1.8, radius * if shootable { 0.9 } else { 0.3 });
    ripple(painter, form, pose.pulse, colour);
    let rest = if figure.thing.held { 0.16 } else { 0.07 };
    painter.fill(form, mix(palette.card, colour, rest + 0.2 * pose.extent));
    if figure.thing.held {
        painter.stroke(form, LINE, colour);
    } else {
        painter.dashed(form, LINE, mix(palette.absent, colour, 0.5));
    }
    if shootable {
        painter.stroke(Form::disc(pose.at, radius * 0.55), radius * 0.14, colour);
        painter.fill(Form::disc(pose.at, radius * 0.2), colour);
        return;
    }
    let ink = colour.with_alpha(0.45);
    for foot in [vec2(-0.22, 0.08), vec2(0.22, -0.08)] {
        let at = |y: f32| pose.at + (foot + vec2(0.0, y)) * radius;
        painter.line(at(-0.22), at(-0.02), radius * 0.27, ink);
        painter.fill(Form::disc(at(0.28), radius * 0.11), ink);
    }
}
