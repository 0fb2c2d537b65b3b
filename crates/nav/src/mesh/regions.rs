//! What is connected to what, worked out once so that queries need not flood the mesh.

use super::{Bend, Cell, Edge, Ground, Mesh, NONE};

/// Connected cells that every filter admits or refuses together.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    pub(crate) ground: Ground,
    /// The edges that lead to another region.
    pub(crate) rim: Vec<u32>,
    /// The regions beyond the rim, once for each side that they touch.
    pub(crate) exits: Vec<(u32, u32)>,
    /// The jumps that start here.
    pub(crate) jumps: Vec<u32>,
}

/// Gives each cell its region, and each edge its side and its bend.
pub(super) fn mark(cells: &mut [Cell], edges: &mut [Edge]) {
    number_regions(cells, edges);
    number_sides(cells, edges);
    find_bends(cells, edges);
}

fn number_regions(cells: &mut [Cell], edges: &[Edge]) {
    let (mut count, mut stack) = (0, Vec::new());
    for first in 0..cells.len() {
        if cells[first].region != NONE {
            continue;
        }
        let ground = cells[first].ground;
        stack.push(first);
        while let Some(index) = stack.pop() {
            let Some(cell) = cells.get_mut(index) else { continue };
            if cell.region == NONE && cell.ground == ground {
                cell.region = count;
                stack
                    .extend(cell.edges.clone().map(|edge| edges[edge as usize].neighbour as usize));
            }
        }
        count += 1;
    }
}

/// A side of a gate is an unbroken stretch of its rim with the same gate, or none, beyond it.
fn number_sides(cells: &[Cell], edges: &mut [Edge]) {
    let beyond = |edge: &Edge| cells.get(edge.neighbour as usize).map(|cell| cell.ground.gate);
    let mut count = 0;
    for cell in cells.iter().filter(|cell| cell.ground.gate != 0) {
        let gate = Some(cell.ground.gate);
        for first in cell.edges.clone() {
            let outside = beyond(&edges[first as usize]);
            if outside.is_none() || outside == gate || edges[first as usize].side != 0 {
                continue;
            }
            count += 1;
            edges[first as usize].side = count;
            for turn in [Cell::after, Cell::before] {
                let (mut cell, mut index) = (cell, turn(cell, first));
                loop {
                    let edge = &mut edges[index as usize];
                    if beyond(edge) == gate {
                        (cell, index) = (&cells[edge.neighbour as usize], edge.twin);
                    } else if beyond(edge) == outside && edge.side == 0 {
                        edge.side = count;
                    } else {
                        break;
                    }
                    index = turn(cell, index);
                }
            }
        }
    }
}

/// Goes once round each vertex. A path can bend there if the ground changes, or if walls leave
/// more than a half turn open.
fn find_bends(cells: &[Cell], edges: &mut [Edge]) {
    let mut seen = vec![false; edges.len()];
    let mut fan = Vec::new();
    // Fans that start at a wall go first, so that those that remain are whole circles.
    for from_walls in [true, false] {
        for first_cell in cells {
            for first in first_cell.edges.clone() {
                let Edge { line, neighbour, .. } = edges[first as usize];
                if from_walls != (neighbour == NONE) {
                    continue;
                }
                let (mut cell, mut index, mut bends) = (first_cell, first, false);
                while !core::mem::replace(&mut seen[index as usize], true) {
                    fan.push(index);
                    let back = edges[cell.before(index) as usize];
                    let (start, end) = (line.along(), -back.line.along());
                    let is_wide =
                        start.cross(end) < 0 || (start.cross(end) == 0 && start.dot(end) > 0);
                    bends |= cell.ground != first_cell.ground || (from_walls && is_wide);
                    let Some(next) = cells.get(back.neighbour as usize) else { break };
                    (cell, index) = (next, back.twin);
                }
                for index in fan.drain(..).filter(|_| bends) {
                    edges[index as usize].bend = Bend::Maybe;
                }
            }
        }
    }
}

pub(super) fn connect(mesh: &Mesh) -> Vec<Region> {
    let mut regions: Vec<Region> = Vec::new();
    for cell in &mesh.cells {
        if cell.region as usize == regions.len() {
            regions.push(Region { ground: cell.ground, rim: vec![], exits: vec![], jumps: vec![] });
        }
        let region = &mut regions[cell.region as usize];
        region.jumps.extend(cell.jumps.clone());
        for (index, edge) in cell.edges.clone().zip(mesh.edges_of(cell)) {
            if edge.neighbour != NONE && mesh.cell(edge.neighbour).region != cell.region {
                region.rim.push(index);
                region.exits.push((mesh.cell(edge.neighbour).region, edge.side));
            }
        }
    }
    for region in &mut regions {
        region.exits.sort_unstable();
        region.exits.dedup();
    }
    regions
}
