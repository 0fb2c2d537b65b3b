//! Waves that march down the lanes and fight what they meet.

use midlane::{
    math::{Fx, Vec2, fx},
    nav::{Agent, Crowd, Filter, Place, Walker},
    world::{Cursor, Entity, State, Team, Tick, World, join},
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

/// The longest that a stride may be, unless one tick is longer.
const STRIDE_MS: u64 = 100;
const STRIDES_PER_LOOK: u64 = 3;
/// A minion takes the next leg of its lane this far before the corner.
const CORNER_M: Fx = fx!(2.5);
/// Having stopped to fight, it keeps fighting until its target is this far out of range.
const SLACK_M: Fx = fx!(0.3);

#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Minion {
    /// Where this stride ends.
    place: Place,
    walker: Walker,
    /// How far its body moves on each tick of the stride.
    glide: Vec2,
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

/// Minions decide once a *stride* of a few ticks, and glide in between. The crowd would
/// otherwise be most of the cost of a tick.
pub(crate) fn advance(
    realm: &mut Realm,
    turn: &Turn,
    index: &mut Index,
    hits: &mut Hits,
    crowd: &mut Crowd<Entity>,
) {
    let ticks = (STRIDE_MS / turn.tick_ms).max(1);
    let elapsed = turn.step.elapsed_ms() / turn.tick_ms;
    if elapsed.is_multiple_of(ticks) {
        let stride = elapsed / ticks;
        let length_m = turn.tuning.waves.speed * turn.step.dt() * ticks as i32;
        let mut minions = Cursor::new();
        while let Some(entity) = minions.next(&realm.minions) {
            let goal = decide(realm, turn, index, hits, entity, stride);
            let Minion { place, walker, .. } = realm.minions[entity];
            let agent = Agent::new(place, turn.tuning.radius_m(realm.units[entity].kind));
            crowd.add(entity, goal.map_or(agent, |goal| agent.towards(goal, length_m)), walker);
        }
        for moved in crowd.advance(turn.arena.mesh(), &Filter::new(), Tick(stride as u32)) {
            let minion = &mut realm.minions[moved.key];
            let whole = moved.place.position - realm.bodies[moved.key].at;
            (minion.place, minion.walker, minion.glide) =
                (moved.place, moved.walker, whole / ticks as i32);
        }
    }
    for (_, body, minion) in join((&mut realm.bodies, &realm.minions)) {
        body.at += minion.glide;
    }
}

/// Strikes, or else says where to walk.
fn decide(
    realm: &mut Realm,
    turn: &Turn,
    index: &mut Index,
    hits: &mut Hits,
    entity: Entity,
    stride: u64,
) -> Option<Vec2> {
    let tuning = fighter::tuning_of(realm, turn, entity);
    let was_fighting = realm.minions[entity].is_fighting;
    let range_m = if was_fighting { tuning.range_m + SLACK_M } else { tuning.range_m };
    let is_fighting = fighter::reaches(realm, turn, entity, realm.fighters[entity].target, range_m);
    realm.minions[entity].is_fighting = is_fighting;
    if is_fighting {
        let growth = turn.grown(turn.tuning.waves.damage_percent_per_minute.into());
        let damage = stats::share(tuning.damage, growth.saturating_add(100));
        fighter::strike(realm, turn, hits, entity, damage);
        return None;
    }
    if was_fighting || stride.is_multiple_of(STRIDES_PER_LOOK) {
        realm.fighters[entity].target = choose_target(realm, turn, index, entity);
    }
    Some(goal(realm, turn, entity))
}

fn choose_target(realm: &Realm, turn: &Turn, index: &mut Index, entity: Entity) -> Entity {
    let target = fighter::look(realm, index, entity, turn.tuning.waves.notice_m);
    let route = turn.arena.route(realm.minions[entity].lane.into(), realm.team(entity));
    // A hero cannot lure it out of its lane.
    let is_lure =
        realm.heroes.contains(target) && route.progress_in_lane(realm.bodies[target].at).is_none();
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
