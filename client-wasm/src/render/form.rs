//! The one shape that everything is drawn with.

use std::f32::consts::{FRAC_PI_2, TAU};

use macroquad::math::{Vec2, vec2};

/// A turned box with round corners, which also makes a disc or a line. Lengths are metres.
#[derive(Clone, Copy, Debug)]
pub struct Form {
    pub at: Vec2,
    pub half: Vec2,
    pub round: f32,
    /// The unit vector along its width.
    pub axis: Vec2,
}

impl Form {
    pub fn rect(at: Vec2, size: Vec2, round: f32) -> Self {
        let half = size.abs() / 2.0;
        Self { at, half, round: round.min(half.min_element()), axis: Vec2::X }
    }

    pub fn square(at: Vec2, side: f32, round: f32) -> Self {
        Self::rect(at, Vec2::splat(side), round)
    }

    pub fn disc(at: Vec2, radius: f32) -> Self {
        Self { at, half: Vec2::splat(radius), round: radius, axis: Vec2::X }
    }

    pub fn line(from: Vec2, to: Vec2, width: f32) -> Self {
        let (span, round) = (to - from, width / 2.0);
        let length = span.length();
        let axis = if length > 0.0 { span / length } else { Vec2::X };
        Self { at: from + span / 2.0, half: vec2(length / 2.0 + round, round), round, axis }
    }

    pub fn turned(self, radians: f32) -> Self {
        Self { axis: Vec2::from_angle(radians).rotate(self.axis), ..self }
    }

    pub fn moved(self, by: Vec2) -> Self {
        Self { at: self.at + by, ..self }
    }

    pub fn grown(self, by: f32) -> Self {
        Self { half: self.half + by, round: (self.round + by).max(0.0), ..self }
    }

    /// Where a point given in the form's own axes lies on the floor.
    pub fn place(self, local: Vec2) -> Vec2 {
        self.at + self.axis.rotate(local)
    }

    pub fn perimeter(self) -> f32 {
        4.0 * (self.half.x + self.half.y - 2.0 * self.round) + TAU * self.round
    }

    /// The point that lies `distance` along the edge.
    pub fn on_edge(self, mut distance: f32) -> Vec2 {
        let inner = self.half - self.round;
        let bend = FRAC_PI_2 * self.round;
        let mut out = Vec2::X;
        for _ in 0..4 {
            let along = out.perp();
            let (start, end) = ((out - along) * inner, (out + along) * inner);
            let side = start.distance(end);
            if distance <= side {
                return self.place(start + along * distance + out * self.round);
            }
            if distance <= side + bend {
                let turn = Vec2::from_angle((distance - side) / self.round);
                return self.place(end + turn.rotate(out) * self.round);
            }
            distance -= side + bend;
            out = along;
        }
        self.place(vec2(self.half.x, -inner.y))
    }
}
