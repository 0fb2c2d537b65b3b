//! A map, checked against what Journey needs and prepared for play.

use midlane::{
    content::{Error, Map, Thing},
    math::{Angle, Fx, Segment, Vec2},
    nav::{Filter, Mesh, Outline, Search},
    world::Team,
};

use crate::{Kind, route::Route, tuning::Tuning};

pub(crate) const MOST_LANES: usize = 8;
const MOST_SITES: usize = 128;
/// A team has room for this many waves in each lane. While it is full, none comes.
const WAVES_AT_ONCE: usize = 4;

/// Where a match is played.
pub struct Arena {
    map: Map,
    mesh: Mesh,
    fountains: [Vec2; 2],
    sites: Vec<Site>,
    /// For each lane, each team's way along it.
    routes: Vec<[Route; 2]>,
}

/// Where a tower or a base stands. Its plinth stays solid after it has fallen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    /// Tower or base.
    pub kind: Kind,
    /// Whose it is.
    pub team: Team,
    /// Its centre.
    pub at: Vec2,
    /// The lane of a tower.
    pub(crate) lane: Option<usize>,
    /// How far out along that lane it stands.
    pub(crate) progress_m: Fx,
}

impl Arena {
    pub(crate) fn new(map: Map, tuning: &Tuning) -> Result<Self, Error> {
        if !(1..=MOST_LANES).contains(&map.lanes.len()) {
            let cause = format!("a map needs 1 to {MOST_LANES} lanes, not {}", map.lanes.len());
            return Err(Error::new(cause));
        }
        let lanes = map.lanes.iter().map(|lane| lane.points.iter().copied());
        let routes: Vec<_> =
            lanes.map(|points| [Route::new(points.clone()), Route::new(points.rev())]).collect();

        let mut sites = Vec::new();
        for thing in &map.things {
            sites.extend(site(thing, &map, &routes)?);
            if sites.len() > MOST_SITES {
                return Err(thing.error(format_args!("a map has at most {MOST_SITES} structures")));
            }
        }
        let [home, away] =
            [0, 1].map(|team| only(&map, "base", team).and(only(&map, "spawn", team)));
        let spawns = [home?, away?];

        let mesh = bake(&map, &sites, tuning)?;
        check_reach(&map, &mesh, spawns)?;
        let fountains = spawns.map(|spawn| spawn.at);
        Ok(Self { map, mesh, fountains, sites, routes })
    }

    /// The ground, to draw.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Where a hero's centre may be.
    pub fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    /// Where the heroes of `team` appear and heal.
    pub fn fountain(&self, team: Team) -> Vec2 {
        self.fountains[usize::from(team.0 % 2)]
    }

    /// Every tower and base.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    pub(crate) fn lanes(&self) -> usize {
        self.routes.len()
    }

    pub(crate) fn route(&self, lane: usize, team: Team) -> &Route {
        &self.routes[lane][usize::from(team.0)]
    }

    pub(crate) fn slots_per_team(&self, tuning: &Tuning) -> u16 {
        let structures = |team| self.sites.iter().filter(|site| site.team == Team(team)).count();
        let wave = usize::from(tuning.waves.soldiers) + usize::from(tuning.waves.archers);
        (structures(0).max(structures(1)) + self.lanes() * wave * WAVES_AT_ONCE) as u16
    }

    /// Whether no wall stands between two points.
    pub(crate) fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let (line, low, high) = (Segment::new(from, to), from.min(to), from.max(to));
        let near = self.map.walls.iter().filter(|wall| {
            let (wall_low, wall_high) = wall.bounds();
            wall_low.x <= high.x
                && low.x <= wall_high.x
                && wall_low.y <= high.y
                && low.y <= wall_high.y
        });
        !near.flat_map(|wall| wall.edges()).any(|(a, b)| line.intersects(Segment::new(a, b)))
    }
}

/// The structure that `thing` is; none for a spawn.
fn site(thing: &Thing, map: &Map, routes: &[[Route; 2]]) -> Result<Option<Site>, Error> {
    let (name, at) = (thing.kind.as_str(), thing.at);
    let kind = match name {
        "spawn" => None,
        "tower" => Some(Kind::Tower),
        "base" => Some(Kind::Base),
        _ => return Err(thing.error(format_args!("{name:?} is not a spawn, a tower or a base"))),
    };
    let Some(team @ 0..=1) = thing.team else {
        return Err(thing.error(format_args!("this {name:?} needs `team = 0` or `team = 1`")));
    };
    let (mut lane, mut progress_m) = (None, Fx::ZERO);
    if kind == Some(Kind::Tower) {
        let wanted = thing.text("lane")?;
        let Some(index) = map.lanes.iter().position(|lane| lane.name == wanted) else {
            let known: Vec<_> = map.lanes.iter().map(|lane| &lane.name).collect();
            return Err(thing.error(format_args!("lane {wanted:?} is not one of {known:?}")));
        };
        (lane, progress_m) = (Some(index), routes[index][usize::from(team)].locate(at).0);
    }
    Ok(kind.map(|kind| Site { kind, team: Team(team), at, lane, progress_m }))
}

fn only<'a>(map: &'a Map, kind: &str, team: u8) -> Result<&'a Thing, Error> {
    let mut all = map.things.iter().filter(|thing| thing.kind == kind && thing.team == Some(team));
    match (all.next(), all.next()) {
        (Some(one), None) => Ok(one),
        (_, Some(second)) => Err(second.error(format_args!("team {team} already has a {kind:?}"))),
        (None, None) => Err(Error::new(format_args!("team {team} needs a {kind:?}"))),
    }
}

fn bake(map: &Map, sites: &[Site], tuning: &Tuning) -> Result<Mesh, Error> {
    let mut outline = Outline::new(map.boundary.points());
    for wall in &map.walls {
        outline = outline.wall(wall.points());
    }
    for site in sites {
        let corner = |eighth: u16| Angle::from_raw(eighth << 13).direction();
        let plinth = (0..8).map(|eighth| site.at + corner(eighth) * tuning.radius_m(site.kind));
        outline = outline.wall(&plinth.collect::<Vec<_>>());
    }
    outline.bake(tuning.hero.radius_m).map_err(Error::new)
}

/// A match on a map that is cut in two could not be fought.
fn check_reach(map: &Map, mesh: &Mesh, [home, away]: [&Thing; 2]) -> Result<(), Error> {
    let (filter, mut search) = (Filter::new(), Search::new(mesh));
    let mut reaches = |to: Vec2| mesh.reaches(home.at.into(), to.into(), &filter, &mut search);
    if !reaches(away.at) {
        return Err(away.error("walls cut this spawn off from the other"));
    }
    match map.lanes.iter().find(|lane| !lane.points.iter().all(|&point| reaches(point))) {
        Some(lane) => Err(Error::new(format_args!("walls cut lane {:?} off", lane.name))),
        None => Ok(()),
    }
}
