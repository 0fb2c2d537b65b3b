//! Growing a shape by a unit's radius.

use crate::error::{Result, ensure};
use crate::point::{Line, Point, double_area, ring};

/// Directions are worked out at this length.
const UNIT: i64 = 1 << 24;

/// A corner is rounded in turns whose cosine is at least this: a little over an eighth of a circle.
const MIN_COSINE: i64 = UNIT * UNIT * 7 / 10;

/// Drops repeated corners, refuses a shape that crosses itself, and puts the inside on the left.
pub(super) fn tidy(mut points: Vec<Point>, needs_area: bool, name: &str) -> Result<Vec<Point>> {
    points.dedup();
    if points.len() > 1 && points.first() == points.last() {
        points.pop();
    }
    ensure!(!points.is_empty(), Shape, "{name} has no corners");
    for (index, edge) in ring(&points).enumerate() {
        let crosses = ring(&points).skip(index).any(|other| edge.crosses(other));
        ensure!(!crosses, Shape, "{name} crosses itself after corner {}", index + 1);
    }
    let area = double_area(&points);
    ensure!(area != 0 || !needs_area, Shape, "{name} is degenerate: it encloses nothing");
    if area < 0 {
        points.reverse();
    }
    Ok(points)
}

/// Moves each edge `radius` to its right, and joins them with arcs drawn just outside the circle.
///
/// The result loops over itself where the shape is hollow. That does no harm: it still winds round
/// exactly the ground that is covered.
pub(super) fn grow(points: &[Point], radius: i32) -> Vec<Point> {
    if radius == 0 {
        return points.to_vec();
    }
    let outward = |edge: Line| match edge.along() {
        Point::ZERO => Point::new(UNIT as i32, 0),
        along => -along.left().with_length(UNIT),
    };
    let mut grown = Vec::new();
    for (into, out_of) in ring(points).zip(ring(points).cycle().skip(1)) {
        let (corner, from, to) = (into.to, outward(into), outward(out_of));
        let turn = into.along().cross(out_of.along());
        let mut arc = |from, to| round(corner, from, to, radius, &mut grown);
        if points.len() == 1 {
            let quarters = [from, from.left(), -from, -from.left(), from];
            quarters.windows(2).for_each(|pair| arc(pair[0], pair[1]));
        } else if turn >= 0 && from.dot(to) < 0 {
            let middle = (from - to).left().with_length(UNIT);
            arc(from, middle);
            arc(middle, to);
        } else if turn >= 0 {
            arc(from, to);
        } else {
            let [from, to] = [from, to].map(|normal| corner + normal.with_length(radius.into()));
            grown.extend([from, corner, to]);
        }
    }
    grown
}

/// Adds the corners where the circle's tangents meet, from one normal round to the other.
fn round(centre: Point, from: Point, to: Point, radius: i32, grown: &mut Vec<Point>) {
    let middle = (from + to).with_length(UNIT);
    if from.dot(to) < MIN_COSINE {
        round(centre, from, middle, radius, grown);
        round(centre, middle, to, radius, grown);
    } else {
        // Each coordinate is rounded once, so that a wall along an axis stays along it.
        let cosine = from.dot(middle) / UNIT;
        let reach =
            |part: i32| (2 * i64::from(part) * i64::from(radius) + cosine).div_euclid(2 * cosine);
        grown.push(centre + Point::new(reach(middle.x) as i32, reach(middle.y) as i32));
    }
}
