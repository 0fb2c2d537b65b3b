//! The vertices that a shortest path can bend at.

use super::{Cell, Corner, Edge, MIXED, NONE};

/// Goes once round each vertex, and tells the edges that start there what it is. It is a corner if
/// its walls leave more than half a turn open.
pub(super) fn find(cells: &[Cell], edges: &mut [Edge]) -> Vec<Corner> {
    let (mut corners, mut fan, mut seen) = (Vec::new(), Vec::new(), vec![false; edges.len()]);
    let starts = cells.iter().flat_map(|cell| cell.edges.clone().map(move |edge| (cell, edge)));
    // Fans that start at a wall go first, so that those that remain are whole circles.
    let (walls, others): (Vec<_>, Vec<_>) =
        starts.partition(|&(_, edge)| edges[edge as usize].neighbour == NONE);
    for (first_cell, first_edge) in walls.into_iter().chain(others) {
        let first = edges[first_edge as usize].line.along();
        let (mut cell, mut index, mut kind) = (first_cell, first_edge, NONE);
        while !core::mem::replace(&mut seen[index as usize], true) {
            fan.push(index);
            if cell.ground != first_cell.ground {
                kind = MIXED;
            }
            let back = edges[cell.before(index) as usize];
            if let Some(next) = cells.get(back.neighbour as usize) {
                (cell, index) = (next, back.twin);
                continue;
            }
            let last = -back.line.along();
            if kind == NONE
                && (first.cross(last) < 0 || (first.cross(last) == 0 && first.dot(last) > 0))
            {
                kind = corners.len() as u32;
                corners.push(Corner { first, last });
            }
        }
        for index in fan.drain(..) {
            edges[index as usize].corner = kind;
        }
    }
    corners
}
