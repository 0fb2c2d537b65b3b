//! Exact plane geometry on raw fixed-point coordinates.

use core::ops::{Add, Neg, Sub};

use midlane_math::{Fx, Vec2};

/// The largest raw coordinate. One short of 16,384 m, so that the difference of two points fits an
/// `i32`, and the cross or dot product of two differences fits an `i64`.
pub(crate) const LIMIT: i32 = (1 << 30) - 1;

/// One metre, in raw units.
pub(crate) const METRE: i32 = 1 << 16;

/// A position within [`LIMIT`], or the difference of two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Point {
    pub(crate) x: i32,
    pub(crate) y: i32,
}

impl Point {
    pub(crate) const ZERO: Self = Self::new(0, 0);

    pub(crate) const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The nearest position within the coordinate range.
    pub(crate) fn clamped(x: i64, y: i64) -> Self {
        let clamp = |value: i64| value.clamp((-LIMIT).into(), LIMIT.into()) as i32;
        Self::new(clamp(x), clamp(y))
    }

    /// `self + by`, kept within the coordinate range.
    pub(crate) fn moved(self, by: Self) -> Self {
        Self::clamped(i64::from(self.x) + i64::from(by.x), i64::from(self.y) + i64::from(by.y))
    }

    /// Positive when `other` points to the left of `self`.
    pub(crate) fn cross(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.y) - i64::from(self.y) * i64::from(other.x)
    }

    pub(crate) fn dot(self, other: Self) -> i64 {
        i64::from(self.x) * i64::from(other.x) + i64::from(self.y) * i64::from(other.y)
    }

    /// A quarter turn to the left.
    pub(crate) fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub(crate) fn length(self) -> i64 {
        root(self.dot(self))
    }

    pub(crate) fn distance(self, to: Self) -> i64 {
        (to - self).length()
    }

    pub(crate) fn distance_squared(self, to: Self) -> i64 {
        (to - self).dot(to - self)
    }

    /// The same direction at another length, which must be within [`LIMIT`]. Zero stays zero.
    pub(crate) fn with_length(self, length: i64) -> Self {
        // A short vector is magnified first, or its rounded length would skew the result.
        let shift = (self.x.abs() | self.y.abs() | 1).leading_zeros().saturating_sub(3);
        let long = Self::new(self.x << shift, self.y << shift);
        match long.length() {
            0 => Self::ZERO,
            now => long.scaled(Ratio(quotient(length << Ratio::BITS, now))),
        }
    }

    /// Rounds to the nearest unit.
    pub(crate) fn scaled(self, by: Ratio) -> Self {
        Self::new(by.of(self.x.into()) as i32, by.of(self.y.into()) as i32)
    }

    pub(crate) fn min_each(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y))
    }

    pub(crate) fn max_each(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y))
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

impl Neg for Point {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl From<Vec2> for Point {
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x.raw().clamp(-LIMIT, LIMIT), vector.y.raw().clamp(-LIMIT, LIMIT))
    }
}

impl From<Point> for Vec2 {
    fn from(point: Point) -> Self {
        Self::new(Fx::from_raw(point.x), Fx::from_raw(point.y))
    }
}

/// A fraction with 31 bits after the point: within two units of exact over the longest edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ratio(i64);

impl Ratio {
    const BITS: u32 = 31;
    pub(crate) const ZERO: Self = Self(0);
    pub(crate) const ONE: Self = Self(1 << Self::BITS);

    /// `part / whole`, clamped to `0..=1`.
    pub(crate) fn new(part: i64, whole: i64) -> Self {
        if part <= 0 {
            Self::ZERO
        } else if part >= whole {
            Self::ONE
        } else {
            let shift = 32u32.saturating_sub(whole.leading_zeros());
            Self(quotient((part >> shift) << Self::BITS, whole >> shift))
        }
    }

    /// This fraction of `value`, which must fit 32 bits and a sign.
    pub(crate) fn of(self, value: i64) -> i64 {
        (value * self.0 + (1 << (Self::BITS - 1))) >> Self::BITS
    }

    pub(crate) fn to_fx(self) -> Fx {
        Fx::from_raw(self.of(METRE.into()) as i32)
    }
}

/// A directed segment. Whatever it bounds lies on its left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) from: Point,
    pub(crate) to: Point,
}

impl Line {
    pub(crate) fn new(from: Point, to: Point) -> Self {
        Self { from, to }
    }

    pub(crate) fn along(self) -> Point {
        self.to - self.from
    }

    pub(crate) fn reversed(self) -> Self {
        Self::new(self.to, self.from)
    }

    /// Positive on the left, negative on the right, and zero exactly on the line.
    pub(crate) fn side(self, point: Point) -> i64 {
        self.along().cross(point - self.from)
    }

    pub(crate) fn at(self, ratio: Ratio) -> Point {
        self.from + self.along().scaled(ratio)
    }

    /// The point of the segment that is closest to `point`, rounded.
    pub(crate) fn closest(self, point: Point) -> Point {
        let along = self.along();
        self.at(Ratio::new(along.dot(point - self.from), along.dot(along)))
    }

    /// How far along `self` it passes from the left of `wall` to its right.
    pub(crate) fn meets(self, wall: Self) -> Ratio {
        Ratio::new(wall.side(self.from), self.along().cross(wall.along()))
    }

    /// Whether `point` is exactly on the segment, ends included.
    pub(crate) fn holds(self, point: Point) -> bool {
        self.side(point) == 0 && (point - self.from).dot(point - self.to) <= 0
    }

    /// Whether the two cross at a point inside both.
    pub(crate) fn crosses(self, other: Self) -> bool {
        let splits = |a: Self, b: Self| a.side(b.from).signum() * a.side(b.to).signum() < 0;
        splits(self, other) && splits(other, self)
    }
}

/// Undoes the rounding that left `point` just to the right of the line through `origin`.
pub(crate) fn nudge_left(mut point: Point, origin: Point, along: Point) -> Point {
    let nudge = Point::new(-along.y.signum(), along.x.signum());
    for _ in 0..8 {
        if along.cross(point - origin) >= 0 {
            break;
        }
        point = point.moved(nudge);
    }
    point
}

/// An axis-aligned rectangle, borders included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) min: Point,
    pub(crate) max: Point,
}

impl Bounds {
    pub(crate) const ALL: Self =
        Self { min: Point::new(-LIMIT, -LIMIT), max: Point::new(LIMIT, LIMIT) };

    pub(crate) fn of(points: impl IntoIterator<Item = Point>) -> Self {
        let empty = Self { min: Self::ALL.max, max: Self::ALL.min };
        points.into_iter().fold(empty, |bounds, point| Self {
            min: bounds.min.min_each(point),
            max: bounds.max.max_each(point),
        })
    }

    pub(crate) fn grown(self, by: Point) -> Self {
        Self { min: self.min.moved(-by), max: self.max.moved(by) }
    }

    pub(crate) fn closest(self, point: Point) -> Point {
        point.max_each(self.min).min_each(self.max)
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        self.closest(point) == point
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }
}

/// The edges of a closed ring of points.
pub(crate) fn ring(points: &[Point]) -> impl Iterator<Item = Line> + Clone {
    (0..points.len()).map(|index| Line::new(points[index], points[(index + 1) % points.len()]))
}

/// Twice the area of a ring: positive when its inside is on the left.
pub(crate) fn double_area(points: &[Point]) -> i128 {
    ring(points).map(|edge| i128::from(edge.from.cross(edge.to))).sum()
}

/// The square root of a value that is not negative, rounded down.
#[allow(
    clippy::disallowed_types,
    reason = "the hardware's root is only a first guess, which the integer tests make exact"
)]
pub(crate) fn root(square: i64) -> i64 {
    let guess = (square as f64).sqrt() as i64;
    let excess = square - guess * guess;
    guess - i64::from(excess < 0) + i64::from(excess > 2 * guess)
}

/// `dividend / divisor`, both positive, for a result under 2^50. On many processors a 64-bit integer
/// division takes several times as long as this.
#[allow(
    clippy::disallowed_types,
    clippy::float_arithmetic,
    reason = "the hardware's quotient is only a first guess, which the integer tests make exact"
)]
fn quotient(dividend: i64, divisor: i64) -> i64 {
    let guess = (dividend as f64 / divisor as f64) as i64;
    let rest = dividend - guess * divisor;
    guess - i64::from(rest < 0) + i64::from(rest >= divisor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotient_is_exact_on_both_sides_of_a_multiple() {
        for divisor in (2..1 << 32).step_by(100_003) {
            for whole in [1, 12_345, (1 << 31) - 1] {
                assert_eq!(quotient(whole * divisor, divisor), whole);
                assert_eq!(quotient(whole * divisor - 1, divisor), whole - 1);
            }
        }
    }

    #[test]
    fn root_is_exact_on_both_sides_of_every_kind_of_square() {
        for whole in (1..3_037_000_499).step_by(100_003).chain([3_037_000_499]) {
            assert_eq!(root(whole * whole), whole);
            assert_eq!(root(whole * whole - 1), whole - 1);
        }
        assert_eq!(root(i64::MAX), i64::MAX.isqrt());
    }
}
