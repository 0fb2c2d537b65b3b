//! A* over cells: the chain of edges and links that a fast path crosses.

use super::{Trip, queue::Queue};
use crate::Mesh;
use crate::mesh::NONE;
use crate::point::{Line, Point, Ratio};

/// A way from one cell into the next.
#[derive(Clone, Copy, Debug)]
pub(super) enum Crossing {
    Edge(u32),
    Jump(u32),
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    /// From the start to `entry`.
    cost: i64,
    /// A guess at where the path will enter the cell.
    entry: Point,
    parent: u32,
    by: Crossing,
    is_done: bool,
}

const UNSEEN: Visit = Visit {
    cost: i64::MAX,
    entry: Point::ZERO,
    parent: NONE,
    by: Crossing::Edge(NONE),
    is_done: false,
};

#[derive(Clone, Debug, Default)]
pub(super) struct Corridor {
    visits: Vec<Visit>,
    /// The cells whose visit is not [`UNSEEN`].
    seen: Vec<u32>,
    open: Queue,
    crossings: Vec<Crossing>,
}

impl Corridor {
    /// Forgets the last search.
    pub(super) fn fit(&mut self, mesh: &Mesh) {
        for cell in self.seen.drain(..) {
            self.visits[cell as usize] = UNSEEN;
        }
        self.visits.resize(mesh.cells.len(), UNSEEN);
        self.seen.reserve(mesh.cells.len());
        // Each cell is expanded once, so each edge and jump is queued at most once.
        let queued = mesh.edges.len() + mesh.jumps.len() + 1;
        self.open.reset(queued, queued);
        self.crossings.clear();
        self.crossings.reserve(mesh.cells.len());
    }

    pub(super) fn crossings(&self) -> &[Crossing] {
        &self.crossings
    }

    pub(super) fn effort(&self) -> u32 {
        self.seen.len() as u32
    }

    /// Finds the crossings from start to goal, which the trip knows to be connected.
    pub(super) fn find(&mut self, trip: &Trip<'_>) {
        let Trip { terrain, start, goal, .. } = trip;
        let (mesh, filter) = (terrain.mesh, terrain.filter);
        self.offer(trip, start.cell, Visit { cost: 0, entry: start.at, ..UNSEEN }, 0);
        while let Some((_, parent)) = self.open.pop() {
            if parent == goal.cell {
                break;
            }
            let here = self.visits[parent as usize];
            if here.is_done {
                continue;
            }
            self.visits[parent as usize].is_done = true;
            let cell = mesh.cell(parent);
            let walk = |to: Point| here.cost + filter.cost(cell.area, here.entry.distance(to));
            for (index, edge) in cell.edges.clone().zip(mesh.edges_of(cell)) {
                let leads_on = |next| !cell.strays_into(next, mesh.cell(goal.cell));
                if terrain.beyond(cell, edge).is_some_and(leads_on) && !self.is_done(edge.neighbour)
                {
                    let entry = aim(edge.line, here.entry, goal.at);
                    let by = Crossing::Edge(index);
                    let visit = Visit { cost: walk(entry), entry, parent, by, is_done: false };
                    self.offer(trip, edge.neighbour, visit, entry.distance(goal.at));
                }
            }
            for index in cell.jumps.clone() {
                let jump = &mesh.jumps[index as usize];
                if mesh.may_jump(jump, filter) && !self.is_done(jump.to.cell) {
                    let (entry, by) = (jump.to.at, Crossing::Jump(index));
                    let leap = filter.cost(jump.area, jump.from.at.distance(entry));
                    let cost = walk(jump.from.at) + leap;
                    let visit = Visit { cost, entry, parent, by, is_done: false };
                    self.offer(trip, jump.to.cell, visit, entry.distance(goal.at));
                }
            }
        }

        let mut visit = &self.visits[goal.cell as usize];
        debug_assert!(visit.cost != UNSEEN.cost);
        while visit.parent != NONE {
            self.crossings.push(visit.by);
            visit = &self.visits[visit.parent as usize];
        }
        self.crossings.reverse();
    }

    fn is_done(&self, cell: u32) -> bool {
        self.visits[cell as usize].is_done
    }

    /// Keeps `visit` if it promises a cheaper whole path than the cell's best so far. `rest` is the
    /// distance from its entry to the goal.
    fn offer(&mut self, trip: &Trip<'_>, cell: u32, visit: Visit, rest: i64) {
        let Trip { terrain, goal, .. } = trip;
        let promise = |cost: i64, rest: i64| {
            let area = terrain.mesh.cell(cell).area;
            cost + if cell == goal.cell { terrain.filter.cost(area, rest) } else { rest }
        };
        let best = &mut self.visits[cell as usize];
        if best.cost == UNSEEN.cost {
            self.seen.push(cell);
        } else if promise(best.cost, best.entry.distance(goal.at)) <= promise(visit.cost, rest) {
            return;
        }
        *best = visit;
        self.open.push(promise(visit.cost, rest), cell);
    }
}

/// The point of `edge` that the way from `from` to `goal` is shortest through. Next to an edge's
/// midpoint, the usual guess, this costs a division and picks far better corridors.
pub(super) fn aim(edge: Line, from: Point, goal: Point) -> Point {
    let (near, far) = (edge.side(from).abs() / 2, edge.side(goal).abs() / 2);
    let between = Line::new(from, goal).at(Ratio::new(near, near + far));
    edge.closest(between)
}
