//! A unit's route, and when to find a new one.

use midlane_math::Vec2;
use midlane_world::State;

use super::Agent;
use crate::mesh::Spot;
use crate::point::{METRE, Point, Ratio};
use crate::{Filter, Mesh, Search};

/// How many turns of a path are kept. When they run out, the rest is found again.
const TURNS: usize = 4;

/// Every this many ticks a unit checks that nothing has come between it and its next turn.
const LOOK_TICKS: u32 = 4;

/// A route is found again at this age, in case a shorter way has opened.
const REFRESH_TICKS: u16 = 256;

/// The same, for a route that does not get to the goal.
const RETRY_TICKS: u16 = 32;

/// What a [`Crowd`](crate::Crowd) remembers about a unit: its next turns, and how it was moving.
/// Start from the default. Clients that do not simulate the unit have no use for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Walker {
    /// The goal that the route was found for.
    goal: Vec2,
    turns: [Vec2; TURNS],
    pub(super) velocity: Vec2,
    /// The jump to take at the last turn, plus one.
    jump: u32,
    /// Ticks since the route was found.
    age: u16,
    /// Ticks spent waiting for a new route.
    wait: u16,
    /// How many of `turns` are left; zero without a route.
    count: u8,
    ending: Ending,
    pub(super) has_arrived: bool,
    /// Which way it is going round units that stand: positive for left. It is 2 or -2 once the
    /// other way has been found to end at a wall.
    pub(super) detour: i8,
    /// Rises while it is held up. It then squeezes past others that walk.
    pub(super) impatience: u16,
    /// Ticks spent going round those that reached its goal first.
    pub(super) circling: u16,
}

/// What is at the last of the turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(u8)]
enum Ending {
    #[default]
    Goal,
    /// The closest point to a goal that is cut off.
    DeadEnd,
    /// The path goes on.
    More,
}

impl Walker {
    /// How far the unit moved in the last tick.
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// Whether it is at its goal, or as near as walls and the units already there allow.
    pub fn has_arrived(&self) -> bool {
        self.has_arrived
    }

    /// Whether the goal cannot be reached. The unit walks to the closest point, waits there, and
    /// goes on when a way opens.
    pub fn is_cut_off(&self) -> bool {
        self.ending == Ending::DeadEnd
    }

    /// The next few points that it will walk through.
    pub fn route(&self) -> &[Vec2] {
        &self.turns[..usize::from(self.count).min(TURNS)]
    }

    /// Where the walk ends, once that is the next turn.
    pub(super) fn destination(&self) -> Option<Point> {
        (self.count == 1 && self.ending != Ending::More).then(|| self.turns[0].into())
    }

    /// Its place in the queue for paths: lower goes first.
    pub(super) fn turn(&self) -> u16 {
        u16::MAX - self.wait
    }

    /// Drops the turns that are behind it. Returns whether it wants a new route.
    pub(super) fn review(
        &mut self,
        mesh: &Mesh,
        filter: &Filter<'_>,
        spot: Spot,
        agent: &Agent,
        beat: u32,
    ) -> bool {
        let (goal, planned) = (Point::from(agent.goal.position), Point::from(self.goal));
        // The farther a goal is, the more it may move before the way there could be different.
        let slack = (i64::from(METRE / 2).pow(2)).max(spot.at.distance_squared(goal) / 64);
        let has_moved = planned.distance_squared(goal) > slack;
        if let (Some(last), Ending::Goal) = (self.route().len().checked_sub(1), self.ending) {
            self.turns[last] = if has_moved { self.turns[last] } else { goal.into() };
        }

        let sees = |turn: Vec2| !mesh.cast(spot, turn.into(), filter).is_hit();
        let is_due = beat.is_multiple_of(LOOK_TICKS);
        let mut is_lost = false;
        match *self.route() {
            [next, after, ..] => {
                let (to_next, onwards) =
                    (Point::from(next) - spot.at, Point::from(after) - next.into());
                let is_near =
                    to_next.dot(to_next) <= i64::from(2 * (agent.radius + agent.speed)).pow(2);
                // Where ground has costs, a turn may be there to keep off some, and is not cut.
                let may_cut = !filter.has_costs() || to_next.dot(onwards) < 0;
                if (is_near || (is_due && may_cut)) && sees(after) {
                    self.turns.rotate_left(1);
                    self.turns[TURNS - 1] = Vec2::ZERO;
                    self.count -= 1;
                } else {
                    is_lost = is_due && !sees(next);
                }
            }
            [last] => is_lost = is_due && !self.has_arrived && !sees(last),
            [] => is_lost = true,
        }

        self.age = self.age.saturating_add(1);
        let is_old = self.age >= if self.is_cut_off() { RETRY_TICKS } else { REFRESH_TICKS };
        let runs_out = self.count == 1 && self.ending == Ending::More && self.jump == 0;
        let wants = is_lost || has_moved || is_old || runs_out || self.wait > 0;
        self.wait = if wants { self.wait.saturating_add(1) } else { 0 };
        wants
    }

    /// Finds a route, and returns how many polygons that looked at.
    pub(super) fn plan(
        &mut self,
        mesh: &Mesh,
        filter: &Filter<'_>,
        spot: Spot,
        agent: &Agent,
        search: &mut Search,
    ) -> u32 {
        let path = mesh.path(spot.into(), agent.goal, filter, search);
        let waypoints = path.waypoints();
        let jump = waypoints.iter().position(|waypoint| waypoint.link().is_some());
        let on_foot = &waypoints[..jump.unwrap_or(waypoints.len())];
        let ahead = &on_foot[(on_foot.len() - 1).min(1)..];

        self.turns = [Vec2::ZERO; TURNS];
        for (turn, waypoint) in self.turns.iter_mut().zip(ahead) {
            *turn = waypoint.position();
        }
        self.count = ahead.len().min(TURNS) as u8;
        self.jump = jump.filter(|_| ahead.len() <= TURNS).map_or(0, |at| waypoints[at].jump + 1);
        self.ending = if jump.is_some() || ahead.len() > TURNS {
            Ending::More
        } else if path.end().position == agent.goal.position && path.is_complete() {
            Ending::Goal
        } else {
            Ending::DeadEnd
        };
        (self.goal, self.age, self.wait) = (agent.goal.position, 0, 0);
        path.effort
    }

    /// The direction to walk in, a metre long, and the distance to the next turn.
    pub(super) fn aim(&self, at: Point, agent: &Agent) -> (Point, i64) {
        let Some(&next) = self.route().first() else { return (Point::ZERO, 0) };
        let to_next = Point::from(next) - at;
        let distance = to_next.length();
        let mut heading = to_next.with_length(METRE.into());
        if let Some(&after) = self.route().get(1) {
            // A turn is a wall's very corner. Aiming a little wide spreads a column out there.
            let inside = to_next.cross(Point::from(after) - next.into()).signum();
            let wide =
                heading.left().scaled(Ratio::new(i64::from(agent.radius) / 2, 2 * distance + 1));
            heading = if inside > 0 { heading - wide } else { heading + wide };
            heading = heading.with_length(METRE.into());
        }
        (heading, distance)
    }

    /// Crosses the link at the end of the route, if the unit is there.
    pub(super) fn take_link(
        &mut self,
        mesh: &Mesh,
        filter: &Filter<'_>,
        spot: &mut Spot,
        agent: &Agent,
    ) -> Option<u32> {
        let jump = mesh.jumps.get(self.jump.checked_sub(1)? as usize)?;
        if self.count != 1 || spot.at.distance(jump.from.at) > i64::from(agent.radius + agent.speed)
        {
            return None;
        }
        *self = Self::default();
        let is_open =
            mesh.may_jump(jump, filter) && !mesh.cast(*spot, jump.from.at, filter).is_hit();
        is_open.then(|| {
            *spot = jump.to;
            jump.link
        })
    }
}
