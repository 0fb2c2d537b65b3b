//! Waves that march down the lanes and fight what they meet.

use midlane::{
    combat::{Combat, CombatWorld},
    math::{Fx, Vec2, fx},
    world::{Entity, State, Team, World},
};

use crate::{
    Arena, Contest, Realm, fighter,
    march::{self, Stride},
    tuning::Tuning,
    turn::Turn,
};

/// A team has room for this many waves in each lane. While it is full, none comes.
const WAVES_AT_ONCE: usize = 4;
const STRIDES_PER_LOOK: u64 = 3;
/// A minion takes the next leg of its lane this far before the corner.
const CORNER_M: Fx = fx!(2.5);

#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Minion {
    lane: u16,
    leg: u16,
}

/// The most that a team has at once.
pub(crate) fn most(contest: Contest, arena: &Arena, tuning: &Tuning) -> usize {
    let wave = usize::from(tuning.waves.soldiers) + usize::from(tuning.waves.archers);
    if contest == Contest::Dungeon { 0 } else { arena.lanes() * wave * WAVES_AT_ONCE }
}

/// Sends out the minions that are due: a wave leaves in single file, soldiers first.
pub(crate) fn muster(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    let (waves, kinds) = (&turn.tuning.waves, &turn.game.kinds);
    let soldiers = (0..waves.soldiers).map(|_| kinds.soldier);
    for (rank, kind) in (0..).zip(soldiers.chain((0..waves.archers).map(|_| kinds.archer))) {
        let first_ms = u64::from(waves.first_ms) + rank * u64::from(waves.spacing_ms);
        if !turn.is_due(first_ms, waves.interval_ms.get()) {
            continue;
        }
        for team in [0, 1].into_iter().filter(|team| turn.contest.has_base(team ^ 1)).map(Team) {
            for lane in 0..turn.arena.lanes() {
                let start = turn.arena.route(lane, team).at(Fx::ZERO);
                if let Some(entity) = march::spawn(realm, turn, combat, team.into(), kind, start) {
                    let minion = Minion { lane: lane as u16, leg: 0 };
                    realm.insert(entity, minion).expect("it has just been spawned");
                }
            }
        }
    }
}

/// Strikes, or else says where to walk.
pub(crate) fn decide(
    realm: &mut Realm,
    turn: &Turn,
    combat: &mut Combat,
    entity: Entity,
    stride: Stride,
) -> Option<Vec2> {
    let was_engaged = realm.fighters[entity].is_engaged;
    if fighter::engage(realm, turn, entity) {
        let growth = turn.grown(turn.tuning.waves.damage_percent_per_minute.into());
        fighter::strike(realm, turn, combat, entity, growth.saturating_add(100));
        return None;
    }
    if was_engaged || stride.number.is_multiple_of(STRIDES_PER_LOOK) {
        realm.fighters[entity].target = choose_target(realm, turn, combat, entity);
    }
    Some(goal(realm, turn, entity))
}

fn choose_target(realm: &Realm, turn: &Turn, combat: &mut Combat, entity: Entity) -> Entity {
    let target = fighter::look(realm, turn, combat, entity, turn.tuning.waves.notice_m);
    let route = turn.arena.route(realm.minions[entity].lane.into(), realm.team(entity));
    // Neither a hero nor his summon can lure it out of its lane.
    let is_lure = !target.is_none()
        && !realm.fighters.contains(target)
        && route.progress_in_lane(realm.bodies[target].at).is_none();
    if is_lure { Entity::NONE } else { target }
}

/// Its target, or else the end of the leg of its lane that it has come to.
fn goal(realm: &mut Realm, turn: &Turn, entity: Entity) -> Vec2 {
    let (team, target) = (realm.team(entity), realm.fighters[entity].target);
    if !target.is_none() && realm.is_prey_of(Some(team), target) {
        return realm.bodies[target].at;
    }
    let minion = &mut realm.minions[entity];
    let legs = turn.arena.route(minion.lane.into(), team).legs();
    let legs = &legs[usize::from(minion.leg).min(legs.len() - 1)..];
    if legs.len() > 1 && legs[0].left_m(realm.bodies[entity].at) < CORNER_M {
        minion.leg += 1;
    }
    legs[0].end
}
