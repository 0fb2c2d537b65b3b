//! Where a unit stands, and finding that out again when it is not known.

use midlane_math::Vec2;
use midlane_world::State;

use crate::mesh::{Cell, Spot};
use crate::point::{Line, METRE, Point, Ratio, nudge_left};
use crate::{Filter, Mesh};

/// A position this close to the remembered cell is taken to have been rounded off it.
const STRAY: i64 = METRE as i64 / 8;

/// How far [`Mesh::settle`] may move a point: about a millimetre.
const SETTLE: i64 = 64;

/// Where a unit stands: a position, and the piece of the mesh under it.
///
/// Remembering the piece is what makes a step cheap, keeps a unit on its own floor, and leaves no
/// way through a closed gate. It is only a hint, though. Any `Place` is fit for any query: if the
/// position was set by hand or arrived rounded, or the hint is missing, the query first finds the
/// nearest ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Place {
    /// On the ground plane.
    #[state(blend, precision = 0.01)]
    pub position: Vec2,
    /// The cell's index plus one, so that zero means unknown.
    #[state(owner)]
    cell: u32,
    /// In a gate, the side that it was entered by.
    #[state(owner)]
    side: u32,
}

impl From<Vec2> for Place {
    fn from(position: Vec2) -> Self {
        Self { position, cell: 0, side: 0 }
    }
}

impl From<Spot> for Place {
    fn from(spot: Spot) -> Self {
        Self { position: spot.at.into(), cell: spot.cell + 1, side: spot.side }
    }
}

impl Mesh {
    /// The place nearest to `position`, however far, on ground that `filter` admits (or on any, if
    /// it admits none). Where floors are stacked, [`Mesh::nearest`] tells them apart by height.
    pub fn place(&self, position: Vec2, filter: &Filter<'_>) -> Place {
        self.locate(position.into(), None, filter).into()
    }

    /// The place on one polygon that is nearest to `position`; `None` if there is no such polygon.
    pub fn place_on(&self, polygon: u32, position: Vec2) -> Option<Place> {
        let whole = self.polygons().len() as u32;
        let parts = (whole..self.cells.len() as u32).chain((polygon < whole).then_some(polygon));
        parts
            .filter(|&cell| self.cell(cell).polygon == polygon)
            .map(|cell| Spot::new(self.pull_into(self.cell(cell), position.into()), cell))
            .min_by_key(|spot| spot.at.distance_squared(position.into()))
            .map(Place::from)
    }

    /// Checks a place, and repairs it if need be.
    #[inline]
    pub(crate) fn spot(&self, place: Place, filter: &Filter<'_>) -> Spot {
        let spot =
            Spot { at: place.position.into(), cell: place.cell.wrapping_sub(1), side: place.side };
        match self.cells.get(spot.cell as usize) {
            Some(cell) if self.contains(cell, spot.at) && !filter.shuts(cell.ground) => spot,
            _ => self.recover(spot, filter),
        }
    }

    #[cold]
    fn recover(&self, mut spot: Spot, filter: &Filter<'_>) -> Spot {
        let wanted = spot.at;
        let Some(cell) = self.cells.get(spot.cell as usize) else {
            return self.with_side(self.locate(wanted, None, filter), filter);
        };
        spot.at = self.pull_into(cell, wanted);
        if spot.at.distance(wanted) > STRAY {
            let height = self.height_in(cell, spot.at);
            return self.with_side(self.locate(wanted, Some(height), filter), filter);
        }
        // Walking the last bit keeps the unit on its own side of a thin wall or gate.
        let filter = filter.obstacles(&[]);
        self.cast(self.with_side(spot, &filter), wanted, &filter).spot
    }

    fn locate(&self, point: Point, height: Option<i32>, filter: &Filter<'_>) -> Spot {
        self.nearest_anywhere(point, height, |cell| filter.admits(cell.ground))
            .or_else(|| self.nearest_anywhere(point, height, |_| true))
            .unwrap_or(Spot::new(self.edges[0].line.from, 0))
    }

    /// Gives a unit in a closed gate the nearest way out, unless the way that it came by is open.
    fn with_side(&self, spot: Spot, filter: &Filter<'_>) -> Spot {
        let cell = self.cell(spot.cell);
        if !filter.shuts(cell.ground) {
            return spot;
        }
        let rim = self.regions[cell.region as usize].rim.iter().map(|&edge| self.edge(edge));
        let way_out =
            rim.filter(|edge| filter.admits(self.cell(edge.neighbour).ground)).min_by_key(|edge| {
                (edge.side != spot.side, edge.line.closest(spot.at).distance_squared(spot.at))
            });
        Spot { side: way_out.map_or(spot.side, |edge| edge.side), ..spot }
    }

    /// The point of `cell` that is closest to `point`, before rounding is repaired.
    pub(crate) fn closest_in(&self, cell: &Cell, point: Point) -> Point {
        let mut best = (i64::MAX, point);
        for edge in self.edges_of(cell).iter().filter(|edge| edge.line.side(point) < 0) {
            let closest = edge.line.closest(point);
            let distance = closest.distance_squared(point);
            if distance < best.0 {
                best = (distance, closest);
            }
        }
        best.1
    }

    /// A point that is truly in `cell`, as close to `point` as can be found.
    pub(crate) fn pull_into(&self, cell: &Cell, point: Point) -> Point {
        let closest = self.closest_in(cell, point);
        self.settle(cell, closest).unwrap_or_else(|| {
            let corners = self.edges_of(cell).iter().map(|edge| edge.line.from);
            corners.min_by_key(|corner| corner.distance_squared(closest)).unwrap_or(closest)
        })
    }

    /// Moves a point that rounding left just outside `cell` into it. `None` in a sliver so thin
    /// that no whole coordinates near the point are inside.
    pub(crate) fn settle(&self, cell: &Cell, point: Point) -> Option<Point> {
        let edges = self.edges_of(cell);
        let Some(edge) = edges.iter().find(|edge| edge.line.side(point) < 0) else {
            return Some(point);
        };
        let nudged = nudge_left(point, edge.line.from, edge.line.along());
        if self.contains(cell, nudged) { Some(nudged) } else { self.settle_in_corner(cell, point) }
    }

    #[cold]
    fn settle_in_corner(&self, cell: &Cell, point: Point) -> Option<Point> {
        let corners = self.edges_of(cell).iter().map(|edge| edge.line.from);
        if let Some(corner) = corners.clone().find(|corner| corner.distance(point) <= SETTLE) {
            return Some(corner);
        }
        let mean = |axis: fn(Point) -> i32| {
            corners.clone().map(|corner| i64::from(axis(corner))).sum::<i64>()
                / corners.len() as i64
        };
        let inwards = Line::new(point, Point::clamped(mean(|it| it.x), mean(|it| it.y)));
        let length = inwards.along().length();
        (1..=SETTLE)
            .map(|distance| inwards.at(Ratio::new(distance, length)))
            .find(|&inner| self.contains(cell, inner))
    }
}
