//! What minions, monsters and structures share: a target, and a blow at a steady pace.

use midlane::{
    combat::{Class, Combat, CombatWorld, Groups, Stat},
    math::{Circle, Fx, fx},
    world::{Entity, Pad, State, Timer},
};

use crate::{Realm, realm::enemy_of, tuning::share, turn::Turn};

/// Having stopped to fight, a unit keeps fighting until its target is this far out of range.
const SLACK_M: Fx = fx!(0.3);

#[derive(Clone, Copy, Debug, Default, State)]
#[repr(C)]
pub(crate) struct Fighter {
    pub(crate) target: Entity,
    cooldown: Timer,
    /// Whether its target was in reach when it last looked.
    pub(crate) is_engaged: bool,
    pad: Pad<3>,
}

pub(crate) fn range_m(realm: &Realm, turn: &Turn, fighter: Entity) -> Fx {
    turn.codex[realm.units[fighter].kind].attack.range_m
}

/// Whether `target` is prey of `fighter`, with its edge within `range_m`.
pub(crate) fn reaches(
    realm: &Realm,
    turn: &Turn,
    fighter: Entity,
    target: Entity,
    range_m: Fx,
) -> bool {
    realm.units.get(target).is_some_and(|unit| {
        let reach_m = range_m + turn.codex[unit.kind].radius_m;
        realm.bodies[fighter].at.within(realm.bodies[target].at, reach_m)
            && realm.is_prey_of(realm.entities.team(fighter), target)
    })
}

/// Notes and tells whether the target is near enough to strike.
pub(crate) fn engage(realm: &mut Realm, turn: &Turn, entity: Entity) -> bool {
    let Fighter { target, is_engaged, .. } = realm.fighters[entity];
    let is_engaged = !target.is_none() && {
        let slack_m = if is_engaged { SLACK_M } else { Fx::ZERO };
        reaches(realm, turn, entity, target, range_m(realm, turn, entity) + slack_m)
    };
    realm.fighters[entity].is_engaged = is_engaged;
    is_engaged
}

/// Of the other team, the nearest minion or summon within `range_m`, or else structure, or else
/// hero; or none.
pub(crate) fn look(
    realm: &Realm,
    turn: &Turn,
    combat: &mut Combat,
    fighter: Entity,
    range_m: Fx,
) -> Entity {
    let (team, at) = (realm.team(fighter), realm.bodies[fighter].at);
    let rank = |&unit: &Entity| {
        let class = turn.codex[realm.units[unit].kind].class;
        (
            class == Class::Hero,
            class == Class::Structure,
            realm.bodies[unit].at.distance_squared(at),
        )
    };
    let near = combat.within(Circle::new(at, range_m), Groups::units_of(Some(enemy_of(team))));
    near.filter(|&unit| realm.is_prey_of(Some(team), unit)).min_by_key(rank).unwrap_or_default()
}

/// Strikes the target with `percent` of its attack if it is ready to, and tells whether it did.
pub(crate) fn strike(
    realm: &mut Realm,
    turn: &Turn,
    combat: &mut Combat,
    entity: Entity,
    percent: u32,
) -> bool {
    let is_ready =
        !realm.fighters[entity].cooldown.is_running(turn.now) && turn.codex.can_act(realm, entity);
    if is_ready {
        let attack = turn.codex.stat(realm, entity, Stat::Attack).floor_to_int().max(0) as u16;
        let fighter = &mut realm.fighters[entity];
        fighter.cooldown = turn.step.timer(turn.codex[realm.units[entity].kind].attack.cooldown_ms);
        combat.damage(entity, fighter.target, share(attack, percent));
    }
    is_ready
}
