//! Pickups and crates.

use std::f32::consts::FRAC_PI_4;

use macroquad::math::{Vec2, vec2};
use replab_arena::view::{Item, Look, Shape};

use super::{LINE, weapons};
use crate::render::form::Form;
use crate::render::painter::Painter;
use crate::render::timeline::Figure;

/// Draws the figure if it is an item on the floor.
pub fn lying(painter: &mut Painter, figure: &Figure, seconds: f32) {
    match figure.thing.shape {
        Shape::Pickup { item, .. } => pickup(painter, figure, item, seconds),
        Shape::Crate { carrier: None } => {
            wooden_crate(painter, figure, Form::square(figure.pose.at, 1.05, 0.1));
        }
        _ => {}
    }
}

/// Draws each carried crate under its pawn's arm.
pub fn carried(painter: &mut Painter, figures: &[Figure]) {
    for figure in figures {
        if let Shape::Crate { carrier: Some(key) } = figure.thing.shape
            && let Some(Figure { pose, .. }) = figures.iter().find(|f| f.thing.key == key)
        {
            let at = pose.at + Vec2::from_angle(pose.angle).rotate(vec2(0.2, -0.8));
            wooden_crate(painter, figure, Form::square(at, 0.8, 0.08).turned(pose.angle));
        }
    }
}

fn wooden_crate(painter: &mut Painter, figure: &Figure, form: Form) {
    let palette = painter.palette;
    if !figure.thing.held {
        return painter.dashed(form, LINE, palette.absent);
    }
    painter.shadow(form);
    painter.fill(form, palette.named(&figure.thing.colour).unwrap_or(palette.wood));
    for corner in [form.half - 0.07, (form.half - 0.07).perp()] {
        painter.line(form.place(corner), form.place(-corner), 0.06, palette.wood_edge);
    }
    painter.stroke(form, 0.07, palette.wood_edge);
}

fn pickup(painter: &mut Painter, Figure { thing, pose }: &Figure, item: Item, seconds: f32) {
    let palette = painter.palette;
    let usual = match item {
        Item::Weapon(kind) => weapons::colour(&palette, kind),
        Item::Amplifier => palette.pink,
        Item::Cloak => palette.teal,
    };
    let colour = palette.named(&thing.colour).unwrap_or(usual);
    let (stand, size) = (Form::disc(pose.at, 0.55), pose.extent);
    if !thing.held {
        return painter.dashed(stand, LINE, palette.absent);
    }
    if size < 1.0 {
        painter.fill(stand, colour.with_alpha(0.1));
        painter.stroke(stand, 0.05, colour.with_alpha(0.4));
    }
    if size == 0.0 {
        return;
    }
    let at = pose.at + Vec2::Y * 0.05 * (seconds * 2.4 + pose.at.x).sin();
    let badge = match item {
        Item::Weapon(_) => Form::disc(at, 0.78 * size),
        _ => Form::square(at, 1.25 * size, 0.36 * size).turned(FRAC_PI_4),
    };
    painter.shadow(badge);
    painter.fill(badge, palette.wash(colour));
    painter.stroke(badge, 0.07, colour);
    match item {
        Item::Weapon(kind) => {
            let axis = Vec2::from_angle(-0.5) * size * 0.98;
            weapons::draw(painter, kind, Look::Default, at - axis * 0.58, axis);
        }
        Item::Amplifier => {
            for rise in [-0.26, 0.06] {
                for side in [-0.28, 0.28] {
                    let (peak, foot) = (vec2(0.0, rise), vec2(side, rise + 0.24));
                    painter.line(at + peak * size, at + foot * size, 0.13 * size, colour);
                }
            }
        }
        Item::Cloak => {
            painter.stroke(Form::rect(at, vec2(0.8, 0.46) * size, 0.23), 0.08, colour);
            painter.fill(Form::disc(at, 0.12 * size), colour);
            let slash = vec2(0.3, -0.34) * size;
            painter.line(at - slash, at + slash, 0.09, colour);
        }
    }
}
