//! Paths: the fast kind and the truly shortest.

mod corridor;
mod funnel;
mod queue;
mod shortest;

use midlane_math::{Fx, Vec2};

use self::{corridor::Corridor, shortest::Shortest};
use crate::fan::Terrain;
use crate::mesh::{Cell, Jump, NONE, Spot};
use crate::point::{Line, METRE, Point};
use crate::reach::Reach;
use crate::{Filter, Mesh, Place, obstacle};

/// How wide of an obstacle a path stays, so that rounding cannot make it graze one.
const CLEARANCE: i32 = METRE / 32;

/// The memory that paths are found in. It is not state: what it was used for before never changes
/// an answer. It grows to fit a mesh on first use. After that it allocates only for a shortest
/// path that has over 1,024 ways open at once, and more than any before it.
#[derive(Clone, Debug, Default)]
pub struct Search {
    pub(crate) reach: Reach,
    corridor: Corridor,
    shortest: Shortest,
    waypoints: Vec<Waypoint>,
}

/// A way from one place to another, in straight legs. It borrows the [`Search`] that found it.
#[derive(Clone, Copy, Debug)]
pub struct Path<'a> {
    waypoints: &'a [Waypoint],
    is_complete: bool,
    pub(crate) effort: u32,
}

/// An end of a path, or a point where it turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waypoint {
    pub(crate) spot: Spot,
    /// The jump that leads here, and the link that it is a direction of.
    pub(crate) jump: u32,
    link: u32,
}

impl Waypoint {
    fn on_foot(spot: Spot) -> Self {
        Self { spot, jump: NONE, link: NONE }
    }

    fn by_jump(mesh: &Mesh, jump: u32) -> Self {
        let Jump { to, link, .. } = mesh.jumps[jump as usize];
        Self { spot: to, jump, link }
    }

    /// Where it is on the ground plane.
    pub fn position(&self) -> Vec2 {
        self.spot.at.into()
    }

    /// Where it is on the mesh.
    pub fn place(&self) -> Place {
        self.spot.into()
    }

    /// The number of the off-mesh link that leads here from the waypoint before, if one does.
    pub fn link(&self) -> Option<u32> {
        (self.link != NONE).then_some(self.link)
    }
}

impl<'a> Path<'a> {
    /// The start, each turn, and the end. A path that goes nowhere has just the start.
    pub fn waypoints(&self) -> &'a [Waypoint] {
        self.waypoints
    }

    /// Whether the path ends at the goal. If the goal is cut off, it ends at the closest point that
    /// can be reached, or at the obstacle that seals the way.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Where it ends.
    pub fn end(&self) -> Place {
        self.waypoints[self.waypoints.len() - 1].place()
    }

    /// Its length on the ground plane, up to [`Fx::MAX`].
    pub fn length(&self) -> Fx {
        let legs = self.waypoints.windows(2).map(|leg| leg[0].spot.at.distance(leg[1].spot.at));
        Fx::from_raw(legs.sum::<i64>().min(i32::MAX.into()) as i32)
    }
}

impl Search {
    /// Memory that is already large enough for `mesh`, so that not even the first query allocates.
    pub fn new(mesh: &Mesh) -> Self {
        let mut search = Self::default();
        search.fit(mesh);
        search
    }

    fn fit(&mut self, mesh: &Mesh) {
        self.reach.fit(mesh);
        self.corridor.fit(mesh);
        self.shortest.fit(mesh);
        self.waypoints.clear();
        self.waypoints.reserve(Shortest::most_roots(mesh));
    }
}

impl Mesh {
    /// A good path, found fast: the cheapest chain of polygons by the filter's costs, pulled taut.
    ///
    /// If an obstacle is in its way, the answer is the shortest way round, whatever that costs.
    pub fn path<'a>(
        &self,
        from: Place,
        to: Place,
        filter: &Filter<'_>,
        search: &'a mut Search,
    ) -> Path<'a> {
        Trip::new(self, from, to, filter, search).find(search, false)
    }

    /// The shortest path there is, on the ground plane. It ignores the filter's costs, and counts
    /// a link as long as the distance between its ends.
    pub fn shortest_path<'a>(
        &self,
        from: Place,
        to: Place,
        filter: &Filter<'_>,
        search: &'a mut Search,
    ) -> Path<'a> {
        Trip::new(self, from, to, filter, search).find(search, true)
    }
}

/// A start, and a goal that the ground is known to lead to.
struct Trip<'a> {
    terrain: Terrain<'a>,
    start: Spot,
    goal: Spot,
    /// Whether that is the goal that was asked for.
    is_complete: bool,
}

impl<'a> Trip<'a> {
    fn new(
        mesh: &'a Mesh,
        from: Place,
        to: Place,
        filter: &'a Filter<'a>,
        search: &mut Search,
    ) -> Self {
        search.fit(mesh);
        let (start, wanted) = (mesh.spot(from, filter), mesh.spot(to, &Filter::new()));
        let mut goal = wanted;
        if mesh.cell(start.cell).region != mesh.cell(goal.cell).region {
            search.reach.flood(mesh, start, filter);
            let is_reached = |cell: &Cell| search.reach.includes(cell);
            if !is_reached(mesh.cell(goal.cell)) {
                let height = mesh.height_in(mesh.cell(goal.cell), goal.at);
                goal = mesh.nearest_anywhere(goal.at, Some(height), is_reached).unwrap_or(start);
            }
        }
        if let Some(obstacle) = filter.obstacles.iter().find(|obstacle| obstacle.covers(goal.at)) {
            goal = mesh.cast_on_ground(goal, obstacle.push_out(goal.at, CLEARANCE), filter).spot;
        }
        let terrain = Terrain { mesh, filter, came_by: start.side };
        let is_complete = goal.at == wanted.at && {
            let [reached, wanted] =
                [goal, wanted].map(|it| mesh.height_in(mesh.cell(it.cell), it.at));
            (reached - wanted).abs() <= mesh.source.climb.raw()
        };
        Self { terrain, start, goal, is_complete }
    }

    fn find(mut self, search: &mut Search, wants_shortest: bool) -> Path<'_> {
        let Search { corridor, shortest, waypoints, .. } = search;
        if !(wants_shortest && shortest.find(&self, waypoints)) {
            corridor.find(&self);
            funnel::pull(&self, corridor.crossings(), waypoints);
            if let Some(leg) = self.first_blocked_leg(waypoints)
                && (wants_shortest || !shortest.find(&self, waypoints))
            {
                self.stop_at_obstacle(leg, waypoints);
            }
        }
        let effort = corridor.effort() + shortest.effort();
        Path { waypoints, is_complete: self.is_complete, effort }
    }

    fn first_blocked_leg(&self, waypoints: &[Waypoint]) -> Option<usize> {
        waypoints
            .windows(2)
            .position(|leg| leg[1].link == NONE && self.is_blocked(leg[0].spot.at, leg[1].spot.at))
    }

    fn is_blocked(&self, from: Point, to: Point) -> bool {
        obstacle::blocks(self.terrain.filter.obstacles, Line::new(from, to))
    }

    fn stop_at_obstacle(&mut self, leg: usize, waypoints: &mut Vec<Waypoint>) {
        let Terrain { mesh, filter, came_by } = self.terrain;
        let from = Spot { side: came_by, ..waypoints[leg].spot };
        let stop = mesh.cast(from, waypoints[leg + 1].spot.at, filter).spot;
        waypoints.truncate(leg + 1);
        extend(waypoints, Waypoint::on_foot(stop));
        self.is_complete = false;
    }
}

/// Adds a waypoint, unless it is where the path already ends.
fn extend(waypoints: &mut Vec<Waypoint>, next: Waypoint) {
    match waypoints.last() {
        Some(last) if last.spot.at == next.spot.at && next.link == NONE => {}
        _ => waypoints.push(next),
    }
}
