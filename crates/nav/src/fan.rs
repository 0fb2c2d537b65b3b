//! The cells round a vertex.

use crate::mesh::{Cell, Edge, NONE, Spot};
use crate::{Filter, Mesh};

/// One cell's share of the turn round a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wedge {
    pub(crate) cell: u32,
    /// The cell's edge that starts at the vertex. The wedge lies on its left.
    pub(crate) edge: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Turn {
    Left,
    Right,
}

/// A mesh as one unit may walk it.
#[derive(Clone, Copy)]
pub(crate) struct Terrain<'a> {
    pub(crate) mesh: &'a Mesh,
    pub(crate) filter: &'a Filter<'a>,
    /// If the unit is caught in a closed gate, the side that it may leave by.
    pub(crate) came_by: u32,
}

impl<'a> Terrain<'a> {
    /// The cell beyond `edge` of `cell`, if the unit may go there.
    #[inline]
    pub(crate) fn beyond(&self, cell: &Cell, edge: &Edge) -> Option<&'a Cell> {
        if edge.neighbour == NONE {
            return None;
        }
        let next = self.mesh.cell(edge.neighbour);
        self.filter.lets(cell.ground, next.ground, edge.side, self.came_by).then_some(next)
    }

    /// The edge that bounds `wedge` on one side.
    pub(crate) fn flank(&self, wedge: Wedge, turn: Turn) -> &'a Edge {
        self.mesh.edge(match turn {
            Turn::Left => self.mesh.cell(wedge.cell).before(wedge.edge),
            Turn::Right => wedge.edge,
        })
    }

    /// `first` and the wedges after it, up to a wall or once round. Twins are mutual, so a turn
    /// that meets no wall comes back to `first`.
    pub(crate) fn fan(self, first: Wedge, turn: Turn) -> impl Iterator<Item = Wedge> {
        core::iter::successors(Some(first), move |&wedge| {
            let flank = self.flank(wedge, turn);
            let next = self.beyond(self.mesh.cell(wedge.cell), flank)?;
            let edge = if turn == Turn::Left { flank.twin } else { next.after(flank.twin) };
            (edge != first.edge).then_some(Wedge { cell: flank.neighbour, edge })
        })
    }

    /// The wall that ends a turn from `first`, with the last wedge before it.
    pub(crate) fn wall(self, first: Wedge, turn: Turn) -> Option<(Wedge, &'a Edge)> {
        let last = self.fan(first, turn).last()?;
        let flank = self.flank(last, turn);
        self.beyond(self.mesh.cell(last.cell), flank).is_none().then_some((last, flank))
    }

    /// The cells that `spot` is in or on the border of, as far as they can be walked between there.
    pub(crate) fn touching(self, spot: Spot) -> impl Iterator<Item = u32> {
        let cell = self.mesh.cell(spot.cell);
        let edges = cell.edges.clone().zip(self.mesh.edges_of(cell));
        let vertex = edges.clone().find(|(_, edge)| edge.line.from == spot.at);
        let wedge = vertex.map(|(edge, _)| Wedge { cell: spot.cell, edge });
        let fan = wedge.into_iter().flat_map(move |wedge| {
            let has_wall = self.wall(wedge, Turn::Left).is_some();
            let right = self.fan(wedge, Turn::Right).skip(1).filter(move |_| has_wall);
            self.fan(wedge, Turn::Left).skip(1).chain(right).map(|wedge| wedge.cell)
        });
        let across = edges.filter(move |(_, edge)| {
            wedge.is_none() && edge.line.holds(spot.at) && self.beyond(cell, edge).is_some()
        });
        [spot.cell].into_iter().chain(fan).chain(across.map(|(_, edge)| edge.neighbour))
    }
}
