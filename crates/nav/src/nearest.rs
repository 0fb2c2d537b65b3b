//! The nearest ground to a point.

use midlane_math::Vec3;

use crate::mesh::{Cell, NONE, Spot, slice};
use crate::point::{Bounds, LIMIT, Point, root};
use crate::{Filter, Mesh, Place};

impl Mesh {
    /// The place nearest to `point` that is at most `half` from it along each axis, on ground that
    /// `filter` admits. Ground that is straight below or above the point, within the mesh's
    /// [climb](crate::MeshBuilder::climb), comes before any other.
    pub fn nearest(&self, point: Vec3, half: Vec3, filter: &Filter<'_>) -> Option<Place> {
        self.nearest_in_box(point, half, |cell| filter.admits(cell.ground)).map(Place::from)
    }

    pub(crate) fn nearest_in_box(
        &self,
        point: Vec3,
        half: Vec3,
        admits: impl Fn(&Cell) -> bool,
    ) -> Option<Spot> {
        let (at, half) = (Point::from(point.xz()), half.abs());
        let within = Bounds { min: at, max: at }.grown(Point::new(half.x.raw(), half.z.raw()));
        let height = Some(point.y.raw().clamp(-LIMIT, LIMIT));
        let (reach, climb) = (half.y.raw().into(), self.source.climb.raw().into());
        Probe { within, reach, climb, follows_slopes: false, ..Probe::new(self, at, height) }
            .run(admits)
    }

    /// By the distance in space, or without a height, on the ground plane.
    pub(crate) fn nearest_anywhere(
        &self,
        at: Point,
        height: Option<i32>,
        admits: impl Fn(&Cell) -> bool,
    ) -> Option<Spot> {
        Probe::new(self, at, height).run(admits)
    }
}

struct Probe<'a> {
    mesh: &'a Mesh,
    at: Point,
    height: Option<i32>,
    /// Shrinks as better ground is found.
    within: Bounds,
    /// How far above or below the ground may be.
    reach: i64,
    climb: i64,
    /// Whether to look up and down slopes, or only at the point of a cell that is closest in plan.
    follows_slopes: bool,
    /// The squared distance to the best ground so far, then the height above it, then its cell.
    score: (u64, i64, u32),
    closest: Point,
    /// Some of the cells that have been measured, since most are in several squares.
    measured: [u32; 16],
}

impl<'a> Probe<'a> {
    fn new(mesh: &'a Mesh, at: Point, height: Option<i32>) -> Self {
        Self {
            mesh,
            at,
            height,
            within: Bounds::ALL,
            reach: i64::MAX,
            climb: 0,
            follows_slopes: true,
            score: (u64::MAX, 0, NONE),
            closest: at,
            measured: [NONE; 16],
        }
    }

    /// Looks through rings of squares, outwards from the point, until none can hold better ground.
    fn run(mut self, admits: impl Fn(&Cell) -> bool) -> Option<Spot> {
        let grid = &self.mesh.grid;
        let home = grid.square(self.at);
        let here = grid.run(home.x, home.x, home.y);
        // Most points are over ground. Finding that first leaves little else worth measuring.
        for &number in here {
            let cell = self.mesh.cell(number);
            let is_over = cell.bounds.contains(self.at) && self.mesh.contains(cell, self.at);
            if is_over && admits(cell) && (self.follows_slopes || self.is_new(number)) {
                self.offer(number, self.at);
            }
        }
        if self.score.0 == 0 {
            return Some(Spot::new(self.at, self.score.2));
        }
        self.measure(here, &admits);
        for ring in 1.. {
            let Bounds { min, max } = grid.squares(self.within);
            let (low, high) = (home - Point::new(ring, ring), home + Point::new(ring, ring));
            if low.x < min.x && low.y < min.y && high.x > max.x && high.y > max.y {
                break;
            }
            for row in low.y.max(min.y)..=high.y.min(max.y) {
                if row == low.y || row == high.y {
                    self.measure(grid.run(low.x.max(min.x), high.x.min(max.x), row), &admits);
                    continue;
                }
                for column in [low.x, high.x] {
                    if (min.x..=max.x).contains(&column) {
                        self.measure(grid.run(column, column, row), &admits);
                    }
                }
            }
        }
        let number = self.score.2;
        let cell = self.mesh.cells.get(number as usize)?;
        let at = self.mesh.settle(cell, self.closest);
        Some(Spot::new(at.unwrap_or_else(|| self.mesh.pull_into(cell, self.closest)), number))
    }

    fn measure(&mut self, cells: &[u32], admits: impl Fn(&Cell) -> bool) {
        for &number in cells {
            let cell = self.mesh.cell(number);
            if !cell.bounds.overlaps(self.within) || !self.is_new(number) || !admits(cell) {
                continue;
            }
            let rise = self.rise(self.height.unwrap_or(0).clamp(cell.lowest, cell.highest));
            let least = cell.bounds.closest(self.at).distance_squared(self.at) as u64;
            // Height within the climb is free only straight over a cell, and those came first.
            if rise <= self.reach && least + (rise * rise) as u64 <= self.score.0 {
                let closest = self.mesh.closest_in(cell, self.at);
                let is_close = closest.distance_squared(self.at) as u64 <= self.score.0;
                if is_close && self.within.contains(closest) {
                    self.offer(number, closest);
                }
                if let (Some(height), true) = (self.height, self.follows_slopes) {
                    for facet in slice(&self.mesh.facets, &cell.facets) {
                        for point in facet.closest_on_edges(self.at, height) {
                            self.offer(number, self.mesh.closest_in(cell, point));
                        }
                    }
                }
            }
        }
    }

    fn offer(&mut self, number: u32, closest: Point) {
        let cell = self.mesh.cell(number);
        let rise = self.height.map_or(0, |_| self.rise(self.mesh.height_in(cell, closest)));
        let counted = if closest == self.at { (rise - self.climb).max(0) } else { rise };
        let distance = closest.distance_squared(self.at) as u64 + (counted * counted) as u64;
        if rise <= self.reach && (distance, rise, number) < self.score {
            (self.score, self.closest) = ((distance, rise, number), closest);
            if distance == 0 {
                return;
            }
            let radius = root(distance.min(1 << 62) as i64).min(i32::MAX.into()) as i32;
            let around = Bounds { min: self.at, max: self.at }.grown(Point::new(radius, radius));
            self.within.min = self.within.min.max_each(around.min);
            self.within.max = self.within.max.min_each(around.max);
        }
    }

    fn is_new(&mut self, cell: u32) -> bool {
        core::mem::replace(&mut self.measured[cell as usize % 16], cell) != cell
    }

    fn rise(&self, ground: i32) -> i64 {
        self.height.map_or(0, |height| i64::from(height - ground).abs())
    }
}
