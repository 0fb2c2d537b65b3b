//! Cutting rings where they cross, without leaving the grid.
//!
//! Rounding a crossing moves it, which can make new crossings. Snap rounding (Hobby, 1999) avoids
//! that by bending every segment through each grid point of interest whose square it touches.

use std::collections::BTreeMap;

use crate::error::{Result, ensure};
use crate::point::{Bounds, Line, Point, ring};

const MAX_POINTS: usize = 200_000;

/// For each segment, from its lower point to its higher: the rings that run along it, and +1 or -1
/// for whether they run the same way.
pub(super) type Borders = BTreeMap<(u32, u32), Vec<(usize, i32)>>;

pub(super) struct Arrangement {
    /// Sorted, and all different.
    pub(super) points: Vec<Point>,
    /// These meet only at their ends.
    pub(super) borders: Borders,
}

pub(super) fn arrange(rings: &[Vec<Point>]) -> Result<Arrangement> {
    let mut segments: Vec<(Line, usize)> = Vec::new();
    for (number, points) in rings.iter().enumerate() {
        segments.extend(ring(points).filter(|it| it.from != it.to).map(|line| (line, number)));
    }
    let bounds = |line: Line| Bounds::of([line.from, line.to]);
    segments.sort_by_key(|segment| bounds(segment.0).min.x);

    let mut points: Vec<Point> = segments.iter().map(|segment| segment.0.from).collect();
    for (index, &(line, _)) in segments.iter().enumerate() {
        let others = segments[index + 1..].iter().map(|segment| segment.0);
        let near = others.take_while(|&other| bounds(other).min.x <= bounds(line).max.x);
        points.extend(near.filter(|&other| line.crosses(other)).map(|other| crossing(line, other)));
        ensure!(points.len() <= MAX_POINTS, Limit, "the shapes meet in over {MAX_POINTS} points");
    }
    points.sort_unstable();
    points.dedup();

    let mut borders = Borders::new();
    for (line, number) in segments {
        for bent in through(&points, line, touches_square).windows(2) {
            // Bending can lay a piece exactly over a point that the segment itself missed.
            let piece = Line::new(points[bent[0] as usize], points[bent[1] as usize]);
            for pair in through(&points, piece, Line::holds).windows(2) {
                let (a, b) = (pair[0], pair[1]);
                let turns = if a < b { 1 } else { -1 };
                borders.entry((a.min(b), a.max(b))).or_default().push((number, turns));
            }
        }
    }
    Ok(Arrangement { points, borders })
}

/// The grid point nearest to where two segments cross; halves round up.
fn crossing(line: Line, other: Line) -> Point {
    let (part, whole) = (other.side(line.from), line.along().cross(other.along()));
    let (part, whole) = (i128::from(part.abs()), i128::from(whole.abs()));
    let share = |length: i32| (2 * i128::from(length) * part + whole).div_euclid(2 * whole) as i32;
    line.from + Point::new(share(line.along().x), share(line.along().y))
}

/// The points that `line` meets, in order along it.
fn through(points: &[Point], line: Line, meets: fn(Line, Point) -> bool) -> Vec<u32> {
    let bounds = Bounds::of([line.from, line.to]);
    let first = points.partition_point(|point| point.x < bounds.min.x);
    let mut met: Vec<u32> = (first as u32..)
        .zip(points[first..].iter().take_while(|point| point.x <= bounds.max.x))
        .filter(|&(_, &point)| bounds.contains(point) && meets(line, point))
        .map(|(index, _)| index)
        .collect();
    met.sort_by_key(|&index| line.along().dot(points[index as usize] - line.from));
    met
}

/// Whether a segment passes through the square that rounds to `point`, which is within its bounds.
/// Of the square's corners only the lowest belongs to it.
fn touches_square(line: Line, point: Point) -> bool {
    let (x, y) = (i64::from(line.along().x), i64::from(line.along().y));
    let side = 2 * line.side(point);
    let lowest = line.from.min_each(line.to);
    side.abs() < x.abs() + y.abs() || (side == x - y && point.x > lowest.x && point.y > lowest.y)
}
