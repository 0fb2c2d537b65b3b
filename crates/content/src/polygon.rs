//! An area of a map.

use midlane_math::{Fx, Vec2, Wide};

use crate::Error;

/// Within this distance of the origin on each axis, the side of a line that a point is on is exact.
const MOST_M: Fx = Fx::from_int(16_384);

/// Three or more corners, in either winding, whose edges neither cross nor touch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polygon {
    points: Vec<Vec2>,
    low: Vec2,
    high: Vec2,
}

impl Polygon {
    /// The most corners.
    pub const MAX_POINTS: usize = 1024;

    /// Checks `points`. A last one that repeats the first, as drawing tools write it, is dropped.
    pub fn new(mut points: Vec<Vec2>) -> Result<Self, Error> {
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        check_line(&points, 3)?;
        let low = points.iter().copied().fold(points[0], Vec2::min);
        let high = points.iter().copied().fold(points[0], Vec2::max);
        let polygon = Self { points, low, high };
        polygon.check_simple()?;
        Ok(polygon)
    }

    /// The corners, in the order given.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// Each corner, with the next.
    pub fn edges(&self) -> impl Iterator<Item = (Vec2, Vec2)> + Clone + '_ {
        self.points.iter().copied().zip(self.points.iter().copied().cycle().skip(1))
    }

    /// The lowest and the highest corner of the box around it.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        (self.low, self.high)
    }

    /// Whether `point` is inside, or on an edge.
    pub fn contains(&self, point: Vec2) -> bool {
        if point.clamp(self.low, self.high) != point {
            return false;
        }
        let crosses_ray = |&(a, b): &(Vec2, Vec2)| {
            (a.y > point.y) != (b.y > point.y) && (side(a, b, point) > Wide::ZERO) == (b.y > a.y)
        };
        self.edges().filter(crosses_ray).count() % 2 == 1
            || self.edges().any(|edge| lies_on(point, edge))
    }

    fn check_simple(&self) -> Result<(), Error> {
        let last = self.points.len() - 1;
        for (i, first) in self.edges().enumerate() {
            for (j, second) in self.edges().enumerate().skip(i + 1) {
                // Neighbours share a corner, and are at fault only if one doubles back.
                let meet = if j == i + 1 {
                    lies_on(first.0, second) || lies_on(second.1, first)
                } else if (i, j) == (0, last) {
                    lies_on(first.1, second) || lies_on(second.0, first)
                } else {
                    touch(first, second)
                };
                if meet {
                    let (i, j) = (i + 1, j + 1);
                    return Err(Error::new(format_args!(
                        "the edges from points {i} and {j} cross or overlap; \
                         list the points in order around the area"
                    )));
                }
            }
        }
        Ok(())
    }
}

/// Checks the points of an outline or a route, of which there must be `fewest`.
pub(crate) fn check_line(points: &[Vec2], fewest: usize) -> Result<(), Error> {
    let (count, most) = (points.len(), Polygon::MAX_POINTS);
    if !(fewest..=most).contains(&count) {
        return Err(Error::new(format_args!("it needs {fewest} to {most} points, not {count}")));
    }
    if let Some(far) = points.iter().position(|point| point.x.abs().max(point.y.abs()) >= MOST_M) {
        let far = far + 1;
        return Err(Error::new(format_args!("point {far} is not within {MOST_M} m of the origin")));
    }
    match points.windows(2).position(|pair| pair[0] == pair[1]) {
        Some(index) => Err(Error::new(format_args!("point {} repeats the one before", index + 2))),
        None => Ok(()),
    }
}

fn side(a: Vec2, b: Vec2, point: Vec2) -> Wide {
    (b - a).cross_wide(point - a)
}

fn lies_on(point: Vec2, (a, b): (Vec2, Vec2)) -> bool {
    point.clamp(a.min(b), a.max(b)) == point && side(a, b, point) == Wide::ZERO
}

fn touch(first: (Vec2, Vec2), second: (Vec2, Vec2)) -> bool {
    let straddles =
        |(a, b), (c, d)| side(a, b, c).raw().signum() * side(a, b, d).raw().signum() < 0;
    let ends_on = |(a, b), edge| lies_on(a, edge) || lies_on(b, edge);
    (straddles(first, second) && straddles(second, first))
        || ends_on(first, second)
        || ends_on(second, first)
}
