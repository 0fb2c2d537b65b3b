//! Pulling a corridor taut.

use super::corridor::Crossing;
use super::{Trip, Waypoint, extend};
use crate::Mesh;
use crate::mesh::Spot;

pub(super) fn pull(trip: &Trip<'_>, crossings: &[Crossing], waypoints: &mut Vec<Waypoint>) {
    let mesh = trip.terrain.mesh;
    waypoints.push(Waypoint::on_foot(trip.start));
    let (mut from, mut first) = (trip.start, 0);
    for (index, crossing) in crossings.iter().enumerate() {
        if let Crossing::Jump(number) = *crossing {
            let jump = &mesh.jumps[number as usize];
            pull_on_foot(mesh, from, &crossings[first..index], jump.from, waypoints);
            waypoints.push(Waypoint::by_jump(mesh, number));
            (from, first) = (jump.to, index + 1);
        }
    }
    pull_on_foot(mesh, from, &crossings[first..], trip.goal, waypoints);
}

/// Narrows a funnel from the last turn through each edge. When one of its sides would pass the
/// other, the path turns at the end of that other side, and the funnel starts again from there.
fn pull_on_foot(mesh: &Mesh, from: Spot, edges: &[Crossing], to: Spot, out: &mut Vec<Waypoint>) {
    // An edge's right and left end, as seen on the way through it.
    let ends = |index: usize| match edges.get(index) {
        Some(&Crossing::Edge(edge)) => {
            let edge = mesh.edge(edge);
            [edge.line.from, edge.line.to].map(|end| Spot::new(end, edge.neighbour))
        }
        _ => [to; 2],
    };
    let mut apex = from.at;
    // The right and the left side: where each ends, and the edge after the one that it ends on.
    let mut sides = [(from, 0); 2];
    let mut next = 0;
    'edges: while next <= edges.len() {
        let ends = ends(next);
        next += 1;
        for (side, inwards) in [(0, 1), (1, -1)] {
            let past =
                |other: usize| (sides[other].0.at - apex).cross(ends[side].at - apex) * inwards;
            if past(side) < 0 {
                continue;
            }
            if past(side ^ 1) > 0 {
                let (corner, after) = sides[side ^ 1];
                extend(out, Waypoint::on_foot(corner));
                (apex, sides, next) = (corner.at, [(corner, after); 2], after);
                continue 'edges;
            }
            sides[side] = (ends[side], next);
        }
    }
    extend(out, Waypoint::on_foot(to));
}
