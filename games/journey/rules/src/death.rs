//! What follows when a unit has no health left, and how a match ends.

use midlane::{
    combat::{Combat, CombatWorld, Fallen},
    world::{Cursor, Entity, Seat, Team, Timer, World},
};

use crate::{
    Contest, Event, EventKind, Realm, Return, career, dungeon, monster,
    realm::enemy_of,
    structure,
    tuning::{Bounty, share},
    turn::{Roll, Turn},
};

pub(crate) fn bury(realm: &mut Realm, turn: &Turn, combat: &mut Combat, fallen: &[Fallen]) {
    let (bounties, kinds) = (&turn.tuning.bounties, &turn.game.kinds);
    let mut has_lost = [false; 2];
    for dead in fallen {
        let (unit, kind) = (dead.unit, realm.units[dead.unit].kind);
        if let Some(seat) = realm.seat(unit) {
            reward(realm, turn, combat, dead, bounties.hero);
            slay(realm, turn, dead, seat);
        } else if realm.monsters.contains(unit) {
            monster::slay(realm, turn, combat, dead);
        } else if realm.structures.contains(unit) {
            reward(realm, turn, combat, dead, bounties.tower);
            has_lost[usize::from(realm.team(unit).0)] |= kind == kinds.base;
            structure::raze(realm, turn, unit);
        } else {
            let bounty = if kind == kinds.archer { bounties.archer } else { bounties.soldier };
            reward(realm, turn, combat, dead, bounty);
            realm.despawn(unit);
        }
    }
    if turn.contest == Contest::Dungeon && !fallen.is_empty() {
        dungeon::progress(realm, turn, combat);
    }
    let [home_kills, away_kills] = realm.score.kills;
    let away_wins = match has_lost {
        [false, false] => return,
        [true, true] if home_kills != away_kills => away_kills > home_kills,
        [true, true] => turn.rng(Entity::NONE, Roll::Toss).below(2) == 1,
        [home_has_lost, _] => home_has_lost,
    };
    realm.score.decide(Team(away_wins.into()));
}

/// Where team 0 has no base to crumble, it loses when its time is up.
pub(crate) fn call_time(realm: &mut Realm, turn: &Turn) {
    if !turn.contest.has_base(0) && !realm.score.ends.is_running(turn.now) {
        realm.score.decide(Team(1));
    }
}

/// Pays the killer, and every living hero nearby who is on the winning side of this death.
pub(crate) fn reward(
    realm: &mut Realm,
    turn: &Turn,
    combat: &mut Combat,
    dead: &Fallen,
    bounty: Bounty,
) {
    let (rewards, at) = (&turn.tuning.rewards, realm.bodies[dead.unit].at);
    let winners = realm.entities.team(dead.unit).map(enemy_of).or(realm.entities.team(dead.killer));
    let is_creature = realm.marchers.contains(dead.unit);
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(&realm.careers) {
        if hero == dead.killer {
            let last_hits = &mut realm.careers[hero].last_hits;
            *last_hits = last_hits.saturating_add(is_creature.into());
            let gold = share(bounty.gold, 100 + u32::from(rewards.last_hit_percent));
            career::pay(realm, turn, combat, hero, Bounty { gold, ..bounty });
        } else if realm.bodies[hero].at.within(at, rewards.share_m)
            && realm.entities.team(hero) == winners
            && realm.is_standing(hero)
        {
            career::pay(realm, turn, combat, hero, bounty);
        }
    }
}

fn slay(realm: &mut Realm, turn: &Turn, dead: &Fallen, seat: Seat) {
    let (hero, killer, tuning) = (dead.unit, realm.seat(dead.killer), &turn.tuning.hero);
    let wait_ms = tuning.respawn_ms.saturating_add(turn.grown(tuning.respawn_ms_per_minute));
    let percent = turn.handicap(seat).map_or(100, |raid| raid.defender_respawn_percent);
    let wait_ms = (wait_ms / 100).saturating_mul(percent.into());
    realm.returns[hero] = Return { respawn: turn.step.timer(wait_ms), recall: Timer::OFF };
    let grudges = core::mem::take(&mut realm.grudges[hero]);
    turn.emit(
        hero,
        Event::new(EventKind::Slain).with_other(killer.map_or(Entity::NONE, |_| dead.killer)),
    );
    if turn.contest == Contest::Dungeon {
        dungeon::mourn(realm);
    }
    if killer.is_none() && !career::is_watched(realm, turn, hero) {
        return;
    }

    turn.announce(Event::kill(seat, killer));
    let count = |tally: &mut u8| *tally = tally.saturating_add(1);
    count(&mut realm.board[hero.slot()].deaths);
    if killer.is_some() {
        count(&mut realm.board[dead.killer.slot()].kills);
    }
    for helper in grudges.recent(turn).filter(|&helper| helper != dead.killer) {
        count(&mut realm.board[helper.slot()].assists);
    }
    let side = usize::from(enemy_of(realm.team(hero)).0);
    realm.score.kills[side] = realm.score.kills[side].saturating_add(1);
}
