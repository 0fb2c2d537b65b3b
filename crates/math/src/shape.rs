//! The shapes that hits are tested with. Touching counts as overlapping.
//!
//! Tests are exact for points within ±16,384 m unless they say otherwise.

use crate::{Angle, Fx, Vec2, Wide};

/// A disc: a body, a blast, a range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Circle {
    centre: Vec2,
    radius: Fx,
}

impl Circle {
    /// A negative radius counts as 0.
    #[inline]
    pub const fn new(centre: Vec2, radius: Fx) -> Self {
        Self { centre, radius: radius.max(Fx::ZERO) }
    }

    /// Its middle.
    #[inline]
    pub const fn centre(self) -> Vec2 {
        self.centre
    }

    /// Its radius, never negative.
    #[inline]
    pub const fn radius(self) -> Fx {
        self.radius
    }

    /// Whether `point` is inside or on the edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        self.centre.within(point, self.radius)
    }

    /// Whether the two share a point.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.centre.within(other.centre, self.radius + other.radius)
    }
}

/// The straight line between two points, which may be the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Segment {
    start: Vec2,
    end: Vec2,
}

impl Segment {
    /// The line from `start` to `end`.
    #[inline]
    pub const fn new(start: Vec2, end: Vec2) -> Self {
        Self { start, end }
    }

    /// Where it starts.
    #[inline]
    pub const fn start(self) -> Vec2 {
        self.start
    }

    /// Where it ends.
    #[inline]
    pub const fn end(self) -> Vec2 {
        self.end
    }

    /// Its point nearest to `point`, each part to the nearest step.
    pub fn closest_point(self, point: Vec2) -> Vec2 {
        let span = self.end - self.start;
        let whole = span.length_squared();
        let along = span.dot_wide(point - self.start).clamp(Wide::ZERO, whole);
        self.start + Vec2::new(along.share_of(span.x, whole), along.share_of(span.y, whole))
    }

    /// Whether the two share a point.
    pub fn intersects(self, other: Self) -> bool {
        let straddles = |a: Self, b: Self| a.side(b.start) * a.side(b.end) < 0;
        (straddles(self, other) && straddles(other, self)) || self.ends_come_near(other, Fx::ZERO)
    }

    /// Whether it shares a point with `circle`.
    pub fn overlaps(self, circle: Circle) -> bool {
        let (span, offset) = (self.end - self.start, circle.centre - self.start);
        match span.dot_wide(offset) {
            along if along <= Wide::ZERO => circle.contains(self.start),
            along if along >= span.length_squared() => circle.contains(self.end),
            _ => self.discriminant(circle) >= 0,
        }
    }

    /// How far along, from 0 to 1 and within a step, it first touches `circle`.
    ///
    /// Whether it does is exact, however long the segment: a fast shot cannot pass through a body.
    pub fn first_touch(self, circle: Circle) -> Option<Fx> {
        if circle.contains(self.start) {
            return Some(Fx::ZERO);
        }
        self.overlaps(circle).then(|| {
            let span = self.end - self.start;
            let half_chord = Wide::from_raw(self.discriminant(circle).max(0).isqrt() as i64);
            let to_middle = span.dot_wide(circle.centre - self.start);
            (to_middle - half_chord).ratio(span.length_squared()).clamp(Fx::ZERO, Fx::ONE)
        })
    }

    /// 1 if `point` is on the side that [`Vec2::perp`] turns to, -1 on the other, 0 in line.
    fn side(self, point: Vec2) -> i64 {
        (self.end - self.start).cross_wide(point - self.start).raw().signum()
    }

    /// (radius² − the centre's distance from the whole line²) × length², in raw units.
    fn discriminant(self, circle: Circle) -> i128 {
        let span = self.end - self.start;
        let product = |a: Wide, b: Wide| i128::from(a.raw()) * i128::from(b.raw());
        let across = span.cross_wide(circle.centre - self.start);
        product(circle.radius.squared(), span.length_squared()) - product(across, across)
    }

    /// Two segments that do not cross are nearest at an end of one of them.
    fn ends_come_near(self, other: Self, reach: Fx) -> bool {
        [(self, other.start), (self, other.end), (other, self.start), (other, self.end)]
            .into_iter()
            .any(|(segment, end)| segment.overlaps(Circle::new(end, reach)))
    }
}

/// Everything within a radius of a segment: a beam, or the ground that a moving body covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Capsule {
    spine: Segment,
    radius: Fx,
}

impl Capsule {
    /// A negative radius counts as 0.
    #[inline]
    pub const fn new(start: Vec2, end: Vec2, radius: Fx) -> Self {
        Self { spine: Segment::new(start, end), radius: radius.max(Fx::ZERO) }
    }

    /// Whether `point` is inside or on the edge.
    pub fn contains(self, point: Vec2) -> bool {
        self.spine.overlaps(Circle::new(point, self.radius))
    }

    /// Whether it shares a point with `circle`.
    pub fn overlaps(self, circle: Circle) -> bool {
        self.spine.overlaps(Circle::new(circle.centre, circle.radius + self.radius))
    }

    /// Whether the two share a point.
    pub fn overlaps_capsule(self, other: Self) -> bool {
        self.spine.ends_come_near(other.spine, self.radius + other.radius)
            || self.spine.intersects(other.spine)
    }

    /// How far, from 0 to 1, a body moving from start to end gets before it touches `circle`.
    pub fn first_touch(self, circle: Circle) -> Option<Fx> {
        self.spine.first_touch(Circle::new(circle.centre, circle.radius + self.radius))
    }
}

/// A slice of a circle: a cleave, a cone of fire, a field of view.
///
/// Its arc is exact. Its straight edges are as fine as an [`Angle`]: 0.1 mm at each metre out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sector {
    circle: Circle,
    facing: Angle,
    half_width: Angle,
}

impl Sector {
    /// The part of `circle` within `half_width` of `facing`; from a half turn on, all of it.
    #[inline]
    pub const fn new(circle: Circle, facing: Angle, half_width: Angle) -> Self {
        Self { circle, facing, half_width }
    }

    /// Whether `point` is inside or on the edge.
    pub fn contains(self, point: Vec2) -> bool {
        self.circle.contains(point) && self.faces(point)
    }

    /// Whether it shares a point with `circle`.
    pub fn overlaps(self, circle: Circle) -> bool {
        let Circle { centre: apex, radius } = self.circle;
        let edge = |angle: Angle| Segment::new(apex, apex + angle.direction() * radius);
        self.circle.overlaps(circle)
            && (self.faces(circle.centre)
                || edge(self.facing - self.half_width).overlaps(circle)
                || edge(self.facing + self.half_width).overlaps(circle))
    }

    fn faces(self, point: Vec2) -> bool {
        let offset = point - self.circle.centre;
        offset == Vec2::ZERO
            || offset.angle().separation(self.facing).raw() <= self.half_width.raw()
    }
}
