//! The mesh: convex cells that know their neighbours.

mod builder;
mod cells;
mod corners;
mod grid;
mod height;
mod regions;

use core::ops::Range;

use midlane_math::{Fx, Vec2, Vec3};

pub use self::builder::{Link, MeshBuilder, Polygon};
pub(crate) use self::{builder::check_range, grid::Grid, height::Facet, regions::Region};
use crate::point::{Bounds, Line, Point};
use crate::{Gate, Place};

/// No cell, edge or polygon.
pub(crate) const NONE: u32 = u32::MAX;

/// Where units may walk. It is immutable content: what changes during a match, such as gates and
/// obstacles, is in the [`Filter`](crate::Filter) that each query takes.
///
/// Make one with an [`Outline`](crate::Outline), a [`MeshBuilder`] or [`Mesh::from_bytes`].
#[derive(Clone)]
pub struct Mesh {
    pub(crate) source: MeshBuilder,
    pub(crate) cells: Vec<Cell>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) facets: Vec<Facet>,
    /// Sorted by the cell that they leave.
    pub(crate) jumps: Vec<Jump>,
    pub(crate) regions: Vec<Region>,
    pub(crate) corners: Vec<Corner>,
    pub(crate) grid: Grid,
    /// Whether all of it is at one height.
    pub(crate) is_flat: bool,
}

/// An exactly convex piece of ground. Cell `n` is polygon `n`, or a part of it when rounding dented
/// the polygon; the other parts follow the last polygon.
#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub(crate) edges: Range<u32>,
    pub(crate) ground: Ground,
    pub(crate) area: u8,
    pub(crate) region: u32,
    /// If it is in a dead end, which no path passes through: that dead end's outermost cell.
    pub(crate) pocket: u32,
    pub(crate) polygon: u32,
    pub(crate) bounds: Bounds,
    pub(crate) lowest: i32,
    pub(crate) highest: i32,
    pub(crate) facets: Range<u32>,
    pub(crate) jumps: Range<u32>,
}

/// All that a filter looks at to admit a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ground {
    pub(crate) flags: u16,
    /// Zero outside gates.
    pub(crate) gate: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) line: Line,
    /// The cell on the other side, or [`NONE`] at a wall.
    pub(crate) neighbour: u32,
    /// The same edge as the neighbour has it.
    pub(crate) twin: u32,
    /// On the rim of a gate, which of its sides this is; otherwise zero.
    pub(crate) side: u32,
    /// The [`Corner`] at `line.from`; [`NONE`] if no shortest path can bend there, or [`MIXED`].
    pub(crate) corner: u32,
}

/// A vertex where different ground meets, so that whether it is a corner depends on the filter.
pub(crate) const MIXED: u32 = NONE - 1;

/// The directions in which two walls leave a vertex. The ground is to the left of `first` and to the
/// right of `last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    pub(crate) first: Point,
    pub(crate) last: Point,
}

/// One direction of an off-mesh link, with its ends on the mesh.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Jump {
    pub(crate) from: Spot,
    pub(crate) to: Spot,
    pub(crate) ground: Ground,
    pub(crate) area: u8,
    pub(crate) link: u32,
}

/// A [`Place`] that has been checked: `at` is in `cell`, or exactly on its border.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spot {
    pub(crate) at: Point,
    pub(crate) cell: u32,
    /// In a gate, the side that it was entered by.
    pub(crate) side: u32,
}

impl Spot {
    pub(crate) fn new(at: Point, cell: u32) -> Self {
        Self { at, cell, side: 0 }
    }
}

impl Mesh {
    /// The most polygons in a mesh.
    pub const MAX_POLYGONS: usize = 1 << 20;

    /// The polygons, in the order of their numbers.
    pub fn polygons(&self) -> &[Polygon] {
        &self.source.polygons
    }

    /// The off-mesh links, in the order of their numbers.
    pub fn links(&self) -> &[Link] {
        &self.source.links
    }

    /// The gate with this name.
    pub fn gate(&self, name: &str) -> Option<Gate> {
        self.gates().find(|&(_, known)| known == name).map(|(gate, _)| gate)
    }

    /// Every gate, with its name.
    pub fn gates(&self) -> impl Iterator<Item = (Gate, &str)> {
        (1..=u8::MAX).map(Gate).zip(self.source.gates.iter().map(String::as_str))
    }

    /// The edges that have nothing on their other side. The ground is on the left of each.
    pub fn walls(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let walls = self.edges.iter().filter(|edge| edge.neighbour == NONE);
        walls.map(|edge| [edge.line.from.into(), edge.line.to.into()])
    }

    /// The least and the greatest corner of the box around the mesh.
    pub fn bounds(&self) -> [Vec3; 2] {
        let Bounds { min, max } = self.grid.bounds;
        let lowest = self.cells.iter().map(|cell| cell.lowest).min().unwrap_or(0);
        let highest = self.cells.iter().map(|cell| cell.highest).max().unwrap_or(0);
        [(min, lowest), (max, highest)].map(|(at, y)| Vec2::from(at).at_height(Fx::from_raw(y)))
    }

    /// The number of the polygon that `place` is on.
    pub fn polygon_at(&self, place: Place) -> u32 {
        self.cell(self.spot(place, &crate::Filter::new()).cell).polygon
    }

    /// A builder that holds this mesh, to add gates or links to one that was imported.
    pub fn to_builder(&self) -> MeshBuilder {
        self.source.clone()
    }

    pub(crate) fn cell(&self, cell: u32) -> &Cell {
        &self.cells[cell as usize]
    }

    pub(crate) fn edge(&self, edge: u32) -> &Edge {
        &self.edges[edge as usize]
    }

    pub(crate) fn edges_of(&self, cell: &Cell) -> &[Edge] {
        slice(&self.edges, &cell.edges)
    }

    pub(crate) fn contains(&self, cell: &Cell, point: Point) -> bool {
        // Only the sign matters, and one branch is cheaper than one for each edge.
        self.edges_of(cell).iter().fold(0, |signs, edge| signs | edge.line.side(point)) >= 0
    }
}

impl Cell {
    /// Whether going from here into `next` leads only to a dead end that `goal` is not in.
    pub(crate) fn strays_into(&self, next: &Self, goal: &Self) -> bool {
        ![NONE, self.pocket, goal.pocket].contains(&next.pocket)
    }

    /// The edge that starts where `edge` ends.
    pub(crate) fn after(&self, edge: u32) -> u32 {
        if edge + 1 == self.edges.end { self.edges.start } else { edge + 1 }
    }

    /// The edge that ends where `edge` starts.
    pub(crate) fn before(&self, edge: u32) -> u32 {
        if edge == self.edges.start { self.edges.end - 1 } else { edge - 1 }
    }
}

impl core::fmt::Debug for Mesh {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Mesh")
            .field("polygons", &self.polygons().len())
            .field("links", &self.links().len())
            .field("gates", &self.source.gates)
            .finish()
    }
}

pub(crate) fn slice<'a, T>(items: &'a [T], range: &Range<u32>) -> &'a [T] {
    &items[range.start as usize..range.end as usize]
}
