use core::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A position or an offset on the screen, with y pointing down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f32; 2]", into = "[f32; 2]")]
pub struct Point {
    /// To the right.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

impl Point {
    /// The top left corner, or no offset.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// The point `x` to the right and `y` down.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The distance from zero.
    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    pub(crate) fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }

    /// How far a finger at this offset pushes a control: nothing up to `dead`, then growing to
    /// length one at `full`.
    pub(crate) fn deflection(self, dead: f32, full: f32) -> Option<Self> {
        let length = self.length();
        let strength = if length >= full { 1.0 } else { (length - dead) / (full - dead) };
        (length > dead).then(|| self * (strength / length))
    }
}

impl From<[f32; 2]> for Point {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [f32; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
