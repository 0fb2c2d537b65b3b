//! Camps of neutral monsters, and their bosses.

use midlane::{
    combat::{Class, Combat, CombatWorld, Fallen, Groups},
    math::{Angle, Circle, Fx, Vec2, fx},
    world::{Cursor, Entity, Owner, State, Team, Timer, World},
};

use crate::{
    Camp, Contest, Event, EventKind, Realm, career, death, fighter,
    march::{self, Stride},
    tuning::{Bounty, Slam, share},
    turn::Turn,
};

/// This near to its place in its camp, a monster is home.
const HOME_M: Fx = fx!(0.75);
const KNOCK_BACK_MS: u32 = 300;

#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Monster {
    home: Vec2,
    /// Runs until a boss may slam.
    slam: Timer,
    camp: u32,
}

/// The fall of a boss, until its blessing has been given.
#[derive(Clone, Copy, Debug, Default, State)]
#[repr(C)]
pub(crate) struct Triumph {
    camp: u8,
    team: Team,
    is_due: bool,
}

impl Monster {
    /// None if new content has taken its camp away.
    pub(crate) fn camp<'a>(&self, turn: &Turn<'a>) -> Option<&'a Camp> {
        turn.arena.camps().get(self.camp as usize)
    }
}

pub(crate) fn schedule_all(realm: &mut Realm, turn: &Turn) {
    for (index, camp) in turn.arena.camps().iter().enumerate() {
        schedule(realm, turn, index, camp.tuning.first_s);
    }
}

fn schedule(realm: &mut Realm, turn: &Turn, camp: usize, wait_s: u16) {
    realm.camps[camp] = turn.step.timer((u32::from(wait_s) * 1000).max(1));
    if turn.arena.camps()[camp].is_boss {
        realm.score.boss = realm.camps[camp];
    }
}

/// Fills the camps whose time has come.
pub(crate) fn muster(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    for camp in 0..turn.arena.camps().len() {
        if realm.camps[camp].ends_at(turn.now) {
            fill(realm, turn, combat, camp);
        }
    }
}

/// Spawns the monsters of a camp in a ring, which a mirror in the north-south line leaves as it is.
pub(crate) fn fill(realm: &mut Realm, turn: &Turn, combat: &mut Combat, index: usize) {
    let &Camp { kind, count, at, .. } = &turn.arena.camps()[index];
    let ring_m = turn.codex[kind].radius_m * i32::from(count - 1).min(3) * fx!(1.25);
    for rank in 0..count {
        let bearing = Angle::from_raw(((u32::from(rank) << 16) / u32::from(count)) as u16);
        let wanted = at + (bearing + Angle::QUARTER_TURN).direction() * ring_m;
        if let Some(entity) = march::spawn(realm, turn, combat, Owner::Neutral, kind, wanted) {
            let monster =
                Monster { home: realm.bodies[entity].at, slam: Timer::OFF, camp: index as u32 };
            realm.insert(entity, monster).expect("it has just been spawned");
        }
    }
}

/// Sets on `hero` all of the camp of `victim` who have no other quarrel.
pub(crate) fn rouse(realm: &mut Realm, victim: Entity, hero: Entity) {
    let camp = realm.monsters[victim].camp;
    for (entity, _) in realm.monsters.iter().filter(|(_, monster)| monster.camp == camp) {
        let fighter = &mut realm.fighters[entity];
        if fighter.target.is_none() {
            fighter.target = hero;
        }
    }
}

/// Strikes, or else says where to walk.
pub(crate) fn decide(
    realm: &mut Realm,
    turn: &Turn,
    combat: &mut Combat,
    entity: Entity,
    stride: Stride,
) -> Option<Vec2> {
    let monster = realm.monsters[entity];
    let camp = monster.camp(turn)?;
    let target = choose_target(realm, turn, combat, entity, camp);
    realm.fighters[entity].target = target;
    let is_engaged = fighter::engage(realm, turn, entity);
    if target.is_none() {
        rest(realm, turn, combat, entity, stride);
        return Some(monster.home).filter(|home| !home.within(realm.bodies[entity].at, HOME_M));
    }
    if !is_engaged {
        return Some(realm.bodies[target].at);
    }
    if fighter::strike(realm, turn, combat, entity, 100) && camp.is_boss {
        turn.emit(entity, Event::new(EventKind::Shot).with_other(target));
    }
    if let Some(slam) = &camp.tuning.slam {
        self::slam(realm, turn, combat, entity, slam);
    }
    None
}

/// It keeps its target while he is within its leash, and then takes the nearest hero who is. Only
/// in the dungeon does it start a fight.
fn choose_target(
    realm: &mut Realm,
    turn: &Turn,
    combat: &mut Combat,
    entity: Entity,
    camp: &Camp,
) -> Entity {
    let (is_fierce, tuning) = (turn.contest == Contest::Dungeon, turn.tuning);
    let (target, at) = (realm.fighters[entity].target, realm.bodies[entity].at);
    if target.is_none() && !is_fierce {
        return target;
    }
    let leash_m = if is_fierce { tuning.dungeon.leash_m } else { tuning.jungle.leash_m };
    let is_fair =
        |hero| realm.is_prey_of(None, hero) && realm.bodies[hero].at.within(camp.at, leash_m);
    if is_fair(target) {
        return target;
    }
    let notice_m = if target.is_none() { tuning.dungeon.notice_m } else { leash_m };
    let near = combat.within(Circle::new(at, notice_m), heroes()).filter(|&hero| {
        is_fair(hero) && turn.arena.terrain().is_clear(at, realm.bodies[hero].at, &realm.gates)
    });
    let Some(hero) = near.min_by_key(|&hero| realm.bodies[hero].at.distance_squared(at)) else {
        return Entity::NONE;
    };
    rouse(realm, entity, hero);
    hero
}

fn heroes() -> Groups {
    Class::Hero.of(Some(Team(0))) | Class::Hero.of(Some(Team(1)))
}

fn rest(realm: &mut Realm, turn: &Turn, combat: &mut Combat, entity: Entity, stride: Stride) {
    realm.monsters[entity].slam = Timer::OFF;
    let full = turn.codex.full_health(realm, entity);
    if turn.contest != Contest::Dungeon && realm.units[entity].health < full {
        let per_s = u32::from(share(full, turn.tuning.jungle.healing_percent_per_s));
        combat.heal(Entity::NONE, entity, (per_s * stride.ms).div_ceil(1000) as u16);
    }
}

fn slam(realm: &mut Realm, turn: &Turn, combat: &mut Combat, boss: Entity, slam: &Slam) {
    let timer = realm.monsters[boss].slam;
    if timer.is_running(turn.now) || !turn.codex.can_act(realm, boss) {
        return;
    }
    realm.monsters[boss].slam = turn.step.timer(slam.every_ms);
    // The first blow of a fight only starts the count.
    if timer == Timer::OFF {
        return;
    }
    let at = realm.bodies[boss].at;
    turn.emit(
        boss,
        Event::new(EventKind::Slam).with_amount((slam.radius_m * 100).round_to_int() as u16),
    );
    for (hero, _) in realm.careers.iter().filter(|&(hero, _)| realm.is_standing(hero)) {
        let there = realm.bodies[hero].at;
        if there.within(at, slam.radius_m) {
            combat.damage(boss, hero, slam.damage);
            combat.knock_back(
                boss,
                hero,
                (there - at).with_length(slam.knock_back_m),
                KNOCK_BACK_MS,
            );
        }
    }
}

/// Pays for a monster and takes it away. The last of a jungle camp starts the wait for the next.
pub(crate) fn slay(realm: &mut Realm, turn: &Turn, combat: &mut Combat, dead: &Fallen) {
    let monster = realm.monsters[dead.unit];
    if let Some(camp) = monster.camp(turn) {
        match realm.entities.team(dead.killer) {
            Some(team) if camp.is_boss => {
                celebrate(realm, turn, combat, camp.tuning.bounty, team);
                realm.triumph = Triumph { camp: monster.camp as u8, team, is_due: true };
            }
            _ => death::reward(realm, turn, combat, dead, camp.tuning.bounty),
        }
        let is_last = realm.monsters.iter().filter(|(_, it)| it.camp == monster.camp).count() == 1;
        if is_last && turn.contest != Contest::Dungeon {
            schedule(realm, turn, monster.camp as usize, camp.tuning.respawn_s);
        }
    }
    realm.despawn(dead.unit);
}

fn celebrate(realm: &mut Realm, turn: &Turn, combat: &mut Combat, bounty: Bounty, team: Team) {
    turn.announce(Event::new(EventKind::BossSlain).with_amount(team.0));
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(&realm.careers) {
        if realm.team(hero) == team {
            career::pay(realm, turn, combat, hero, bounty);
        }
    }
}

/// Gives out the blessing of a boss who fell on the last tick, whose blows had all landed by then.
pub(crate) fn bless(realm: &mut Realm, turn: &Turn, combat: &mut Combat) {
    let Triumph { camp, team, is_due } = core::mem::take(&mut realm.triumph);
    let camp = turn.arena.camps().get(usize::from(camp)).filter(|_| is_due);
    if let Some(blessing) = camp.and_then(|camp| camp.tuning.blessing.as_ref())
        && let Ok(status) = turn.codex.find_status(&blessing.status)
    {
        for (hero, _) in realm.careers.iter().filter(|&(hero, _)| realm.team(hero) == team) {
            combat.afflict(Entity::NONE, hero, status, blessing.ms);
        }
    }
}
