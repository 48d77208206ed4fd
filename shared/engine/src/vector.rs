//! Positions in whole centimetres, so that every platform computes the same ones.

use std::ops::{Add, Mul, Sub};

/// A position or a distance, in whole centimetres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Vec2 {
    /// Towards the right.
    pub x: i32,
    /// Down the screen.
    pub y: i32,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(0, 0);
    /// No coordinate goes beyond 10 km, so sums of a few of them cannot overflow.
    pub const LIMIT: i32 = 1_000_000;

    /// From centimetres.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// From centimetres, to the nearest whole ones.
    pub fn rounded(x: f64, y: f64) -> Self {
        Self::new(x.round() as i32, y.round() as i32)
    }

    /// To the nearest centimetre.
    pub fn from_metres([x, y]: [f64; 2]) -> Self {
        Self::rounded(x * 100.0, y * 100.0)
    }

    /// Its two parts, in metres.
    pub fn metres(self) -> [f64; 2] {
        [f64::from(self.x) / 100.0, f64::from(self.y) / 100.0]
    }

    /// `length` centimetres in the direction that is `degrees` from +x towards +y.
    pub fn polar(degrees: f32, length: i32) -> Self {
        let (sin, cos) = libm::sincos(f64::from(degrees).to_radians());
        Self::rounded(cos * f64::from(length), sin * f64::from(length))
    }

    /// Its direction, from +x towards +y.
    pub fn degrees(self) -> f32 {
        libm::atan2(self.y.into(), self.x.into()).to_degrees() as f32
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    /// Exact, unlike the length.
    pub fn length_squared(self) -> i64 {
        self.dot(self)
    }

    /// In centimetres.
    pub fn length(self) -> f64 {
        (self.length_squared() as f64).sqrt()
    }

    /// Whether it is at most `distance` from `of`.
    pub fn is_within(self, distance: i32, of: Self) -> bool {
        (self - of).length_squared() <= i64::from(distance).pow(2)
    }

    /// To the nearest centimetre.
    pub fn scaled(self, factor: f64) -> Self {
        Self::rounded(f64::from(self.x) * factor, f64::from(self.y) * factor)
    }

    /// The nearest point in the box between these corners.
    pub fn clamp(self, min: Self, max: Self) -> Self {
        Self::new(self.x.max(min.x).min(max.x), self.y.max(min.y).min(max.y))
    }

    /// Whether neither part is beyond the [`LIMIT`](Self::LIMIT).
    pub fn is_in_range(self) -> bool {
        [self.x, self.y].iter().all(|part| (-Self::LIMIT..=Self::LIMIT).contains(part))
    }
}

/// From one angle to another the short way round, in degrees from -180 to 180.
pub fn shortest_turn(from: f32, to: f32) -> f32 {
    (to - from + 900.0) % 360.0 - 180.0
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i32> for Vec2 {
    type Output = Self;
    fn mul(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
