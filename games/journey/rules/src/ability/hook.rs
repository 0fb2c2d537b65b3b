//! Reaching Staff: a projectile that hurts the minions it passes, and pulls in the first hero.

use midlane::{
    math::{Capsule, Fx, Vec2},
    world::{Cursor, Entity, Owner, Timer, World},
};

use super::{Opening, around, enemies_in, is_fresh};
use crate::{
    Aim, EventKind, Hook, Pose, Realm,
    displacement::{Force, Shove},
    hit::{Hit, Hits},
    index::Index,
    stats,
    turn::Turn,
    vision::Sight,
};

pub(crate) fn start(realm: &mut Realm, turn: &Turn, hero: Entity, aim: Aim) {
    let tuning = &turn.tuning.hook;
    let ticks = (tuning.range_m / (tuning.speed * turn.step.dt())).round_to_int().max(1);
    let hook = Hook { flight: Timer::until(turn.now + ticks as u32), aim, ..Hook::default() };
    let sight = Sight { is_hidden: !realm.is_exposed(hero) };
    // A seat has room for one hook, so none is thrown while the last still flies.
    if realm.spawn(realm.entities.owner(hero), (realm.bodies[hero], hook, sight)).is_err() {
        return;
    }
    let (pose, event) = (Pose::Throwing, EventKind::Hook);
    Opening { pose, event, duration_ms: tuning.throw_ms, lunge_m: Fx::ZERO }
        .begin(realm, turn, hero, aim);
    realm.cooldowns[hero].hook = turn.step.timer(tuning.cooldown_ms);
    if turn.step.is_authority() {
        realm.duelists[hero].hooked.clear();
    }
}

fn stride(hook: Hook, turn: &Turn) -> Vec2 {
    hook.aim.angle().direction() * (turn.tuning.hook.speed * turn.step.dt())
}

/// Moves every simulated hook, until its range or a wall ends it.
pub(crate) fn fly(realm: &mut Realm, turn: &Turn) {
    let mut hooks = Cursor::new();
    while let Some(entity) = hooks.next(&realm.hooks) {
        if !turn.step.simulates(entity) {
            continue;
        }
        let (hook, from) = (realm.hooks[entity], realm.bodies[entity].at);
        let to = from + stride(hook, turn);
        if hook.flight.is_running(turn.now) && turn.arena.is_clear(from, to) {
            realm.bodies[entity].at = to;
        } else {
            realm.despawn(entity);
        }
    }
}

pub(crate) fn land(
    realm: &mut Realm,
    turn: &Turn,
    index: &mut Index,
    hits: &mut Hits,
    hook: Entity,
) {
    let Owner::Seat(seat) = realm.entities.owner(hook) else { return };
    let (hero, tuning) = (realm.entities.avatar(seat), &turn.tuning.hook);
    let to = realm.bodies[hook].at;
    let from = to - stride(realm.hooks[hook], turn);
    let path = Capsule::new(from, to, tuning.radius_m);
    let damage = stats::hero_damage(realm, turn.tuning, hero, tuning.damage);

    let met = enemies_in(realm, turn, index, hero, around(from, to, tuning.radius_m))
        .filter_map(|(unit, body)| Some((path.first_touch(body)?, unit)));
    let caught = met.clone().filter(|&(_, unit)| realm.heroes.contains(unit)).min();
    let mut victims = realm.duelists[hero].hooked;
    for (_, unit) in met {
        if realm.units[unit].kind.is_minion() && is_fresh(realm, &mut victims, unit) {
            hits.push(Hit::new(hero, unit, damage));
        }
    }
    realm.duelists[hero].hooked = victims;

    if let Some((_, victim)) = caught {
        let apart = realm.bodies[hero].at - realm.bodies[victim].at;
        let length_m = (apart.length() - tuning.pull_gap_m).max(Fx::ZERO);
        hits.push(Hit::new(hero, victim, damage).shoving(Shove {
            force: Force::Pull,
            by: apart.with_length(length_m),
            duration_ms: (length_m / tuning.pull_speed * 1000).round_to_int() as u32,
            stun_ms: tuning.stun_ms,
        }));
        realm.despawn(hook);
    }
}
