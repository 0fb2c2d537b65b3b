//! Waves that march down the lanes and fight what they meet.

use midlane::{
    math::{Fx, Vec2, fx},
    nav::{Filter, Place},
    world::{Cursor, Entity, State, Team, World},
};

use crate::{
    Body, Kind, Realm, Unit,
    fighter::{self, Fighter},
    hit::Hits,
    index::Index,
    stats,
    turn::Turn,
    vision::Sight,
};

/// A minion takes the next leg of its lane this far before the corner.
const CORNER_M: Fx = fx!(2.5);
/// A hero cannot lure it farther off its lane than this.
const LEASH_M: Fx = fx!(6);
/// Having stopped to fight, it keeps fighting until its target is this far out of range.
const SLACK_M: Fx = fx!(0.3);

#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Minion {
    place: Place,
    leg: u16,
    lane: u8,
    is_fighting: bool,
}

/// Sends out the minions that are due: a wave leaves in single file, soldiers first.
pub(crate) fn muster(realm: &mut Realm, turn: &Turn) {
    let (waves, tuning) = (&turn.tuning.waves, turn.tuning);
    let soldiers = (0..waves.soldiers).map(|_| (Kind::Soldier, &tuning.soldier));
    let archers = (0..waves.archers).map(|_| (Kind::Archer, &tuning.archer));
    for (rank, (kind, fighter)) in (0..).zip(soldiers.chain(archers)) {
        let first_ms = u64::from(waves.first_ms) + rank * u64::from(waves.spacing_ms);
        if !turn.is_due(first_ms, waves.interval_ms.get()) {
            continue;
        }
        let unit = Unit { health: fighter.health.get(), kind, shielded: false };
        for lane in 0..turn.arena.lanes() {
            for team in [Team(0), Team(1)] {
                let start = turn.arena.route(lane, team).at(Fx::ZERO);
                let place = turn.arena.mesh().place(start, &Filter::new());
                let minion = Minion { place, lane: lane as u8, ..Minion::zeroed() };
                let body = Body { at: place.position };
                // A team whose slots are all in use goes without.
                _ = realm.spawn(team, (body, unit, minion, Fighter::default(), Sight::HIDDEN));
            }
        }
    }
}

/// Every minion decides on the same picture; only then do they all move.
pub(crate) fn fight(
    realm: &mut Realm,
    turn: &Turn,
    index: &mut Index,
    hits: &mut Hits,
    crowd: &mut Vec<(Entity, Vec2)>,
) {
    let waves = &turn.tuning.waves;
    let damage_percent = turn.grown(waves.damage_percent_per_minute.into()).saturating_add(100);
    let is_time_to_look = turn.every(fighter::LOOK_MS);
    let mut minions = Cursor::new();
    crowd.clear();
    while let Some(entity) = minions.next(&realm.minions) {
        let tuning = fighter::tuning_of(realm, turn, entity);
        let was_fighting = realm.minions[entity].is_fighting;
        let range_m = if was_fighting { tuning.range_m + SLACK_M } else { tuning.range_m };
        let target = realm.fighters[entity].target;
        let is_fighting = fighter::reaches(realm, turn, entity, target, range_m);
        realm.minions[entity].is_fighting = is_fighting;
        if is_fighting {
            fighter::strike(realm, turn, hits, entity, stats::share(tuning.damage, damage_percent));
        } else {
            if is_time_to_look || was_fighting {
                realm.fighters[entity].target = choose_target(realm, turn, index, entity);
            }
            crowd.push((entity, goal(realm, turn, entity)));
        }
    }
    for &(entity, goal) in &*crowd {
        let minion = &mut realm.minions[entity];
        let delta = (goal - minion.place.position).clamp_length(waves.speed * turn.step.dt());
        minion.place = turn.arena.mesh().step(minion.place, delta, &Filter::new());
        realm.bodies[entity].at = minion.place.position;
    }
}

fn choose_target(realm: &Realm, turn: &Turn, index: &mut Index, entity: Entity) -> Entity {
    let target = fighter::look(realm, index, entity, turn.tuning.waves.notice_m);
    let route = turn.arena.route(realm.minions[entity].lane.into(), realm.team(entity));
    let is_lure =
        realm.heroes.contains(target) && route.locate(realm.bodies[target].at).1 > LEASH_M;
    if is_lure { Entity::NONE } else { target }
}

/// Its target, or else the end of the leg of its lane that it has come to.
fn goal(realm: &mut Realm, turn: &Turn, entity: Entity) -> Vec2 {
    let (team, target) = (realm.team(entity), realm.fighters[entity].target);
    if realm.is_prey_of(team, target) {
        return realm.bodies[target].at;
    }
    let minion = &mut realm.minions[entity];
    let legs = &turn.arena.route(minion.lane.into(), team).legs()[minion.leg.into()..];
    if legs.len() > 1 && legs[0].left_m(minion.place.position) < CORNER_M {
        minion.leg += 1;
    }
    legs[0].end
}
