//! Many units that walk to their goals and keep out of each other's way.

mod avoid;
mod walker;

use midlane_math::{Body, Circle, Fx, Grid, Vec2};
use midlane_world::Tick;

use self::avoid::Neighbour;
pub use self::walker::Walker;
use crate::mesh::Spot;
use crate::point::{METRE, Point};
use crate::{Filter, Mesh, Place, Search};

/// A unit heeds at most this many others.
const MAX_NEIGHBOURS: usize = 32;

/// Units further apart in height than this are on different floors.
const HEADROOM: i32 = 2 * METRE;

/// Radii and speeds are clamped to this.
const MAX_SIZE: i32 = 64 * METRE;

/// Moves units towards their goals, round walls and round each other.
///
/// It is memory to work in, and not state: all that lasts from tick to tick is in each unit's
/// [`Place`] and [`Walker`]. Each tick, [add](Crowd::add) every unit, [advance](Crowd::advance),
/// and store what comes back.
///
/// ```
/// # use midlane_math::{Vec2, fx};
/// # use midlane_nav::{Agent, Crowd, Filter, Outline, Place, Walker};
/// # use midlane_world::Tick;
/// # let at = Vec2::from_ints;
/// # let mesh = Outline::new(&[at(0, 0), at(20, 0), at(20, 10), at(0, 10)]).bake(fx!(0.5))?;
/// let mut crowd = Crowd::new(&mesh, 100);
/// let (mut place, mut walker) = (Place::from(at(2, 5)), Walker::default());
/// for tick in 0..300 {
///     let tower = Agent::new(at(10, 5).into(), fx!(2));
///     crowd.add(0, tower, Walker::default());
///     crowd.add(1, Agent::new(place, fx!(0.5)).towards(at(18, 5), fx!(0.08)), walker);
///     for moved in crowd.advance(&mesh, &Filter::new(), Tick(tick)) {
///         if moved.key == 1 {
///             (place, walker) = (moved.place, moved.walker);
///         }
///     }
/// }
/// assert!(walker.has_arrived());
/// # Ok::<(), midlane_nav::Error>(())
/// ```
pub struct Crowd<Key> {
    added: Vec<(Key, Agent, Walker)>,
    moved: Vec<Moved<Key>>,
    members: Vec<Member>,
    /// The members that want a path.
    planners: Vec<u32>,
    neighbours: Vec<Neighbour>,
    grid: Grid,
    search: Search,
    budget: u32,
}

/// What a unit is, and wants, in one tick.
#[derive(Clone, Copy, Debug)]
pub struct Agent {
    place: Place,
    radius: i32,
    /// Zero for a unit that stands.
    speed: i32,
    goal: Place,
}

/// A unit after its move.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Moved<Key> {
    /// As given to [`Crowd::add`].
    pub key: Key,
    /// Where it is now. A unit that stands keeps its place.
    pub place: Place,
    /// What to give the crowd for it next tick.
    pub walker: Walker,
    /// The off-mesh link that it has just crossed, whole, if any.
    pub link: Option<u32>,
}

/// A unit during the tick.
#[derive(Clone, Copy, Debug)]
struct Member {
    spot: Spot,
    height: i32,
    agent: Agent,
    walker: Walker,
    /// Where it wants to go now, as a vector a metre long; zero if nowhere.
    heading: Point,
    /// How far it is that way to the next turn.
    distance: i64,
}

impl Agent {
    /// A unit that stands still. Others flow round it, and never push it.
    pub fn new(place: Place, radius: Fx) -> Self {
        Self { place, radius: radius.raw().clamp(0, MAX_SIZE), speed: 0, goal: place }
    }

    /// Makes it walk to `goal`, at `speed` metres a tick. The goal may change every tick.
    #[must_use]
    pub fn towards(self, goal: impl Into<Place>, speed: Fx) -> Self {
        Self { goal: goal.into(), speed: speed.raw().clamp(0, MAX_SIZE), ..self }
    }
}

impl<Key: Copy> Crowd<Key> {
    /// A crowd on `mesh` that allocates nothing until it has more than `capacity` units.
    pub fn new(mesh: &Mesh, capacity: usize) -> Self {
        Self {
            added: Vec::with_capacity(capacity),
            moved: Vec::with_capacity(capacity),
            members: Vec::with_capacity(capacity),
            planners: Vec::with_capacity(capacity),
            neighbours: Vec::with_capacity(MAX_NEIGHBOURS),
            grid: grid(mesh, capacity),
            search: Search::new(mesh),
            budget: 1000,
        }
    }

    /// Sets how much path finding one tick may do, in polygons looked at. The default is 1,000.
    ///
    /// The path that spends the budget is finished, and the units that remain wait their turn,
    /// longest wait first. They keep to their old routes meanwhile.
    #[must_use]
    pub fn with_budget(self, polygons: u32) -> Self {
        Self { budget: polygons, ..self }
    }

    /// Adds a unit for this tick. `key` is the caller's own, such as its entity.
    pub fn add(&mut self, key: Key, agent: Agent, walker: Walker) {
        self.added.push((key, agent, walker));
    }

    /// Moves the units that were added, and forgets them. Returns them in the same order.
    ///
    /// Each unit sees the others as they were before the tick, so none gains by going first.
    pub fn advance(&mut self, mesh: &Mesh, filter: &Filter<'_>, tick: Tick) -> &[Moved<Key>] {
        self.gather(mesh, filter, tick);
        self.plan(mesh, filter);
        self.moved.clear();
        for (index, &(key, ..)) in self.added.iter().enumerate() {
            let mut member = self.members[index];
            let mut link = None;
            if member.agent.speed > 0 {
                let reach = Circle::new(member.spot.at.into(), Fx::from_raw(member.sight()));
                let near = self.grid.within(reach, 1).iter().filter(|&&it| it as usize != index);
                let near = near.map(|&other| (other as usize, &self.members[other as usize]));
                self.neighbours.clear();
                self.neighbours.extend(
                    near.filter(|(_, other)| (other.height - member.height).abs() < HEADROOM)
                        .map(|(number, other)| Neighbour::new(&member, other, number > index))
                        .take(MAX_NEIGHBOURS),
                );
                member.walk(mesh, filter, &self.neighbours);
                link = member.walker.take_link(mesh, filter, &mut member.spot, &member.agent);
                member.agent.place = member.spot.into();
            }
            self.moved.push(Moved { key, place: member.agent.place, walker: member.walker, link });
        }
        self.added.clear();
        &self.moved
    }

    fn gather(&mut self, mesh: &Mesh, filter: &Filter<'_>, tick: Tick) {
        self.members.clear();
        self.planners.clear();
        for (index, &(_, agent, mut walker)) in (0u32..).zip(&self.added) {
            // Of one that stands, only the height is wanted from the mesh.
            let is_known = agent.speed == 0 && mesh.is_flat;
            let mut spot = if is_known { Spot::default() } else { mesh.spot(agent.place, filter) };
            let height = mesh.height_in(mesh.cell(spot.cell), spot.at);
            if agent.speed == 0 {
                // A building may well stand off the mesh, in a hole that was baked for it.
                (spot.at, walker) = (agent.place.position.into(), Walker::default());
            } else if walker.review(mesh, filter, spot, &agent, tick.0.wrapping_add(index)) {
                self.planners.push(index);
            }
            let (heading, distance) = (Point::ZERO, 0);
            self.members.push(Member { spot, height, agent, walker, heading, distance });
        }
        let bodies = (0..).zip(&self.members).map(|(index, member)| {
            let circle = Circle::new(member.spot.at.into(), Fx::from_raw(member.agent.radius));
            Body::new(index, circle, 1)
        });
        while self.grid.rebuild(bodies.clone()).is_err() {
            self.grid = grid(mesh, 2 * self.members.len());
        }
    }

    fn plan(&mut self, mesh: &Mesh, filter: &Filter<'_>) {
        let Self { planners, members, search, .. } = self;
        planners.sort_unstable_by_key(|&index| (members[index as usize].walker.turn(), index));
        let mut spent = 0;
        for &index in planners.iter() {
            let Member { spot, agent, walker, .. } = &mut members[index as usize];
            spent += walker.plan(mesh, filter, *spot, agent, search);
            if spent >= self.budget {
                break;
            }
        }
        for member in members {
            (member.heading, member.distance) = member.walker.aim(member.spot.at, &member.agent);
        }
    }
}

fn grid(mesh: &Mesh, capacity: usize) -> Grid {
    let [low, high] = [mesh.grid.bounds.min, mesh.grid.bounds.max].map(Vec2::from);
    Grid::new(low, high, Fx::from_int(3), capacity)
}
