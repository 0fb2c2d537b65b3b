//! The cave: a gate opens when the camps that name it are dead, and the party wins when all are.

use midlane::{
    combat::{Combat, CombatWorld},
    world::{Entity, Team},
};

use crate::{Event, EventKind, Realm, monster, tuning::share, turn::Turn};

pub(crate) fn populate(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    realm.score.lives = turn.tuning.dungeon.lives_per_seat.saturating_mul(realm.seats());
    for (index, camp) in turn.arena.camps().iter().enumerate() {
        monster::fill(realm, turn, combat, index);
        if let Some(gate) = camp.gate.and_then(|gate| turn.arena.gate(gate)) {
            realm.gates.close(gate);
        }
    }
}

/// Makes the monsters as much tougher and fiercer as the party is larger.
pub(crate) fn scale(realm: &Realm, turn: &Turn, combat: &mut Combat) {
    let (tuning, others) = (&turn.tuning.dungeon, u32::from(realm.seats() - 1));
    let scaled = |first: u16, each: u16| u32::from(first) + others * u32::from(each);
    let toughness = scaled(tuning.toughness_percent.get(), tuning.toughness_percent_per_seat);
    let ferocity = scaled(tuning.damage_percent, tuning.damage_percent_per_seat);
    for (source, target, amount) in combat.wounds_mut() {
        if realm.monsters.contains(target) {
            *amount = (u32::from(*amount) * 100).div_ceil(toughness).try_into().unwrap_or(u16::MAX);
        } else if realm.monsters.contains(source) {
            *amount = share(*amount, ferocity);
        }
    }
}

/// Opens the gates of the rooms that are clear, which also makes the party whole.
pub(crate) fn progress(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    for index in 0..turn.arena.map().gates.len() {
        let mut camps = realm.monsters.iter().filter_map(|(_, monster)| monster.camp(turn));
        if !camps.any(|camp| camp.gate == Some(index))
            && let Some(gate) = turn.arena.gate(index).filter(|&gate| realm.gates.is_closed(gate))
        {
            drop(camps);
            realm.gates.open(gate);
            turn.announce(Event::new(EventKind::GateOpened).with_amount(index as u16));
            for seat in turn.step.seats() {
                refresh(realm, turn, combat, realm.entities.avatar(seat));
            }
        }
    }
    if realm.monsters.is_empty() {
        realm.score.decide(Team(0));
    }
}

fn refresh(realm: &mut Realm, turn: &Turn, combat: &mut Combat, hero: Entity) {
    if realm.is_standing(hero) {
        realm.units[hero].health = turn.codex.full_health(realm, hero);
        combat.restore_mana(realm, hero, u16::MAX);
    }
}

/// Counts a hero's death. One more than the party can afford ends it.
pub(crate) fn mourn(realm: &mut Realm) {
    match realm.score.lives.checked_sub(1) {
        Some(lives) => realm.score.lives = lives,
        None => realm.score.decide(Team(1)),
    }
}
