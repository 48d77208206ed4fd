//! The floor, with its signs and wiring, and the walls and doors that stand on it.

use macroquad::math::{Vec2, vec2};
use replab_arena::view::{Shape, Wire};

use super::LINE;
use crate::render::form::Form;
use crate::render::painter::Painter;
use crate::render::palette::mix;
use crate::render::timeline::Figure;

const WIRE: f32 = 0.13;
/// The grid thins out until its lines are this many device pixels apart.
const LEAST_GRID_PIXELS: f32 = 28.0;

pub fn floor(painter: &mut Painter, size: Vec2, figures: &[Figure]) {
    let (palette, view, hairline) = (painter.palette, painter.view(), painter.hairline());
    let step = (LEAST_GRID_PIXELS * hairline).log2().ceil().max(0.0).exp2();
    let (from, to) = (view.point().max(Vec2::ZERO), (view.point() + view.size()).min(size));
    let lines = |from: f32, to: f32| {
        ((from / step).ceil() as i32..=(to / step).floor() as i32).map(|line| line as f32 * step)
    };
    for x in lines(from.x, to.x) {
        painter.line(vec2(x, 0.0), vec2(x, size.y), hairline, palette.grid);
    }
    for y in lines(from.y, to.y) {
        painter.line(vec2(0.0, y), vec2(size.x, y), hairline, palette.grid);
    }
    let corners = [Vec2::ZERO, vec2(size.x, 0.0), size, vec2(0.0, size.y), Vec2::ZERO];
    for edge in corners.windows(2) {
        painter.line(edge[0], edge[1], LINE, palette.wall);
    }

    for Figure { thing, pose } in figures {
        if let Shape::Sign { size, .. } = thing.shape {
            let colour = palette.named(&thing.colour).unwrap_or(palette.accent);
            let area = Form::rect(pose.at, size.into(), 0.5);
            painter.fill(area, colour.with_alpha(0.045));
            painter.stroke(area, 0.04, colour.with_alpha(0.3));
        }
    }
}

/// Solid where an event can run on this machine, dotted where it cannot, and cut where it can run
/// nowhere.
pub fn wire(painter: &mut Painter, wire: &Wire, figures: &[Figure]) {
    let palette = painter.palette;
    let (from, to) = (Vec2::from(wire.from), Vec2::from(wire.to));
    let (middle, along) = (from.lerp(to, 0.5), (to - from).normalize_or_zero());
    if wire.broken {
        for (end, side) in [(from, -1.0), (to, 1.0)] {
            let cut = middle + along * side * 0.6;
            painter.line(end, cut, WIRE, palette.absent);
            for strand in [-0.17, 0.0, 0.17] {
                let tip = cut - along * side * 0.2 + along.perp() * strand;
                painter.line(cut, tip, 0.045, palette.absent);
            }
        }
        for arm in [vec2(0.19, 0.19), vec2(0.19, -0.19)] {
            painter.line(middle - arm, middle + arm, 0.11, palette.red);
        }
        return;
    }
    if wire.live {
        painter.line(from, to, WIRE, palette.accent);
        for side in [-0.2, 0.2] {
            let barb = middle - along * 0.1 + along.perp() * side;
            painter.line(barb, middle + along * 0.15, 0.1, palette.accent);
        }
    } else {
        painter.dotted_line(from, to, WIRE, palette.absent);
    }
    let source = figures.iter().find(|f| f.pose.pulse > 0.0 && f.thing.at == wire.from);
    if let Some(source) = source.filter(|_| wire.live && !painter.calm) {
        let at = to.lerp(from, source.pose.pulse.powi(2));
        painter.glow(at, 0.7, palette.accent.with_alpha(0.5));
        painter.fill(Form::disc(at, 0.19), palette.accent);
    }
}

pub fn obstacles(painter: &mut Painter, figures: &[Figure]) {
    let palette = painter.palette;
    let walls = || {
        figures.iter().filter_map(|Figure { thing, pose }| match thing.shape {
            Shape::Wall { size } => Some((thing, Form::rect(pose.at, size.into(), 0.14))),
            _ => None,
        })
    };
    // Shadows go first, so that walls which meet look like one.
    for (_, form) in walls() {
        painter.shadow(form);
    }
    for figure in figures {
        if let Shape::Door { size, .. } = figure.thing.shape {
            door(painter, figure, size.into());
        }
    }
    for (thing, form) in walls() {
        painter.fill(form, palette.named(&thing.colour).unwrap_or(palette.wall));
    }
}

/// Two striped leaves that slide apart.
fn door(painter: &mut Painter, Figure { thing, pose }: &Figure, size: Vec2) {
    let palette = painter.palette;
    let colour = palette.named(&thing.colour).unwrap_or(palette.accent);
    let along = if size.x >= size.y { Vec2::X } else { Vec2::Y };
    let (half, depth) = (size.max_element() / 2.0, size.min_element());
    if !thing.held {
        return painter.dashed(Form::rect(pose.at, size, 0.1), LINE, palette.absent);
    }
    painter.dotted_line(pose.at - along * half, pose.at + along * half, 0.09, colour);
    let length = half * (1.0 - 0.86 * pose.extent);
    for side in [-along, along] {
        let at = pose.at + side * (half - length / 2.0);
        let leaf = Form { axis: side, ..Form::rect(at, vec2(length - 0.04, depth), 0.08) };
        painter.shadow(leaf);
        painter.fill(leaf, colour);
        for stripe in 0..((length / 0.45) as u32).min(40) {
            let x = 0.22 + stripe as f32 * 0.45 - length / 2.0;
            let (from, to) = (vec2(x - 0.08, -0.28 * depth), vec2(x + 0.08, 0.28 * depth));
            painter.line(leaf.place(from), leaf.place(to), 0.1, mix(colour, palette.card, 0.6));
        }
    }
}
