//! Towers and bases.

use midlane::{
    combat::{Combat, CombatWorld, Mark},
    world::{Cursor, Entity, State, World},
};

use crate::{
    Contest, Event, EventKind, Realm, Site,
    fighter::{self, Fighter},
    tuning::share,
    turn::Turn,
};

/// How often a structure looks about.
const LOOK_MS: u32 = 250;

#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Structure {
    /// Which of the arena's sites it stands on.
    site: u8,
    /// Whether an enemy minion was in its range when it last looked.
    is_besieged: bool,
}

pub(crate) fn build_all(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    for (site, &Site { kind, team, at, .. }) in (0..).zip(turn.arena.sites()) {
        let built = combat.spawn_unit(realm, team, kind, at).expect("each site has a slot");
        realm
            .insert(built, Structure { site, is_besieged: false })
            .and(realm.insert(built, Fighter::default()))
            .expect("it has just been spawned");
    }
    set_guards(realm, turn);
}

pub(crate) fn raze(realm: &mut Realm, turn: &Turn, structure: Entity) {
    turn.announce(Event::new(EventKind::Razed).with_amount(realm.structures[structure].site));
    realm.despawn(structure);
    set_guards(realm, turn);
}

/// A tower is guarded by one farther out in its lane, and a base by a tower in every lane.
fn set_guards(realm: &mut Realm, turn: &Turn) {
    let site_of = |structure: &Structure| turn.arena.sites().get(usize::from(structure.site));
    for (entity, structure) in realm.structures.iter() {
        let is_guarded = site_of(structure).is_some_and(|site| {
            let towers = |lane| {
                let standing = realm.structures.iter().filter_map(|(_, other)| site_of(other));
                standing.filter(move |other| other.team == site.team && other.lane == Some(lane))
            };
            match site.lane {
                Some(lane) => towers(lane).any(|other| other.progress_m > site.progress_m),
                None => (0..turn.arena.lanes()).all(|lane| towers(lane).next().is_some()),
            }
        });
        realm.units[entity].marks.set(Mark::Guarded, is_guarded);
    }
}

/// Each structure keeps its target for as long as it can, and shoots it.
pub(crate) fn defend(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    let is_time_to_look = turn.every(LOOK_MS);
    let mut structures = Cursor::new();
    while let Some(entity) = structures.next(&realm.structures) {
        let mut target = realm.fighters[entity].target;
        if target.is_none() && !is_time_to_look {
            continue;
        }
        let range_m = fighter::range_m(realm, turn, entity);
        let keeps_target = fighter::reaches(realm, turn, entity, target, range_m);
        if is_time_to_look || !keeps_target {
            let nearest = fighter::look(realm, turn, combat, entity, range_m);
            realm.structures[entity].is_besieged = realm.marchers.contains(nearest);
            if !keeps_target {
                target = nearest;
                realm.fighters[entity].target = target;
            }
        }
        if !target.is_none() && fighter::strike(realm, turn, combat, entity, 100) {
            turn.emit(entity, Event::new(EventKind::Shot).with_other(target));
        }
    }
}

/// Scales what heroes and minions do to structures. A hero who brings no minions does little.
pub(crate) fn resist(realm: &Realm, turn: &Turn, combat: &mut Combat) {
    for (source, target, amount) in combat.wounds_mut() {
        let Some(structure) = realm.structures.get(target).filter(|_| !source.is_none()) else {
            continue;
        };
        if turn.contest == Contest::Raid {
            *amount = share(*amount, turn.tuning.raid.siege_percent);
        }
        if !structure.is_besieged && realm.careers.contains(realm.master(source)) {
            *amount = share(*amount, turn.tuning.siege.unescorted_percent);
        }
    }
}

/// Turns every structure that reaches `attacker`, who has hurt a hero, on him.
pub(crate) fn call_for_help(realm: &mut Realm, turn: &Turn, attacker: Entity) {
    let mut structures = Cursor::new();
    while let Some(entity) = structures.next(&realm.structures) {
        if realm.team(entity) != realm.team(attacker)
            && fighter::reaches(
                realm,
                turn,
                entity,
                attacker,
                fighter::range_m(realm, turn, entity),
            )
        {
            realm.fighters[entity].target = attacker;
        }
    }
}

/// Ends a match that has gone on too long, by wearing both bases down alike.
pub(crate) fn crumble(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    if realm.score.ends.is_running(turn.now) || !turn.every(1000) {
        return;
    }
    for (base, unit) in realm.units.iter_mut().filter(|(_, unit)| unit.kind == turn.game.kinds.base)
    {
        // No tower guards a base against time.
        unit.marks.set(Mark::Guarded, false);
        combat.damage(Entity::NONE, base, turn.tuning.siege.crumble_per_s.get());
    }
}
