//! The height of the ground.

use midlane_math::{Fx, Vec3};

use super::{Cell, Mesh, Polygon, slice};
use crate::point::{LIMIT, Line, METRE, Point, Ratio, ring};
use crate::{Filter, Place};

const SLOPE_BITS: u32 = 24;

/// A triangle of a polygon's surface, with its plane worked out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet {
    corners: [Point; 3],
    /// The height at the first corner.
    height: i32,
    /// Rise over run along each axis, with [`SLOPE_BITS`] after the point.
    slope: Point,
}

impl Facet {
    /// Adds the facets of `polygon`, which are none if it is level, and returns its lowest and
    /// highest height.
    pub(super) fn cover(polygon: &Polygon, facets: &mut Vec<Self>) -> [i32; 2] {
        let Polygon { corners, detail, .. } = polygon;
        let points = if detail.is_empty() { corners } else { detail.as_flattened() };
        let heights = points.iter().map(|point| point.y.raw());
        let range = [heights.clone().min().unwrap_or(0), heights.max().unwrap_or(0)];
        if range[0] != range[1] {
            let fan = corners[1..].windows(2).map(|pair| [corners[0], pair[0], pair[1]]);
            let first = facets.len();
            facets.extend(detail.iter().copied().filter_map(Self::new));
            if facets.len() == first {
                facets.extend(fan.filter_map(Self::new));
            }
        }
        range
    }

    /// `None` for a triangle under a millimetre wide, whose slope would be mostly rounding.
    fn new(mut triangle: [Vec3; 3]) -> Option<Self> {
        let flat = |triangle: [Vec3; 3]| triangle.map(|corner| Point::from(corner.xz()));
        let [a, b, c] = flat(triangle);
        let area = Line::new(a, b).side(c);
        if area.abs() <= a.distance(b).max(a.distance(c)) * i64::from(METRE / 1024) {
            return None;
        }
        if area < 0 {
            triangle.swap(1, 2);
        }
        let [a, b, c] = flat(triangle);
        let height = triangle[0].y.raw();
        let [rise_b, rise_c] = [1, 2].map(|index| i128::from(triangle[index].y.raw() - height));
        let slope = |with_b: i32, with_c: i32| {
            let rise = rise_b * i128::from(with_b) + rise_c * i128::from(with_c);
            ((rise << SLOPE_BITS) / i128::from(area.abs())).clamp(-1 << 30, 1 << 30) as i32
        };
        let slope = Point::new(slope(c.y - a.y, a.y - b.y), slope(a.x - c.x, b.x - a.x));
        Some(Self { corners: [a, b, c], height, slope })
    }

    fn height_at(&self, point: Point) -> i64 {
        let half = 1 << (SLOPE_BITS - 1);
        i64::from(self.height) + ((self.slope.dot(point - self.corners[0]) + half) >> SLOPE_BITS)
    }

    /// The point of each edge that is closest in space to `point` at `height`.
    pub(crate) fn closest_on_edges(
        &self,
        point: Point,
        height: i32,
    ) -> impl Iterator<Item = Point> {
        ring(&self.corners).map(move |edge| {
            let [from, to] = [edge.from, edge.to]
                .map(|end| self.height_at(end).clamp((-LIMIT).into(), LIMIT.into()));
            // Halved, so that three products fit.
            let dot = |plan: Point, rise: i64| edge.along().dot(plan) / 2 + (to - from) * rise / 2;
            edge.at(Ratio::new(
                dot(point - edge.from, i64::from(height) - from),
                dot(edge.along(), to - from),
            ))
        })
    }

    /// Not negative when `point` is inside; the further outside, the lower.
    fn fit(&self, point: Point) -> i64 {
        let [a, b, c] = self.corners.map(|corner| corner - point);
        a.cross(b).min(b.cross(c)).min(c.cross(a))
    }
}

impl Mesh {
    /// The height of the ground at `place`.
    pub fn height(&self, place: Place) -> Fx {
        let spot = self.spot(place, &Filter::new());
        Fx::from_raw(self.height_in(self.cell(spot.cell), spot.at))
    }

    pub(crate) fn height_in(&self, cell: &Cell, point: Point) -> i32 {
        // A point on the polygon's border can miss every facet by rounding, so the best fit is kept.
        let mut best = (i64::MIN, None);
        for facet in slice(&self.facets, &cell.facets) {
            let fit = facet.fit(point);
            if fit > best.0 {
                best = (fit, Some(facet));
            }
            if fit >= 0 {
                break;
            }
        }
        best.1.map_or(cell.lowest, |facet| {
            facet.height_at(point).clamp(cell.lowest.into(), cell.highest.into()) as i32
        })
    }
}
