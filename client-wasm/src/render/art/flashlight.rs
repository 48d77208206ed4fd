//! A flashlight's cone, which stops at walls, closed doors and the edge of the floor.

use macroquad::math::Vec2;
use replab_arena::view::Shape;

use crate::render::form::Form;
use crate::render::painter::Painter;
use crate::render::timeline::Figure;

const REACH: f32 = 8.0;
const HALF_ANGLE: f32 = 0.42;
const RAYS: u32 = 28;

pub fn cones(painter: &mut Painter, floor: Vec2, figures: &[Figure]) {
    let obstacles: Vec<Form> = (figures.iter())
        .filter_map(|figure| match figure.thing.shape {
            Shape::Wall { size } | Shape::Door { size, open: false } => {
                Some(Form::rect(figure.pose.at, size.into(), 0.0))
            }
            _ => None,
        })
        .collect();
    for Figure { thing, pose } in figures {
        if thing.held && matches!(&thing.shape, Shape::Pawn(pawn) if pawn.flashlight && !pawn.dead)
        {
            cone(painter, pose.at, pose.angle, floor, &obstacles);
        }
    }
}

fn cone(painter: &mut Painter, from: Vec2, aim: f32, floor: Vec2, obstacles: &[Form]) {
    let middle = from + Vec2::from_angle(aim) * REACH / 2.0;
    let is_near = |form: &&Form| ((form.at - middle).abs() - form.half).max_element() < REACH * 0.6;
    let near: Vec<&Form> = obstacles.iter().filter(is_near).collect();
    let light = painter.palette.light;
    let ray = |number: u32| {
        let across = 2.0 * number as f32 / RAYS as f32 - 1.0;
        let along = Vec2::from_angle(aim + across * HALF_ANGLE);
        let edge = (-from / along).max((floor - from) / along).min_element().clamp(0.0, REACH);
        let length = near.iter().filter_map(|form| hit(from, along, form)).fold(edge, f32::min);
        let brightness = 0.75 * ((1.0 - across.abs()) * 7.0).min(1.0);
        let end = light.with_alpha(brightness * (1.0 - length / REACH));
        (from + along * length, end, brightness)
    };
    let mut last = ray(0);
    for next in (1..=RAYS).map(ray) {
        let source = light.with_alpha((last.2 + next.2) / 2.0);
        painter.triangle([(from, source), (last.0, last.1), (next.0, next.1)]);
        last = next;
    }
}

/// How far a ray goes before it enters an upright box.
fn hit(from: Vec2, along: Vec2, form: &Form) -> Option<f32> {
    let (low, high) = ((form.at - form.half - from) / along, (form.at + form.half - from) / along);
    let (enters, leaves) = (low.min(high).max_element().max(0.0), low.max(high).min_element());
    (enters <= leaves).then_some(enters)
}
