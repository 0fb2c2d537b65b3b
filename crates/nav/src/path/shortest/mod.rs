//! The shortest path: A* over corners, which finds out what each corner sees only as needed.
//!
//! A shortest path is straight except at *roots*: corners of walls and of obstacles, and ends of
//! links. From a root, *cones* of sight spread from cell to cell, best first, and each corner that
//! a cone finds becomes a root. This is the idea of Polyanya (Cui, Harabor and Grastien, 2017). Here
//! a cone's sides always pass through vertices, so what it sees is decided exactly.
//!
//! Cones pass through obstacles. It is the leg to each corner found that is tested against them.

mod cone;

use self::cone::{Arc, Cone};
use super::{CLEARANCE, Trip, Waypoint, corridor::aim, queue::Queue};
use crate::Mesh;
use crate::fan::{Terrain, Turn, Wedge};
use crate::mesh::{Cell, Corner, MIXED, NONE, Spot, slice};
use crate::point::{Line, Point};

/// Paths go round the first this many obstacles of a filter that are not empty, and stop at others.
const MAX_OBSTACLES: usize = 64;

/// The most cells that a goal on a vertex is looked for in.
const MAX_GOAL_CELLS: usize = 64;

/// The queue has room for this many from the start. Room for its limit would take megabytes, in
/// each of a server's matches.
const USUAL_QUEUE: usize = 1024;

/// More than rounding takes off the length of any path.
const ROUNDING: i64 = 256;

/// Marks a queued item as a root; the others are cones.
const ROOT: u32 = 1 << 23;

#[derive(Clone, Copy, Debug)]
struct Root {
    spot: Spot,
    /// The length of the best way here.
    length: i64,
    parent: u32,
    /// The jump that leads here from the parent.
    jump: u32,
    /// The directions in which a path that came this way can go on and be taut; `None` for all.
    onwards: Option<Arc>,
    is_done: bool,
}

const UNSEEN: Root = Root {
    spot: Spot { at: Point::ZERO, cell: 0, side: 0 },
    length: i64::MAX,
    parent: NONE,
    jump: NONE,
    onwards: None,
    is_done: false,
};

/// Roots are numbered: the start, the goal, obstacles' corners, both ends of each jump, the
/// mesh's corners, and last the corners that a filter makes, by the first edge that starts there.
const START: u32 = 0;
const GOAL: u32 = 1;
const OBSTACLE_ROOTS: u32 = 2;
const JUMP_ROOTS: u32 = OBSTACLE_ROOTS + 8 * MAX_OBSTACLES as u32;

#[derive(Clone, Debug, Default)]
pub(super) struct Shortest {
    roots: Vec<Root>,
    /// The roots that are not [`UNSEEN`].
    seen: Vec<u32>,
    cones: Vec<Cone>,
    /// Unused places in `cones`.
    spare: Vec<u32>,
    open: Queue,
    obstacle_corners: Vec<Point>,
    /// The cells that the goal is in: more than one if it is on a border.
    goal_cells: Vec<u32>,
    /// How many cells have been looked into.
    effort: u32,
    has_overflowed: bool,
}

impl Shortest {
    pub(super) fn most_roots(mesh: &Mesh) -> usize {
        corner_roots(mesh) as usize + mesh.corners.len() + mesh.edges.len()
    }

    /// Forgets the last search.
    pub(super) fn fit(&mut self, mesh: &Mesh) {
        for root in self.seen.drain(..) {
            self.roots[root as usize] = UNSEEN;
        }
        let roots = Self::most_roots(mesh);
        self.roots.resize(roots, UNSEEN);
        self.seen.reserve(roots);
        self.open.reset(USUAL_QUEUE, (4 * roots + (1 << 14)).min(1 << 18));
        refill(&mut self.cones, USUAL_QUEUE);
        refill(&mut self.spare, USUAL_QUEUE);
        refill(&mut self.obstacle_corners, 8 * MAX_OBSTACLES);
        refill(&mut self.goal_cells, MAX_GOAL_CELLS);
        (self.effort, self.has_overflowed) = (0, false);
    }

    pub(super) fn effort(&self) -> u32 {
        self.effort
    }

    /// Replaces `waypoints` with the shortest path. Returns false, and leaves them alone, if
    /// obstacles seal the way or the queue overflows.
    pub(super) fn find(&mut self, trip: &Trip<'_>, waypoints: &mut Vec<Waypoint>) -> bool {
        let Trip { terrain, start, goal, .. } = *trip;
        let obstacles = terrain.filter.obstacles.iter().filter(|it| it.is_present());
        self.obstacle_corners
            .extend(obstacles.take(MAX_OBSTACLES).flat_map(|it| it.outline(CLEARANCE)));
        self.goal_cells.extend(terrain.touching(goal).take(MAX_GOAL_CELLS));
        self.offer(trip, START, Root { spot: start, length: 0, ..UNSEEN });

        while let Some((_, item)) = self.open.pop() {
            if self.has_overflowed {
                return false;
            } else if item == ROOT | GOAL {
                self.trace(terrain.mesh, waypoints);
                return true;
            } else if item & ROOT != 0 {
                self.expand_root(trip, item & !ROOT);
            } else {
                self.spare.push(item);
                self.expand_cone(trip, self.cones[item as usize]);
            }
        }
        false
    }

    fn trace(&self, mesh: &Mesh, waypoints: &mut Vec<Waypoint>) {
        waypoints.clear();
        let mut number = GOAL;
        while let Some(root) = self.roots.get(number as usize) {
            waypoints.push(match root.jump {
                NONE => Waypoint::on_foot(root.spot),
                jump => Waypoint::by_jump(mesh, jump),
            });
            number = root.parent;
        }
        waypoints.reverse();
        waypoints.dedup_by(|next, last| next.spot.at == last.spot.at && next.link == NONE);
    }

    fn expand_root(&mut self, trip: &Trip<'_>, number: u32) {
        let root = self.roots[number as usize];
        if root.is_done {
            return;
        }
        self.roots[number as usize].is_done = true;
        let mesh = trip.terrain.mesh;
        let jump = number.checked_sub(JUMP_ROOTS).filter(|offset| offset % 2 == 0);
        if let Some(jump) = jump.and_then(|offset| mesh.jumps.get(offset as usize / 2)) {
            let length = root.length + jump.from.at.distance(jump.to.at);
            let landing = Root {
                spot: jump.to,
                length,
                parent: number,
                jump: (number - JUMP_ROOTS) / 2,
                ..UNSEEN
            };
            return self.offer(trip, number + 1, landing);
        }
        for cell in trip.terrain.touching(root.spot) {
            if let Some(cone) = self.look(trip, number, cell, NONE, root.onwards) {
                self.queue(trip, cone);
            }
        }
    }

    /// Follows a cone for as long as it does not branch, which spares the queue.
    fn expand_cone(&mut self, trip: &Trip<'_>, mut cone: Cone) {
        if self.roots[cone.root as usize].length != cone.length {
            return;
        }
        loop {
            let edge = trip.terrain.mesh.edge(cone.edge);
            let queued = self.cones.len() - self.spare.len();
            let Some(next) = self.look(trip, cone.root, edge.neighbour, edge.twin, Some(cone.arc))
            else {
                return;
            };
            if queued != self.cones.len() - self.spare.len() {
                return self.queue(trip, next);
            }
            cone = next;
        }
    }

    /// Looks from a root into a cell, through its edge `entry` if the root is outside it. Offers
    /// the roots in sight, and queues the cones that go on, except one, which it returns.
    fn look(
        &mut self,
        trip: &Trip<'_>,
        root: u32,
        number: u32,
        entry: u32,
        arc: Option<Arc>,
    ) -> Option<Cone> {
        self.effort += 1;
        let has_obstacles = !self.obstacle_corners.is_empty();
        let Terrain { mesh, .. } = trip.terrain;
        let Root { spot: Spot { at: eye, .. }, length, .. } = self.roots[root as usize];
        let cell = mesh.cell(number);
        let sees = |point: Point| arc.is_none_or(|arc| arc.holds(point - eye));
        self.offer_landmarks(trip, root, number, sees);

        // The way round an obstacle may lead through a dead end.
        let is_worth_it =
            |next| has_obstacles || !cell.strays_into(next, mesh.cell(trip.goal.cell));
        let mut last = None;
        let shared = if entry == NONE { [NONE; 2] } else { [entry, cell.after(entry)] };
        for (index, edge) in cell.edges.clone().zip(mesh.edges_of(cell)) {
            let corner = edge.line.from;
            if edge.corner != NONE && !shared.contains(&index) && corner != eye && sees(corner) {
                self.offer_corner(trip, root, Wedge { cell: number, edge: index });
            }
            if index == entry || edge.neighbour == NONE {
                continue;
            }
            let (right, left) = (edge.line.from - eye, edge.line.to - eye);
            let onwards = match arc {
                // Seen from outside, a convex cell takes up less than half a turn.
                Some(arc) if entry != NONE => arc.narrowed(right, left),
                Some(arc) => Arc::between(right, left).and_then(|whole| arc.within(whole)),
                None => Arc::between(right, left),
            };
            if let Some(arc) = onwards
                && trip.terrain.beyond(cell, edge).is_some_and(is_worth_it)
                && let Some(cone) = last.replace(Cone { root, length, edge: index, arc })
            {
                self.queue(trip, cone);
            }
        }
        last
    }

    /// Offers what is in a cell besides its own corners.
    fn offer_landmarks(
        &mut self,
        trip: &Trip<'_>,
        root: u32,
        number: u32,
        sees: impl Fn(Point) -> bool,
    ) {
        let Terrain { mesh, filter, .. } = trip.terrain;
        let cell: &Cell = mesh.cell(number);
        if self.goal_cells.contains(&number) && sees(trip.goal.at) {
            self.offer_leg(trip, root, GOAL, Root { spot: trip.goal, ..UNSEEN });
        }
        for (index, jump) in cell.jumps.clone().zip(slice(&mesh.jumps, &cell.jumps)) {
            if sees(jump.from.at) && mesh.may_jump(jump, filter) {
                self.offer_leg(
                    trip,
                    root,
                    JUMP_ROOTS + 2 * index,
                    Root { spot: jump.from, ..UNSEEN },
                );
            }
        }
        for index in 0..self.obstacle_corners.len() {
            let at = self.obstacle_corners[index];
            if cell.bounds.contains(at) && sees(at) && mesh.contains(cell, at) {
                let spot = Spot::new(at, number);
                self.offer_leg(trip, root, OBSTACLE_ROOTS + index as u32, Root { spot, ..UNSEEN });
            }
        }
    }

    fn offer_corner(&mut self, trip: &Trip<'_>, root: u32, wedge: Wedge) {
        let (terrain, mesh) = (trip.terrain, trip.terrain.mesh);
        let edge = mesh.edge(wedge.edge);
        let (number, corner) = if edge.corner == MIXED {
            let Some((first, right)) = terrain.wall(wedge, Turn::Right) else { return };
            let Some((_, left)) = terrain.wall(wedge, Turn::Left) else { return };
            let corner = Corner { first: right.line.along(), last: -left.line.along() };
            (mesh.corners.len() as u32 + first.edge, corner)
        } else {
            (edge.corner, mesh.corners[edge.corner as usize])
        };
        let spot = Spot::new(edge.line.from, wedge.cell);
        let onwards = Arc::shadow(spot.at - self.roots[root as usize].spot.at, corner);
        // A way that cannot turn here is still worth noting: it rules out every longer one.
        let reached = Root { spot, onwards, is_done: onwards.is_none(), ..UNSEEN };
        self.offer_leg(trip, root, corner_roots(mesh) + number, reached);
    }

    fn offer_leg(&mut self, trip: &Trip<'_>, parent: u32, number: u32, root: Root) {
        let from = &self.roots[parent as usize];
        let length = from.length + from.spot.at.distance(root.spot.at);
        if length < self.roots[number as usize].length
            && !trip.is_blocked(from.spot.at, root.spot.at)
        {
            self.offer(trip, number, Root { length, parent, ..root });
        }
    }

    fn offer(&mut self, trip: &Trip<'_>, number: u32, root: Root) {
        let best = &mut self.roots[number as usize];
        self.has_overflowed |= self.open.is_full();
        if root.length >= best.length || self.has_overflowed {
            return;
        }
        if best.length == UNSEEN.length {
            self.seen.push(number);
        }
        *best = root;
        if !root.is_done {
            self.open.push(root.length + root.spot.at.distance(trip.goal.at), ROOT | number);
        }
    }

    /// Whether all of a cone's `window` is reached sooner from a corner at one end of its edge. It is
    /// enough that the far end of the window is (Xin and Wang, 2009).
    fn is_beaten(&self, mesh: &Mesh, cone: &Cone, window: Line) -> bool {
        let (edge, eye) = (mesh.edge(cone.edge), self.roots[cone.root as usize].spot.at);
        let ends = [(edge, window.to), (mesh.edge(edge.twin), window.from)];
        ends.iter().filter(|(edge, _)| edge.corner < MIXED).any(|&(edge, far)| {
            let rival = self.roots[(corner_roots(mesh) + edge.corner) as usize].length;
            rival != UNSEEN.length
                && rival + edge.line.from.distance(far) + ROUNDING < cone.length + eye.distance(far)
        })
    }

    fn queue(&mut self, trip: &Trip<'_>, cone: Cone) {
        self.has_overflowed |= self.open.is_full();
        if self.has_overflowed {
            return;
        }
        let (eye, goal) = (self.roots[cone.root as usize].spot.at, trip.goal.at);
        let window = cone.arc.clip(eye, trip.terrain.mesh.edge(cone.edge).line);
        if self.obstacle_corners.is_empty() && self.is_beaten(trip.terrain.mesh, &cone, window) {
            return;
        }
        let through = aim(window, eye, goal);
        let item = self.spare.pop().unwrap_or(self.cones.len() as u32);
        match self.cones.get_mut(item as usize) {
            Some(place) => *place = cone,
            None => self.cones.push(cone),
        }
        self.open.push(cone.length + eye.distance(through) + through.distance(goal), item);
    }
}

fn corner_roots(mesh: &Mesh) -> u32 {
    JUMP_ROOTS + 2 * mesh.jumps.len() as u32
}

fn refill<T>(items: &mut Vec<T>, room: usize) {
    items.clear();
    items.reserve(room);
}

#[cfg(test)]
mod tests {
    use midlane_math::{Fx, Vec2, fx};

    use super::*;
    use crate::{Filter, Outline, Search};

    #[test]
    fn a_shortest_path_whose_queue_overflows_is_the_fast_path() {
        let at = Vec2::from_ints;
        let room = Outline::new(&[at(0, 0), at(30, 0), at(30, 20), at(0, 20)]);
        let marsh = [at(10, 0), at(20, 0), at(20, 14), at(10, 14)];
        let mesh = room.area(1, &marsh).bake(fx!(0.5)).unwrap();
        // Only the fast path heeds costs, and goes round.
        let (costs, mut search) = ([Fx::ONE, fx!(5)], Search::default());
        let (from, to, filter) = (at(5, 5).into(), at(25, 5).into(), Filter::new().costs(&costs));
        let fast = mesh.path(from, to, &filter, &mut search).length();
        assert!(fast > fx!(30));

        let limit = 4 * Shortest::most_roots(&mesh) + 16_384;
        for (queued, length) in [(limit - 100, fx!(20)), (limit, fast)] {
            let trip = Trip::new(&mesh, from, to, &filter, &mut search);
            (0..queued).for_each(|_| search.shortest.open.push(i64::MAX, ROOT | START));
            assert_eq!(trip.find(&mut search, true).length(), length);
        }
    }
}
