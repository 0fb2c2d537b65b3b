//! Heroes and their fountains: appearing there, coming back, and being healed.

use midlane::{
    combat::{Combat, CombatWorld, Intent, Pose, Slot, Stat},
    math::{Angle, Fx, Vec2, fx},
    nav::Filter,
    world::{Cursor, Entity, List, Seat, State, Stick, Team, Timer, World},
};

use crate::{Career, Event, EventKind, Realm, career, realm::enemy_of, tuning::share, turn::Turn};

/// The fountain works in pulses, so that health costs no traffic in between.
const PULSES_PER_S: u16 = 4;
/// How long a hero who hurt another has a part in his death.
const GRUDGE_MS: u32 = 8000;

/// When a hero is back at his fountain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Return {
    /// Runs while he is dead.
    pub respawn: Timer,
    /// Runs while he channels a recall.
    pub recall: Timer,
}

/// The last heroes to hurt a hero, oldest first.
#[derive(Clone, Copy, Debug, Default, State)]
#[repr(C)]
pub(crate) struct Grudges {
    held: List<Grudge, 5>,
}

#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
struct Grudge {
    against: Entity,
    lasts: Timer,
}

impl Grudges {
    pub(crate) fn note(&mut self, turn: &Turn, against: Entity) {
        let grudge = Grudge { against, lasts: turn.step.timer(GRUDGE_MS) };
        self.held.retain(|held| held.against != against);
        while self.held.push(grudge).is_err() {
            self.held.remove(0);
        }
    }

    pub(crate) fn recent(&self, turn: &Turn) -> impl Iterator<Item = Entity> {
        let now = turn.now;
        self.held.iter().filter(move |held| held.lasts.is_running(now)).map(|held| held.against)
    }
}

pub(crate) fn spawn(realm: &mut Realm, turn: &Turn, combat: &mut Combat, seat: Seat) {
    let (terms, kind) =
        (turn.tuning.terms(turn.contest), turn.game.hero_of(turn.step.setup(), seat));
    let handicap = turn.handicap(seat).map(|raid| (raid.defender_level, raid.defender_gold));
    let (level, gold) = handicap.unwrap_or((terms.level, terms.gold));
    let (at, facing) = home(turn, seat);
    let hero = combat.spawn_hero(realm, seat, kind, at, facing).expect("each seat has a slot");
    realm
        .insert(hero, Career { gold, ..Career::default() })
        .and(realm.insert(hero, Return::default()))
        .and(realm.insert(hero, Grudges::default()))
        .expect("he is his seat's avatar");
    let level = level.min(turn.tuning.levels.most).get();
    career::equip(realm, turn, combat, hero, level);
    realm.board[usize::from(seat.0)].level = level;
}

/// A seat's place in the ring around its fountain, and the way out.
fn home(turn: &Turn, seat: Seat) -> (Vec2, Angle) {
    let (rank, team) = (seat.0 / turn.contest.teams(), Team(seat.0 % turn.contest.teams()));
    let fountain = turn.arena.fountain(team);
    let outwards = (turn.arena.route(turn.arena.lanes() / 2, team).at(fx!(8)) - fountain).angle();
    let fifths = Fx::from_int(i32::from(rank % 5) * if team == Team(0) { 72 } else { -72 });
    let wanted = fountain + (outwards + Angle::from_degrees(fifths)).direction() * fx!(1.5);
    (turn.arena.mesh().place(wanted, &Filter::new()).position, outwards)
}

/// Respawns and recalls. This is predicted, so it reads only the hero's own state and input.
pub(crate) fn come_home(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(&realm.returns) {
        if !turn.step.simulates(hero) {
            continue;
        }
        let (seat, input) = (Seat(hero.slot() as u8), turn.step.input(hero));
        let (pose, Return { respawn, recall }) =
            (realm.actors[hero].pose, &mut realm.returns[hero]);
        if pose == Pose::Dead {
            if !respawn.is_running(turn.now) {
                let (at, facing) = home(turn, seat);
                combat.revive(realm, hero, at, facing);
                turn.emit(hero, Event::new(EventKind::Respawn));
            }
        } else if pose != Pose::Free || !is_idle(&input.intent) {
            *recall = Timer::OFF;
        } else if recall.ends_at(turn.now) {
            combat.teleport(realm, hero, home(turn, seat).0);
            turn.emit(hero, Event::new(EventKind::Recalled));
        } else if input.recall && !recall.is_running(turn.now) {
            *recall = turn.step.timer(turn.tuning.hero.recall_ms.get());
        }
    }
}

fn is_idle(intent: &Intent) -> bool {
    intent.stick == Stick::CENTRE && !intent.attack && intent.cast == Slot::None
}

/// Heals the heroes who are at their own fountain, and scalds those at the enemy's.
pub(crate) fn bathe(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    if !turn.every(1000 / u32::from(PULSES_PER_S)) {
        return;
    }
    let fountain = &turn.tuning.fountain;
    let pulse = |full: u16| share(full, fountain.healing_percent_per_s).div_ceil(PULSES_PER_S);
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(&realm.careers) {
        let (team, at) = (realm.team(hero), realm.bodies[hero].at);
        let is_at = |team| at.within(turn.arena.fountain(team), fountain.radius_m);
        if !realm.is_standing(hero) {
            continue;
        } else if is_at(team) {
            combat.heal(Entity::NONE, hero, pulse(turn.codex.full_health(realm, hero)));
            let mana = turn.codex.stat(realm, hero, Stat::Mana).floor_to_int();
            combat.restore_mana(realm, hero, pulse(mana.try_into().unwrap_or(0)));
        } else if is_at(enemy_of(team)) {
            combat.damage(Entity::NONE, hero, fountain.damage_per_s.div_ceil(PULSES_PER_S));
        }
    }
}
