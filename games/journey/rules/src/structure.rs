//! Towers and bases.

use midlane::world::{Cursor, Entity, State, World};

use crate::{
    Body, Event, EventKind, Kind, Realm, Site, Unit,
    fighter::{self, Fighter},
    hit::{Hit, Hits},
    index::Index,
    stats,
    turn::Turn,
};

/// How often a structure without a target looks for one.
const LOOK_MS: u32 = 250;

/// Which of the arena's sites a structure stands on.
#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Structure {
    site: u8,
}

pub(crate) fn build_all(realm: &mut Realm, turn: &Turn) {
    for (site, &Site { kind, team, at, .. }) in (0..).zip(turn.arena.sites()) {
        let unit = Unit { health: 0, kind, shielded: false };
        let components = (Body { at }, unit, Fighter::default(), Structure { site });
        let built = realm.spawn(team, components).expect("each site has a slot");
        realm.units[built].health = stats::full_health(realm, turn.tuning, built);
    }
    set_shields(realm, turn);
}

pub(crate) fn raze(realm: &mut Realm, turn: &Turn, structure: Entity) {
    let site = realm.structures[structure].site;
    turn.emit(Entity::NONE, Event::new(EventKind::Razed).with_amount(site.into()));
    realm.despawn(structure);
    set_shields(realm, turn);
}

/// A tower is shielded by one farther out in its lane, and a base by a tower in every lane.
fn set_shields(realm: &mut Realm, turn: &Turn) {
    let site_of = |structure: &Structure| &turn.arena.sites()[usize::from(structure.site)];
    for (entity, structure) in realm.structures.iter() {
        let site = site_of(structure);
        let towers = |lane| {
            let standing = realm.structures.iter().map(|(_, other)| site_of(other));
            standing.filter(move |other| other.team == site.team && other.lane == Some(lane))
        };
        realm.units[entity].shielded = match site.lane {
            Some(lane) => towers(lane).any(|other| other.progress_m > site.progress_m),
            None => (0..turn.arena.lanes()).all(|lane| towers(lane).next().is_some()),
        };
    }
}

/// Each structure keeps its target for as long as it can, and shoots it.
pub(crate) fn defend(realm: &mut Realm, turn: &Turn, index: &mut Index, hits: &mut Hits) {
    let is_time_to_look = turn.every(LOOK_MS);
    let mut structures = Cursor::new();
    while let Some(entity) = structures.next(&realm.structures) {
        let mut target = realm.fighters[entity].target;
        if target.is_none() && !is_time_to_look {
            continue;
        }
        let tuning = fighter::tuning_of(realm, turn, entity);
        if !fighter::reaches(realm, turn, entity, target, tuning.range_m) {
            target = fighter::look(realm, index, entity, tuning.range_m);
            realm.fighters[entity].target = target;
        }
        if !target.is_none() && fighter::strike(realm, turn, hits, entity, tuning.damage) {
            turn.emit(entity, Event::new(EventKind::Shot).with_other(target));
        }
    }
}

/// Turns every structure that reaches `attacker`, who has hurt a hero, on him.
pub(crate) fn call_for_help(realm: &mut Realm, turn: &Turn, attacker: Entity) {
    let mut structures = Cursor::new();
    while let Some(entity) = structures.next(&realm.structures) {
        let range_m = fighter::tuning_of(realm, turn, entity).range_m;
        if fighter::reaches(realm, turn, entity, attacker, range_m) {
            realm.fighters[entity].target = attacker;
        }
    }
}

/// Ends a match that has gone on too long, by wearing both bases down alike.
pub(crate) fn crumble(realm: &Realm, turn: &Turn, hits: &mut Hits) {
    let siege = &turn.tuning.siege;
    if turn.is_due(u64::from(siege.crumble_after_s) * 1000, 1000) {
        for (base, _) in realm.units.iter().filter(|(_, unit)| unit.kind == Kind::Base) {
            hits.push(Hit::new(Entity::NONE, base, siege.crumble_per_s.get()));
        }
    }
}
