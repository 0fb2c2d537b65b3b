//! What the things on a map mean to Journey.

use midlane::{
    combat::Codex,
    content::{Error, Errors, Map, Thing},
    math::{Circle, Fx, Vec2},
    world::Team,
};

use super::{Camp, MOST_CAMPS, Route, Site};
use crate::{Contest, content::Kinds, tuning::Tuning};

const KINDS: [&str; 6] = ["spawn", "base", "tower", "camp", "river", "prop"];
/// The kinds that are only drawn.
pub(super) const SCENERY: [&str; 2] = ["river", "prop"];
const MOST_SITES: usize = 128;
pub(super) const MOST_IN_CAMP: u8 = 8;

#[derive(Default)]
pub(super) struct Things {
    /// By team.
    pub(super) fountains: Vec<Vec2>,
    pub(super) sites: Vec<Site>,
    pub(super) camps: Vec<Camp>,
    pub(super) river: Vec<Circle>,
}

impl Things {
    pub(super) fn read(
        contest: Contest,
        map: &Map,
        routes: &[[Route; 2]],
        codex: &Codex,
        kinds: &Kinds,
        tuning: &Tuning,
    ) -> Result<Self, Errors> {
        let (mut things, mut errors) = (Self::default(), Errors::default());
        let mut note = |read: Result<(), Error>| {
            errors.keep(read.map_err(|error| error.in_file(contest.map_path())));
        };
        for thing in &map.things {
            let is_full = |what: &str, most: usize| {
                Err(thing.error(format_args!("a map has at most {most} {what}")))
            };
            note(match thing.kind.as_str() {
                "spawn" => team(thing).map(drop),
                "base" | "tower" if things.sites.len() == MOST_SITES => {
                    is_full("structures", MOST_SITES)
                }
                "base" | "tower" => {
                    site(thing, contest, map, routes, kinds).map(|site| things.sites.push(site))
                }
                "camp" if things.camps.len() == MOST_CAMPS => is_full("camps", MOST_CAMPS),
                "camp" => camp(thing, map, codex, tuning).map(|camp| things.camps.push(camp)),
                "river" => (thing.number("width_m"))
                    .map(|width_m| things.river.push(Circle::new(thing.at, width_m / 2))),
                "prop" => thing.text("model").map(drop),
                kind => Err(thing.error(Error::unknown("kind", kind, KINDS).cause())),
            });
        }
        for team in 0..contest.teams() {
            note(only(map, "spawn", team).map(|spawn| things.fountains.push(spawn.at)));
            if contest.has_base(team) {
                note(only(map, "base", team).map(drop));
            }
        }
        if contest == Contest::Dungeon && things.camps.is_empty() {
            note(Err(Error::new("a dungeon needs a \"camp\"")));
        }
        errors.into_result().map(|()| things)
    }
}

fn team(thing: &Thing) -> Result<Team, Error> {
    match thing.team {
        Some(team @ 0..=1) => Ok(Team(team)),
        _ => Err(thing.error(format_args!("this {:?} needs `team = 0` or `team = 1`", thing.kind))),
    }
}

/// The number, among `known`, of the name that `thing` has as `property`.
fn index_of<'a>(
    thing: &Thing,
    property: &str,
    known: impl Iterator<Item = &'a String> + Clone,
) -> Result<usize, Error> {
    let name = thing.text(property)?;
    let index = known.clone().position(|known| known == name);
    index.ok_or_else(|| thing.error(Error::unknown(property, name, known).cause()))
}

fn site(
    thing: &Thing,
    contest: Contest,
    map: &Map,
    routes: &[[Route; 2]],
    kinds: &Kinds,
) -> Result<Site, Error> {
    let (team, at) = (team(thing)?, thing.at);
    if !contest.has_base(team.0) {
        let mode = contest.mode();
        return Err(thing.error(format_args!(
            "in {:?} team {} has no structures",
            mode.name(),
            team.0
        )));
    }
    let base = Site { kind: kinds.base, is_base: true, team, at, lane: None, progress_m: Fx::ZERO };
    if thing.kind == "base" {
        return Ok(base);
    }
    let lane = index_of(thing, "lane", map.lanes.iter().map(|lane| &lane.name))?;
    let (progress_m, _) = routes[lane][usize::from(team.0)].locate(at);
    Ok(Site { kind: kinds.tower, is_base: false, lane: Some(lane), progress_m, ..base })
}

fn camp(thing: &Thing, map: &Map, codex: &Codex, tuning: &Tuning) -> Result<Camp, Error> {
    index_of(thing, "monster", tuning.monsters.keys())?;
    let name = thing.text("monster")?;
    let kind = codex.find(name).map_err(|error| thing.error(error.cause()))?;
    let Ok(count @ 1..=MOST_IN_CAMP) = u8::try_from(thing.integer("count")?) else {
        return Err(thing.error(format_args!("a camp has 1 to {MOST_IN_CAMP} monsters")));
    };
    let gate = || index_of(thing, "gate", map.gates.iter().map(|gate| &gate.name));
    let gate = thing.properties.contains_key("gate").then(gate).transpose()?;
    let tuning = tuning.monsters[name].clone();
    Ok(Camp { kind, count, is_boss: tuning.boss, at: thing.at, gate, tuning })
}

fn only<'a>(map: &'a Map, kind: &str, team: u8) -> Result<&'a Thing, Error> {
    let mut all = map.things.iter().filter(|thing| thing.kind == kind && thing.team == Some(team));
    match (all.next(), all.next()) {
        (Some(one), None) => Ok(one),
        (_, Some(second)) => Err(second.error(format_args!("team {team} already has a {kind:?}"))),
        (None, None) => Err(Error::new(format_args!("team {team} needs a {kind:?}"))),
    }
}
