//! The staff: a full blow to one enemy, and a lesser one to the minions in its arc.

use midlane::{
    math::{Circle, Fx, Sector},
    world::Entity,
};

use super::{Opening, as_seen, enemies_in};
use crate::{
    Aim, EventKind, Pose, Realm,
    hit::{Hit, Hits},
    index::{Group, Index},
    stats,
    turn::Turn,
};

pub(crate) fn start(realm: &mut Realm, turn: &Turn, hero: Entity, aim: Aim) {
    let attack = &turn.tuning.attack;
    let (pose, event) = (Pose::Swinging, EventKind::Swing);
    Opening { pose, event, duration_ms: attack.swing_ms, lunge_m: Fx::ZERO }
        .begin(realm, turn, hero, aim);
    realm.cooldowns[hero].attack = turn.step.timer(attack.cooldown_ms);
    if turn.step.is_authority() {
        realm.duelists[hero].has_swung = true;
    }
}

pub(crate) fn land(
    realm: &mut Realm,
    turn: &Turn,
    index: &mut Index,
    hits: &mut Hits,
    hero: Entity,
) {
    if !core::mem::take(&mut realm.duelists[hero].has_swung) {
        return;
    }
    let (attack, team, at) = (&turn.tuning.attack, realm.team(hero), realm.bodies[hero].at);
    let reach = Circle::new(at, attack.range_m);
    let arc = Sector::new(reach, realm.heroes[hero].facing, attack.half_arc);
    let damage = stats::hero_damage(realm, turn.tuning, hero, attack.damage);

    let named = Some(turn.step.input(hero).target).filter(|&target| {
        realm.is_prey_of(team, target) && {
            let body = as_seen(realm, turn, hero, target);
            reach.overlaps(body) && turn.arena.is_clear(at, body.centre())
        }
    });
    let swept = enemies_in(realm, turn, index, hero, reach)
        .filter(|&(_, body)| arc.overlaps(body) && turn.arena.is_clear(at, body.centre()));
    let nearest = || swept.clone().min_by_key(|(_, body)| body.centre().distance_squared(at));
    let Some(target) = named.or_else(|| Some(nearest()?.0)) else { return };

    for (unit, _) in swept.filter(|&(unit, _)| unit != target && realm.units[unit].kind.is_minion())
    {
        hits.push(Hit::new(hero, unit, stats::share(damage, attack.sweep_percent.into())));
    }
    let percent = match turn.tuning.fighter(realm.units[target].kind) {
        Some(structure) if realm.units[target].kind.is_structure() => {
            let guarded = Circle::new(realm.bodies[target].at, structure.range_m);
            let is_escorted = index.nearest(guarded, Group::Minions.of(team)).is_some();
            if is_escorted { 100 } else { turn.tuning.siege.unescorted_percent.into() }
        }
        _ => 100,
    };
    hits.push(Hit::new(hero, target, stats::share(damage, percent)));
}
