//! What is connected to what, worked out once so that queries need not flood the mesh.

use super::{Cell, Edge, Ground, Mesh, NONE};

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

/// Gives each cell its region, and each edge its side.
pub(super) fn mark(cells: &mut [Cell], edges: &mut [Edge]) {
    number_regions(cells, edges);
    number_sides(cells, edges);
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

/// Peels off the cells that have one neighbour left, until only loops and the ways between them stay.
pub(super) fn find_pockets(mesh: &mut Mesh) {
    let beside =
        |cell| mesh.edges_of(cell).iter().map(|edge| edge.neighbour).filter(|&it| it != NONE);
    let mut ways: Vec<usize> = mesh.cells.iter().map(|cell| beside(cell).count()).collect();
    for end in mesh.jumps.iter().flat_map(|jump| [jump.from, jump.to]) {
        ways[end.cell as usize] += 2;
    }
    let mut leaves: Vec<usize> = (0..ways.len()).filter(|&cell| ways[cell] == 1).collect();
    let mut peeled = Vec::new();
    while let Some(leaf) = leaves.pop() {
        ways[leaf] = 0;
        if let Some(parent) =
            beside(&mesh.cells[leaf]).map(|it| it as usize).find(|&it| ways[it] > 0)
        {
            peeled.push((leaf, parent));
            ways[parent] -= 1;
            leaves.extend((ways[parent] == 1).then_some(parent));
        }
    }
    for (leaf, parent) in peeled.into_iter().rev() {
        mesh.cells[leaf].pocket = match mesh.cells[parent].pocket {
            NONE => leaf as u32,
            outer => outer,
        };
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
