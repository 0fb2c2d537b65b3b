//! A map, checked against what Journey needs and prepared for play.

mod legend;
mod route;
mod things;

use midlane::{
    combat::{Codex, Kind, Terrain},
    content::{Error, Errors, Map},
    math::{Angle, Circle, Fx, Vec2, fx},
    nav::{Filter, Mesh, Search},
    world::Team,
};

use self::things::{SCENERY, Things};
pub(crate) use self::{legend::legend, route::Route};
use crate::{
    Contest, Realm,
    content::Kinds,
    tuning::{Monster, Tuning},
};

pub(crate) const MOST_LANES: usize = 8;
pub(crate) const MOST_CAMPS: usize = 32;
/// How far from every wall a unit's centre keeps.
const CLEARANCE_M: Fx = fx!(0.5);

/// Where a match is played.
pub struct Arena {
    terrain: Terrain,
    things: Things,
    /// For each lane, each team's way along it.
    routes: Vec<[Route; 2]>,
}

/// Where a tower or a base stands. Its plinth stays solid after it has fallen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// What stands there.
    pub kind: Kind,
    /// Whether it is a base, and not a tower.
    pub is_base: bool,
    /// Whose it is.
    pub team: Team,
    /// Its centre.
    pub at: Vec2,
    /// The lane of a tower.
    pub(crate) lane: Option<usize>,
    /// How far out along that lane it stands.
    pub(crate) progress_m: Fx,
}

/// Where monsters live.
#[derive(Clone, Debug)]
pub struct Camp {
    /// What they are.
    pub kind: Kind,
    /// How many.
    pub count: u8,
    /// Whether slaying them is news to everyone, and pays a whole team.
    pub is_boss: bool,
    /// Its centre.
    pub at: Vec2,
    /// The number of the map's gate that stays shut while they live.
    pub(crate) gate: Option<usize>,
    pub(crate) tuning: Monster,
}

impl Arena {
    pub(crate) fn new(
        contest: Contest,
        map: Map,
        codex: &Codex,
        kinds: &Kinds,
        tuning: &Tuning,
    ) -> Result<Self, Errors> {
        let fault = |error: Error| error.in_file(contest.map_path());
        if !(1..=MOST_LANES).contains(&map.lanes.len()) {
            let cause = format!("a map needs 1 to {MOST_LANES} lanes, not {}", map.lanes.len());
            return Err(fault(Error::new(cause)).into());
        }
        let lanes = map.lanes.iter().map(|lane| lane.points.iter().copied());
        let routes: Vec<_> =
            lanes.map(|points| [Route::new(points.clone()), Route::new(points.rev())]).collect();
        let things = Things::read(contest, &map, &routes, codex, kinds, tuning)?;
        let mesh = bake(&map, &things.sites, codex).map_err(fault)?;
        let mut errors = Errors::default();
        cut_off(&map, &mesh, things.fountains[0]).for_each(|error| errors.push(fault(error)));
        errors.into_result()?;
        Ok(Self { terrain: Terrain::new(map, mesh), things, routes })
    }

    /// The ground, to draw.
    pub fn map(&self) -> &Map {
        self.terrain.map()
    }

    /// Where a unit's centre may be.
    pub fn mesh(&self) -> &Mesh {
        self.terrain.mesh()
    }

    /// The ground, as the combat kit knows it.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// Where the heroes of `team` appear, heal and shop.
    pub fn fountain(&self, team: Team) -> Vec2 {
        self.things.fountains[usize::from(team.0) % self.things.fountains.len()]
    }

    /// The fountain of each team that has heroes.
    pub fn fountains(&self) -> impl Iterator<Item = (Team, Vec2)> {
        (0..).map(Team).zip(self.things.fountains.iter().copied())
    }

    /// Every tower and base.
    pub fn sites(&self) -> &[Site] {
        &self.things.sites
    }

    /// Every camp of monsters.
    pub fn camps(&self) -> &[Camp] {
        &self.things.camps
    }

    /// The course of the river, as centres and half widths. It is only scenery.
    pub fn river(&self) -> &[Circle] {
        &self.things.river
    }

    /// Whether the map's gate number `index` is closed.
    pub fn is_closed(&self, realm: &Realm, index: usize) -> bool {
        self.gate(index).is_some_and(|gate| realm.gates.is_closed(gate))
    }

    pub(crate) fn gate(&self, index: usize) -> Option<midlane::nav::Gate> {
        self.mesh().gate(&self.map().gates.get(index)?.name)
    }

    pub(crate) fn lanes(&self) -> usize {
        self.routes.len()
    }

    /// New content may have fewer lanes than the minions in the world remember.
    pub(crate) fn route(&self, lane: usize, team: Team) -> &Route {
        &self.routes[lane.min(self.lanes() - 1)][usize::from(team.0)]
    }
}

fn bake(map: &Map, sites: &[Site], codex: &Codex) -> Result<Mesh, Error> {
    let plinth = |site: &Site| {
        let corner = |eighth: u16| Angle::from_raw(eighth << 13).direction();
        (0..8)
            .map(|eighth| site.at + corner(eighth) * codex[site.kind].radius_m)
            .collect::<Vec<_>>()
    };
    let outline = sites.iter().fold(Terrain::outline(map), |outline, it| outline.wall(&plinth(it)));
    outline.bake(CLEARANCE_M).map_err(Error::new)
}

/// What cannot be walked to from `home` with every gate open. Such a match could not be fought.
fn cut_off(map: &Map, mesh: &Mesh, home: Vec2) -> impl Iterator<Item = Error> {
    let (filter, mut search) = (Filter::new(), Search::new(mesh));
    let mut reaches = |to: Vec2| mesh.reaches(home.into(), to.into(), &filter, &mut search);
    let mut errors = Vec::new();
    for thing in map.things.iter().filter(|thing| !SCENERY.contains(&thing.kind.as_str())) {
        if !reaches(thing.at) {
            let kind = &thing.kind;
            errors
                .push(thing.error(format_args!("walls cut this {kind:?} off from team 0's spawn")));
        }
    }
    for lane in map.lanes.iter().filter(|lane| !lane.points.iter().all(|&point| reaches(point))) {
        errors.push(Error::new(format_args!("walls cut lane {:?} off", lane.name)));
    }
    errors.into_iter()
}
