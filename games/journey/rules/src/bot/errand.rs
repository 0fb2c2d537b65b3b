//! Where a bot belongs. It goes by the clock and by what everyone knows, so a team agrees unasked.

use midlane::{
    math::Fx,
    world::{Entity, Team, Tick},
};

use crate::{
    Camp, Contest, Realm,
    arena::{MOST_LANES, Route},
    turn::Turn,
};

/// From this time on a team leaves its lanes and its jungle, and pushes one lane together.
const RALLY_MS: u64 = 360_000;
/// The fifth of a team is its jungler.
const JUNGLER: usize = 4;
/// How long it spends on each camp of its round, in the jungle and in a room of the dungeon.
const CAMP_MS: u64 = 22_000;
const SEARCH_MS: u64 = 5000;
/// For how long after the boss appears a team tries for it.
const BOSS_MS: i64 = 50_000;

/// The number of a hero in his team.
pub(super) fn rank(turn: &Turn, hero: Entity) -> usize {
    hero.slot() / usize::from(turn.contest.teams())
}

/// The monsters that `hero` is after, in place of his lane.
pub(super) fn camp<'a>(realm: &Realm, turn: &Turn<'a>, hero: Entity) -> Option<&'a Camp> {
    if turn.contest == Contest::Dungeon {
        return room(realm, turn);
    }
    boss(realm, turn)
        .or_else(|| (rank(turn, hero) == JUNGLER).then(|| jungle(turn, realm.team(hero)))?)
}

/// The lane of `hero`, as his team walks it.
pub(super) fn route<'a>(realm: &Realm, turn: &Turn<'a>, hero: Entity) -> &'a Route {
    turn.arena.route(lane(realm, turn, rank(turn, hero)), realm.team(hero))
}

/// Each of `camps` in turn.
fn round<'a>(
    turn: &Turn,
    camps: impl Iterator<Item = &'a Camp> + Clone,
    each_ms: u64,
) -> Option<&'a Camp> {
    let index = (turn.step.elapsed_ms() / each_ms).checked_rem(camps.clone().count() as u64)?;
    camps.clone().nth(index as usize)
}

/// A camp of the first room on the way whose gate is shut, or else of the last room.
fn room<'a>(realm: &Realm, turn: &Turn<'a>) -> Option<&'a Camp> {
    let (camps, way) = (turn.arena.camps().iter(), turn.arena.route(0, Team(0)));
    let shut =
        camps.clone().filter(|it| it.gate.is_some_and(|gate| turn.arena.is_closed(realm, gate)));
    let gate = shut.min_by_key(|camp| way.locate(camp.at).0).and_then(|camp| camp.gate);
    round(turn, camps.filter(|camp| camp.gate == gate), SEARCH_MS)
}

fn boss<'a>(realm: &Realm, turn: &Turn<'a>) -> Option<&'a Camp> {
    let before: Tick = turn.now - (BOSS_MS / turn.tick_ms as i64) as u32;
    let is_new = realm.score.boss.is_running(before) && !realm.score.boss.is_running(turn.now);
    turn.arena.camps().iter().find(|camp| is_new && camp.is_boss)
}

/// A camp that is nearer to this team's fountain than to the other's.
fn jungle<'a>(turn: &Turn<'a>, team: Team) -> Option<&'a Camp> {
    let away = |camp: &Camp, team: u8| camp.at.distance_squared(turn.arena.fountain(Team(team)));
    let own = turn.arena.camps().iter().filter(|camp| away(camp, team.0) < away(camp, team.0 ^ 1));
    (turn.step.elapsed_ms() < RALLY_MS).then(|| round(turn, own, CAMP_MS))?
}

/// At first a team spreads out from the middle lane. Later it gathers where the towers have the
/// least health left, and so meets the enemy there.
fn lane(realm: &Realm, turn: &Turn, rank: usize) -> usize {
    let lanes = turn.arena.lanes();
    if lanes == 1 || turn.step.elapsed_ms() < RALLY_MS {
        return (lanes / 2 + rank) % lanes;
    }
    let mut defence = [0; MOST_LANES];
    for (tower, unit) in realm.units.iter().filter(|(_, unit)| unit.kind == turn.game.kinds.tower) {
        // A client knows a tower's place only roughly.
        let site =
            turn.arena.sites().iter().find(|it| it.at.within(realm.bodies[tower].at, Fx::HALF));
        if let Some(lane) = site.and_then(|site| site.lane) {
            defence[lane] += u32::from(unit.health);
        }
    }
    (0..lanes).min_by_key(|&lane| defence[lane]).unwrap_or(0)
}
