//! Which part of the floor a pane shows.

use macroquad::math::Vec2;

/// Panes that are given the same camera pan and zoom together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The point of the floor in the pane's middle.
    pub centre: Vec2,
    /// CSS pixels to the metre.
    pub scale: f32,
}

/// Metres left clear round the floor.
const MARGIN: f32 = 0.4;
/// How far a camera that follows may look past that, in CSS pixels, so that a pawn at the edge is
/// clear of a phone's buttons.
const OVERSHOOT: f32 = 64.0;

impl Camera {
    /// Shows the whole floor if that leaves `least_scale`, and otherwise as much as fits round
    /// `focus`.
    pub fn framing(floor: Vec2, pane: Vec2, focus: Vec2, least_scale: f32) -> Self {
        let framed = floor + 2.0 * MARGIN;
        let scale = (pane / framed).min_element().max(least_scale);
        let hidden = ((framed - pane / scale) / 2.0).max(Vec2::ZERO);
        let slack = hidden + hidden.min(Vec2::splat(OVERSHOOT / scale));
        Self { centre: focus.clamp(floor / 2.0 - slack, floor / 2.0 + slack), scale }
    }

    /// From metres to CSS pixels, counted from the corner of a pane of that size.
    pub fn to_pane(self, point: Vec2, pane: Vec2) -> Vec2 {
        (point - self.centre) * self.scale + pane / 2.0
    }

    pub fn to_floor(self, pixel: Vec2, pane: Vec2) -> Vec2 {
        (pixel - pane / 2.0) / self.scale + self.centre
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use macroquad::math::vec2;

    const FLOOR: Vec2 = vec2(48.0, 27.0);

    #[test]
    fn a_large_pane_shows_the_whole_floor_wherever_the_player_is() {
        let pane = vec2(1200.0, 700.0);
        let camera = Camera::framing(FLOOR, pane, vec2(1.0, 1.0), 16.0);
        assert!(camera.to_pane(Vec2::ZERO, pane).cmpge(Vec2::ZERO).all());
        assert!(camera.to_pane(FLOOR, pane).cmple(pane).all());
    }

    #[test]
    fn a_small_pane_follows_the_player_and_stops_a_little_past_the_edge() {
        let pane = vec2(320.0, 240.0);
        let framing = |focus| Camera::framing(FLOOR, pane, focus, 16.0);
        assert_eq!(framing(vec2(20.0, 12.0)).centre, vec2(20.0, 12.0));
        let corner = framing(Vec2::ZERO).to_floor(Vec2::ZERO, pane);
        assert!(corner.abs_diff_eq(Vec2::splat(-MARGIN - OVERSHOOT / 16.0), 1e-4));
    }
}
