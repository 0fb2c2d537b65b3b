//! What a bot makes of the world, from what its team sees.

use midlane::{
    math::{Circle, Fx, Vec2, fx},
    world::{Entity, Team, join},
};

use crate::{Kind, Realm, Site, Unit, arena::MOST_LANES, route::Route, stats, turn::Turn};

/// Heroes this near count as being in the same fight.
const FIGHT_M: Fx = fx!(12);
/// It minds enemy structures from this far off.
const WARY_M: Fx = fx!(24);
/// How far outside a tower's range a bot stays.
const CAUTION_M: Fx = fx!(1.5);
/// With this many minions under an enemy tower, a bot follows them in.
const ESCORT: usize = 2;
/// From this time on a team leaves its lanes, and pushes one together.
const RALLY_MS: u64 = 480_000;

/// An enemy that the bot can hurt.
#[derive(Clone, Copy)]
pub(super) struct Foe {
    pub(super) entity: Entity,
    pub(super) at: Vec2,
    pub(super) health: u16,
    /// From the bot to its edge.
    pub(super) gap_m: Fx,
}

pub(super) struct Survey<'a> {
    pub(super) me: Entity,
    pub(super) team: Team,
    pub(super) at: Vec2,
    /// From 0 to 1.
    pub(super) vigour: Fx,
    pub(super) route: &'a Route,
    /// The progress of its team's foremost minion or tower on the route.
    pub(super) front_m: Fx,
    /// The health of the heroes in this fight: its team's, and the enemy's.
    pub(super) strength: (u32, u32),
    /// The most tempting enemy of each sort.
    pub(super) hero: Option<Foe>,
    pub(super) minion: Option<Foe>,
    pub(super) structure: Option<Foe>,
    /// The ground that the nearest enemy structure covers, and whether minions draw its fire.
    pub(super) covered: Option<Circle>,
    pub(super) is_escorted: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(realm: &Realm, turn: &Turn<'a>, me: Entity) -> Self {
        let (team, at) = (realm.team(me), realm.bodies[me].at);
        let full = stats::full_health(realm, turn.tuning, me);
        let mut survey = Self {
            me,
            team,
            at,
            vigour: Fx::from_ratio(realm.units[me].health.into(), full.into()),
            route: turn.arena.route(lane(realm, turn, me), team),
            front_m: Fx::ZERO,
            strength: (0, 0),
            hero: None,
            minion: None,
            structure: None,
            covered: None,
            is_escorted: false,
        };
        let units = || join((&realm.units, &realm.bodies));
        for (entity, &unit, body) in units() {
            if realm.team(entity) == team {
                survey.note_ally(unit, body.at);
            } else if body.at.within(at, if unit.kind.is_structure() { WARY_M } else { FIGHT_M })
                && realm.is_exposed(entity)
                && realm.is_standing(entity)
            {
                survey.note_enemy(turn, entity, unit, body.at);
            }
        }
        survey.is_escorted = survey.covered.is_some_and(|covered| {
            let inner = Circle::new(covered.centre(), covered.radius() - CAUTION_M);
            let escort = units().filter(|&(entity, unit, body)| {
                inner.contains(body.at) && unit.kind.is_minion() && realm.team(entity) == team
            });
            escort.count() >= ESCORT
        });
        survey
    }

    /// Whether an enemy structure could shoot a hero at `point`.
    pub(super) fn is_covered(&self, point: Vec2) -> bool {
        self.covered.is_some_and(|covered| covered.contains(point))
    }

    fn note_ally(&mut self, unit: Unit, at: Vec2) {
        if unit.kind != Kind::Hero {
            self.front_m = self.front_m.max(self.route.progress_in_lane(at).unwrap_or_default());
        } else if at.within(self.at, FIGHT_M) {
            self.strength.0 += u32::from(unit.health);
        }
    }

    fn note_enemy(&mut self, turn: &Turn, entity: Entity, unit: Unit, at: Vec2) {
        let distance_m = at.distance(self.at);
        if let Some(tuning) = turn.tuning.fighter(unit.kind).filter(|_| unit.kind.is_structure())
            && self.covered.is_none_or(|other| distance_m < other.centre().distance(self.at))
        {
            self.covered = Some(Circle::new(at, tuning.range_m + CAUTION_M));
        }
        if distance_m > FIGHT_M || unit.shielded {
            return;
        }
        let best = match unit.kind {
            Kind::Hero => {
                self.strength.1 += u32::from(unit.health);
                &mut self.hero
            }
            Kind::Soldier | Kind::Archer => &mut self.minion,
            Kind::Tower | Kind::Base => &mut self.structure,
        };
        let gap_m = distance_m - turn.tuning.radius_m(unit.kind);
        let foe = Foe { entity, at, health: unit.health, gap_m };
        // A metre's walk is worth a hundred points of health.
        let cost = |foe: Foe| foe.gap_m + Fx::from_ratio(foe.health.into(), 100);
        if best.is_none_or(|best| cost(foe) < cost(best)) {
            *best = Some(foe);
        }
    }
}

/// At first a team sends one hero to each lane and the rest to the middle. Later it gathers where
/// the towers have the least health left, and so meets the enemy there.
fn lane(realm: &Realm, turn: &Turn, me: Entity) -> usize {
    let lanes = turn.arena.lanes();
    if lanes == 1 || turn.step.elapsed_ms() < RALLY_MS {
        let rank = me.slot() / 2;
        let lane = (lanes / 2 + if rank < lanes { rank } else { 0 }) % lanes;
        // Half a turn of the map swaps the outer lanes, so this makes the teams each other's image.
        return if realm.team(me) == Team(0) { lane } else { lanes - 1 - lane };
    }
    let mut defence = [0; MOST_LANES];
    for (tower, unit) in realm.units.iter().filter(|(_, unit)| unit.kind == Kind::Tower) {
        // A client knows a tower's place only roughly.
        let is_its = |site: &&Site| site.at.within(realm.bodies[tower].at, Fx::HALF);
        if let Some(lane) = turn.arena.sites().iter().find(is_its).and_then(|site| site.lane) {
            defence[lane] += u32::from(unit.health);
        }
    }
    (0..lanes).min_by_key(|&lane| defence[lane]).unwrap_or(0)
}
