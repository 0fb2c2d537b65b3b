//! A uniform grid that finds the cells near a point.

use super::{Cell, Edge, slice};
use crate::point::{Bounds, Point};

/// Squares are made larger until the grid has at most this many squares and entries for each cell.
const ENTRIES_PER_CELL: u64 = 40;

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub(crate) bounds: Bounds,
    /// A square's side is two to this power.
    shift: u32,
    columns: usize,
    /// Where each square's entries start, row by row, and where the last one's end.
    starts: Vec<u32>,
    /// The cells that touch each square.
    entries: Vec<u32>,
}

impl Grid {
    pub(super) fn new(cells: &[Cell], edges: &[Edge]) -> Self {
        let bounds = Bounds::of(cells.iter().flat_map(|cell| [cell.bounds.min, cell.bounds.max]));
        let mut grid = Self { bounds, shift: 0, columns: 0, starts: vec![], entries: vec![] };
        let count = |grid: &Self, bounds| {
            let Bounds { min, max } = grid.squares(bounds);
            ((max.x - min.x) as u64 + 1) * ((max.y - min.y) as u64 + 1)
        };
        let size = |grid: &Self| {
            let entries = cells.iter().map(|cell| count(grid, cell.bounds));
            entries.fold(count(grid, bounds), u64::saturating_add)
        };
        while size(&grid) > ENTRIES_PER_CELL * cells.len() as u64 {
            grid.shift += 1;
        }
        grid.columns = grid.square(bounds.max).x as usize + 1;

        let mut pairs = Vec::new();
        for (number, cell) in (0u32..).zip(cells) {
            let Bounds { min, max } = grid.squares(cell.bounds);
            for y in min.y..=max.y {
                let touches = |&x: &i32| {
                    let Bounds { min, max } = grid.area(x, y);
                    let corners = [min, Point::new(min.x, max.y), max, Point::new(max.x, min.y)];
                    let reaches = |edge: &Edge| corners.iter().any(|&it| edge.line.side(it) >= 0);
                    slice(edges, &cell.edges).iter().all(reaches)
                };
                pairs.extend(
                    (min.x..=max.x).filter(touches).map(|x| (grid.index(x, y) as u32, number)),
                );
            }
        }
        pairs.sort_unstable();
        grid.starts = (0..=count(&grid, bounds) as u32)
            .map(|square| pairs.partition_point(|pair| pair.0 < square) as u32)
            .collect();
        grid.entries = pairs.into_iter().map(|pair| pair.1).collect();
        grid
    }

    /// The column and row of the square that is nearest to `point`.
    pub(crate) fn square(&self, point: Point) -> Point {
        let offset = self.bounds.closest(point) - self.bounds.min;
        Point::new(offset.x >> self.shift, offset.y >> self.shift)
    }

    pub(crate) fn squares(&self, bounds: Bounds) -> Bounds {
        Bounds { min: self.square(bounds.min), max: self.square(bounds.max) }
    }

    /// The cells in the squares of one row from column `first` to `last`, some more than once.
    pub(crate) fn run(&self, first: i32, last: i32, row: i32) -> &[u32] {
        let (start, end) = (self.index(first, row), self.index(last, row) + 1);
        &self.entries[self.starts[start] as usize..self.starts[end] as usize]
    }

    fn area(&self, column: i32, row: i32) -> Bounds {
        let corner = |step: i64| {
            let along = |start: i32, index: i32| {
                i64::from(start) + ((i64::from(index) + step) << self.shift)
            };
            Point::clamped(along(self.bounds.min.x, column), along(self.bounds.min.y, row))
        };
        Bounds { min: corner(0), max: corner(1) }
    }

    fn index(&self, column: i32, row: i32) -> usize {
        row as usize * self.columns + column as usize
    }
}
