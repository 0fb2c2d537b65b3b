//! Health, damage and levels: the numbers of a unit as the match has changed them.

use midlane::world::Entity;

use crate::{Event, EventKind, Realm, tuning::Tuning, turn::Turn};

/// `percent` of `value`, to the nearest.
pub(crate) fn share(value: u16, percent: u32) -> u16 {
    ((u64::from(value) * u64::from(percent) + 50) / 100).try_into().unwrap_or(u16::MAX)
}

fn at_level(realm: &Realm, hero: Entity, first: u16, percent_per_level: u8) -> u16 {
    let gained = realm.careers.get(hero).map_or(0, |career| career.level.saturating_sub(1));
    share(first, 100 + u32::from(gained) * u32::from(percent_per_level))
}

pub(crate) fn full_health(realm: &Realm, tuning: &Tuning, entity: Entity) -> u16 {
    match realm.units.get(entity).map(|unit| tuning.fighter(unit.kind)) {
        Some(Some(fighter)) => fighter.health.get(),
        Some(None) => {
            at_level(realm, entity, tuning.hero.health.get(), tuning.levels.health_percent)
        }
        None => 0,
    }
}

/// What `hero` deals with an ability that deals `damage` at the first level.
pub(crate) fn hero_damage(realm: &Realm, tuning: &Tuning, hero: Entity, damage: u16) -> u16 {
    at_level(realm, hero, damage, tuning.levels.damage_percent)
}

pub(crate) fn heal(realm: &mut Realm, tuning: &Tuning, entity: Entity, amount: u16) {
    let full = full_health(realm, tuning, entity);
    let unit = &mut realm.units[entity];
    unit.health = unit.health.saturating_add(amount).min(full);
}

/// Gives `hero` experience, and with each new level the health that it adds.
pub(crate) fn train(realm: &mut Realm, turn: &Turn, hero: Entity, experience: u16) {
    let levels = &turn.tuning.levels;
    let full_before = full_health(realm, turn.tuning, hero);
    let career = &mut realm.careers[hero];
    career.experience = career.experience.saturating_add(experience);
    while career.level < levels.most.get() && career.experience >= levels.experience_per_level.get()
    {
        career.experience -= levels.experience_per_level.get();
        career.level += 1;
        turn.emit(hero, Event::new(EventKind::LevelUp).with_amount(career.level.into()));
    }
    if career.level == levels.most.get() {
        career.experience = 0;
    }
    heal(realm, turn.tuning, hero, full_health(realm, turn.tuning, hero) - full_before);
}
