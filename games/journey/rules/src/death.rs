//! What follows when a unit has no health left.

use midlane::world::{Cursor, Entity, Team, World};

use crate::{
    Event, EventKind, Kind, Pose, Realm, Status, realm::enemy_of, stats, structure, turn::Turn,
};

/// The purpose of the roll that settles a match in which both bases fell at once.
const TOSS: u32 = 2;

pub(crate) fn bury(realm: &mut Realm, turn: &Turn, fallen: &[Entity]) {
    let mut lost = [false; 2];
    for &unit in fallen {
        reward(realm, turn, unit);
        match realm.units[unit].kind {
            Kind::Hero => slay(realm, turn, unit),
            Kind::Soldier | Kind::Archer => _ = realm.despawn(unit),
            kind @ (Kind::Tower | Kind::Base) => {
                lost[usize::from(realm.team(unit).0)] |= kind == Kind::Base;
                structure::raze(realm, turn, unit);
            }
        }
    }
    let [home_kills, away_kills] = realm.score.kills;
    let away_wins = match lost {
        [false, false] => return,
        [true, true] if home_kills != away_kills => away_kills > home_kills,
        [true, true] => turn.step.rng(Entity::NONE, TOSS).below(2) == 1,
        [home_lost, _] => home_lost,
    };
    (realm.score.is_decided, realm.score.winner) = (true, Team(away_wins.into()));
}

/// Trains every enemy hero nearby who outlives this tick.
fn reward(realm: &mut Realm, turn: &Turn, unit: Entity) {
    let levels = &turn.tuning.levels;
    let fighter = turn.tuning.fighter(realm.units[unit].kind);
    let experience = fighter.map_or(levels.hero_experience, |fighter| fighter.experience);
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(&realm.heroes) {
        if realm.team(hero) != realm.team(unit)
            && realm.units[hero].health > 0
            && realm.bodies[hero].at.within(realm.bodies[unit].at, levels.share_m)
        {
            stats::train(realm, turn, hero, experience);
        }
    }
}

fn slay(realm: &mut Realm, turn: &Turn, hero: Entity) {
    let tuning = &turn.tuning.hero;
    let wait_ms = tuning.respawn_ms.saturating_add(turn.grown(tuning.respawn_ms_per_minute));
    realm.heroes[hero].pose = Pose::Dead;
    realm.statuses[hero] = Status { respawn: turn.step.timer(wait_ms), ..Status::default() };

    let duelist = &realm.duelists[hero];
    let killer = if duelist.claim.is_running(turn.now) { duelist.attacker } else { Entity::NONE };
    if let Some(career) = realm.careers.get_mut(killer) {
        career.kills = career.kills.saturating_add(1);
    }
    realm.careers[hero].deaths = realm.careers[hero].deaths.saturating_add(1);
    let side = usize::from(enemy_of(realm.team(hero)).0);
    realm.score.kills[side] = realm.score.kills[side].saturating_add(1);
    turn.emit(hero, Event::new(EventKind::Slain).with_other(killer));
}
