//! Cloud Somersault: a dash that hurts all in its way, and knocks heroes back.

use midlane::{math::Capsule, world::Entity};

use super::{Opening, around, enemies_in, is_fresh};
use crate::{
    Aim, EventKind, Pose, Realm,
    displacement::{Force, Shove},
    hit::{Hit, Hits},
    index::Index,
    stats,
    turn::Turn,
};

pub(crate) fn start(realm: &mut Realm, turn: &Turn, hero: Entity, aim: Aim) {
    let dash = &turn.tuning.dash;
    let (pose, event) = (Pose::Dashing, EventKind::Dash);
    Opening { pose, event, duration_ms: dash.duration_ms, lunge_m: dash.range_m }
        .begin(realm, turn, hero, aim);
    realm.cooldowns[hero].dash = turn.step.timer(dash.cooldown_ms);
    if turn.step.is_authority() {
        realm.duelists[hero].dashed.clear();
    }
}

pub(crate) fn land(
    realm: &mut Realm,
    turn: &Turn,
    index: &mut Index,
    hits: &mut Hits,
    hero: Entity,
) {
    if realm.heroes[hero].pose != Pose::Dashing {
        return;
    }
    let dash = &turn.tuning.dash;
    let (from, to) = (realm.duelists[hero].trail.ago(1), realm.bodies[hero].at);
    let path = Capsule::new(from, to, dash.radius_m);
    let damage = stats::hero_damage(realm, turn.tuning, hero, dash.damage);
    let shove = Shove {
        force: Force::KnockBack,
        by: realm.heroes[hero].facing.direction() * dash.knock_back_m,
        duration_ms: dash.knock_back_ms,
        stun_ms: dash.stun_ms,
    };

    let mut victims = realm.duelists[hero].dashed;
    for (unit, body) in enemies_in(realm, turn, index, hero, around(from, to, dash.radius_m)) {
        if path.overlaps(body) && is_fresh(realm, &mut victims, unit) {
            hits.push(Hit::new(hero, unit, damage).shoving(shove));
        }
    }
    realm.duelists[hero].dashed = victims;
}
