//! What minions and structures share: a target, and a blow at a steady pace.

use midlane::{
    math::{Circle, Fx},
    world::{Entity, State, Timer},
};

use crate::{
    Realm,
    hit::{Hit, Hits},
    index::{Group, Index},
    realm::enemy_of,
    tuning::FighterTuning,
    turn::Turn,
};

#[derive(Clone, Copy, Debug, Default, State)]
#[repr(C)]
pub(crate) struct Fighter {
    pub(crate) target: Entity,
    cooldown: Timer,
}

pub(crate) fn tuning_of<'a>(realm: &Realm, turn: &Turn<'a>, fighter: Entity) -> &'a FighterTuning {
    turn.tuning.fighter(realm.units[fighter].kind).expect("no hero is a fighter")
}

/// Whether `target` is prey of `fighter`, with its edge within `range_m`.
pub(crate) fn reaches(
    realm: &Realm,
    turn: &Turn,
    fighter: Entity,
    target: Entity,
    range_m: Fx,
) -> bool {
    realm.is_prey_of(realm.team(fighter), target) && {
        let reach_m = range_m + turn.tuning.radius_m(realm.units[target].kind);
        realm.bodies[fighter].at.within(realm.bodies[target].at, reach_m)
    }
}

/// The nearest minion within `range_m`, or else structure, or else hero; or none.
pub(crate) fn look(realm: &Realm, index: &mut Index, fighter: Entity, range_m: Fx) -> Entity {
    let (team, at) = (realm.team(fighter), realm.bodies[fighter].at);
    let rank = |&unit: &Entity| {
        let kind = realm.units[unit].kind;
        (!kind.is_minion(), !kind.is_structure(), realm.bodies[unit].at.distance_squared(at))
    };
    let near = index.within(Circle::new(at, range_m), Group::units_of(enemy_of(team)));
    near.filter(|&unit| realm.is_prey_of(team, unit)).min_by_key(rank).unwrap_or_default()
}

/// Strikes the target if the last blow is long enough ago, and tells whether it did.
pub(crate) fn strike(
    realm: &mut Realm,
    turn: &Turn,
    hits: &mut Hits,
    entity: Entity,
    damage: u16,
) -> bool {
    let cooldown_ms = tuning_of(realm, turn, entity).cooldown_ms;
    let fighter = &mut realm.fighters[entity];
    let is_ready = !fighter.cooldown.is_running(turn.now);
    if is_ready {
        fighter.cooldown = turn.step.timer(cooldown_ms);
        hits.push(Hit::new(entity, fighter.target, damage));
    }
    is_ready
}
