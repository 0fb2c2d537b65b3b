//! What a bot makes of the world, from what its team sees.

use midlane::{
    combat::{Class, CombatWorld, KindDef, Mark, Unit},
    math::{Circle, Fx, Vec2, fx},
    world::{Entity, Owner, Team, join},
};

use super::errand;
use crate::{Camp, Realm, arena::Route, turn::Turn};

/// Heroes this near count as being in the same fight.
const FIGHT_M: Fx = fx!(12);
/// It minds enemy structures from this far off.
const WARY_M: Fx = fx!(16);
/// How far outside a tower's range a bot stays.
const CAUTION_M: Fx = fx!(1.5);
/// With this many minions under an enemy tower, a bot follows them in.
const ESCORT: usize = 2;

/// A unit near the bot.
#[derive(Clone, Copy)]
pub(super) struct Other {
    pub(super) entity: Entity,
    pub(super) at: Vec2,
    pub(super) health: u16,
    /// From the bot to its edge.
    pub(super) gap_m: Fx,
}

pub(super) struct Survey<'a> {
    pub(super) realm: &'a Realm,
    pub(super) turn: &'a Turn<'a>,
    pub(super) me: Entity,
    pub(super) def: &'a KindDef,
    pub(super) team: Team,
    pub(super) at: Vec2,
    /// Its health, from 0 to 1.
    pub(super) vigour: Fx,
    /// The monsters that it is after, in place of its lane.
    pub(super) camp: Option<&'a Camp>,
    /// The health of the heroes in this fight: its team's, and the enemy's.
    pub(super) strength: (u32, u32),
    /// The most tempting enemy of each sort. A summon counts as a minion.
    pub(super) hero: Option<Other>,
    pub(super) minion: Option<Other>,
    pub(super) monster: Option<Other>,
    pub(super) structure: Option<Other>,
    /// From the bot to the nearest enemy that walks.
    pub(super) danger_m: Fx,
    /// The ground that the nearest enemy structure covers, and whether minions draw its fire.
    pub(super) covered: Option<Circle>,
    pub(super) is_escorted: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(realm: &'a Realm, turn: &'a Turn<'a>, me: Entity) -> Self {
        let (team, at) = (realm.team(me), realm.bodies[me].at);
        let mut survey = Self {
            realm,
            turn,
            me,
            def: &turn.codex[realm.units[me].kind],
            team,
            at,
            vigour: vigour(realm, me),
            camp: errand::camp(realm, turn, me),
            strength: (0, 0),
            hero: None,
            minion: None,
            monster: None,
            structure: None,
            danger_m: WARY_M,
            covered: None,
            is_escorted: false,
        };
        let units = || join((&realm.units, &realm.bodies));
        for (entity, &unit, body) in units().filter(|(.., body)| body.at.within(at, WARY_M)) {
            if realm.entities.team(entity) == Some(team) {
                if realm.careers.contains(entity) && body.at.within(at, FIGHT_M) {
                    survey.strength.0 += u32::from(unit.health);
                }
            } else if realm.is_seen_by(team, entity) && realm.is_standing(entity) {
                survey.note_enemy(entity, unit, body.at);
            }
        }
        survey.is_escorted = survey.covered.is_some_and(|covered| {
            let inner = Circle::new(covered.centre(), covered.radius() - CAUTION_M);
            let escort = units().filter(|&(entity, unit, body)| {
                inner.contains(body.at)
                    && turn.codex[unit.kind].class == Class::Creature
                    && realm.entities.team(entity) == Some(team)
            });
            escort.count() >= ESCORT
        });
        survey
    }

    /// Whether an enemy structure could shoot a hero at `point`.
    pub(super) fn is_covered(&self, point: Vec2) -> bool {
        self.covered.is_some_and(|covered| covered.contains(point))
    }

    /// Whether no wall or gate stands between the bot and `point`.
    pub(super) fn is_clear(&self, point: Vec2) -> bool {
        self.turn.arena.terrain().is_clear(self.at, point, &self.realm.gates)
    }

    /// The progress of its team's foremost minion or tower on `route`.
    pub(super) fn front_m(&self, route: &Route) -> Fx {
        let (realm, side) = (self.realm, Owner::Team(self.team));
        let ours = realm.bodies.iter().filter(|&(entity, _)| realm.entities.owner(entity) == side);
        ours.filter_map(|(_, body)| route.progress_in_lane(body.at)).max().unwrap_or_default()
    }

    fn note_enemy(&mut self, entity: Entity, unit: Unit, at: Vec2) {
        let def = &self.turn.codex[unit.kind];
        if def.class == Class::Structure {
            let nearness = |centre: Vec2| centre.distance_squared(self.at);
            if self.covered.is_none_or(|other| nearness(at) < nearness(other.centre())) {
                self.covered = Some(Circle::new(at, def.attack.range_m + CAUTION_M));
            }
        }
        if !at.within(self.at, FIGHT_M) || unit.marks.has(Mark::Guarded) {
            return;
        }
        let gap_m = at.distance(self.at) - def.radius_m;
        if def.class != Class::Structure {
            self.danger_m = self.danger_m.min(gap_m);
        }
        let best = match def.class {
            Class::Hero => {
                self.strength.1 += u32::from(unit.health);
                &mut self.hero
            }
            Class::Structure => &mut self.structure,
            _ if self.realm.entities.team(entity).is_none() => &mut self.monster,
            _ => &mut self.minion,
        };
        let foe = Other { entity, at, health: unit.health, gap_m };
        // All that it can strike from here is equally near, and a metre's walk is worth a hundred
        // points of health.
        let reach_m = self.def.attack.range_m;
        let cost = |foe: Other| foe.gap_m.max(reach_m) + Fx::from_ratio(foe.health.into(), 100);
        if best.is_none_or(|best| cost(foe) < cost(best)) {
            *best = Some(foe);
        }
    }
}

/// The health of a hero, from 0 to 1.
pub(super) fn vigour(realm: &Realm, hero: Entity) -> Fx {
    Fx::from_ratio(realm.units[hero].health.into(), realm.vitals[hero].full_health.into())
}
