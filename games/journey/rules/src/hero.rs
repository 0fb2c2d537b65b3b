//! A hero's own course: all of [`act`] is predicted, and reads no other entity.

use midlane::{
    math::{Angle, Fx, Vec2, fx},
    nav::Filter,
    world::{Cursor, Entity, List, Pad, Seat, State, Timer, Trail, World},
};

use crate::{
    Body, Career, Cast, Cooldowns, Event, EventKind, Hero, Kind, Pose, Realm, Status, Unit,
    ability::{attack, dash, hook},
    displacement::Action,
    hit::{Hit, Hits},
    realm::enemy_of,
    stats,
    turn::Turn,
    vision::Sight,
};

/// In turns a second.
const TURN_RATE: Fx = fx!(3);
const FOUNTAIN_PULSES_PER_S: u16 = 4;

/// What the authority remembers of a hero's fights.
#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Duelist {
    /// A third of a second at the shortest tick.
    pub(crate) trail: Trail<Vec2, 48>,
    /// Whom the latest dash and the latest hook have hit, since each hits a unit only once.
    pub(crate) dashed: List<Entity, 12>,
    pub(crate) hooked: List<Entity, 12>,
    /// The last hero to hurt him, who has a claim to his death while the timer runs.
    pub(crate) attacker: Entity,
    pub(crate) claim: Timer,
    /// While it runs, brush does not hide him.
    pub(crate) revealed: Timer,
    /// Whether he began a swing on this tick.
    pub(crate) has_swung: bool,
    pad: Pad<3>,
}

impl Duelist {
    fn new(at: Vec2) -> Self {
        Self { trail: Trail::new(at), ..Self::zeroed() }
    }
}

pub(crate) fn spawn(realm: &mut Realm, turn: &Turn, seat: Seat) {
    let components = (
        Body::default(),
        Unit { health: 0, kind: Kind::Hero, shielded: false },
        Hero::default(),
        Career { level: 1, ..Career::default() },
        Cooldowns::default(),
        Status::default(),
        Action::default(),
        Sight::HIDDEN,
    );
    let hero = realm.spawn(seat, components).expect("each seat has a slot");
    realm.insert(hero, Duelist::zeroed()).expect("he is his seat's avatar");
    appear(realm, turn, hero);
}

/// Puts `hero` whole at his place in the ring around his fountain.
fn appear(realm: &mut Realm, turn: &Turn, hero: Entity) {
    let team = realm.team(hero);
    let fountain = turn.arena.fountain(team);
    let outwards = (turn.arena.fountain(enemy_of(team)) - fountain).angle();
    let fifths = Angle::from_degrees(Fx::from_int(hero.slot() as i32 / 2 * 72));
    let wanted = fountain + (outwards + fifths).direction() * fx!(1.5);
    let at = turn.arena.mesh().place(wanted, &Filter::new()).position;

    realm.bodies[hero].at = at;
    realm.heroes[hero] = Hero { facing: outwards, ..Hero::default() };
    realm.statuses[hero] = Status::default();
    if turn.step.is_authority() {
        realm.units[hero].health = stats::full_health(realm, turn.tuning, hero);
        realm.sights[hero] = Sight::HIDDEN;
        realm.duelists[hero] = Duelist::new(at);
    }
}

/// Moves every simulated hero, and starts what his player asks for.
pub(crate) fn act(realm: &mut Realm, turn: &Turn) {
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(&realm.heroes) {
        if turn.step.simulates(hero) {
            recover(realm, turn, hero);
            obey(realm, turn, hero);
            advance(realm, turn, hero);
        }
    }
}

/// Ends a death or a pose whose time is up.
fn recover(realm: &mut Realm, turn: &Turn, hero: Entity) {
    let status = realm.statuses[hero];
    if realm.heroes[hero].pose == Pose::Dead {
        if !status.respawn.is_running(turn.now) {
            appear(realm, turn, hero);
            turn.emit(hero, Event::new(EventKind::Respawn));
        }
    } else if !realm.actions[hero].lasts.is_running(turn.now) {
        let is_stunned = status.stun.is_running(turn.now);
        realm.heroes[hero].pose = if is_stunned { Pose::Stunned } else { Pose::Free };
    }
}

/// A skill cuts a swing or a throw short; the attack waits for them.
fn obey(realm: &mut Realm, turn: &Turn, hero: Entity) {
    let (input, cooldowns) = (turn.step.input(hero), realm.cooldowns[hero]);
    let pose = realm.heroes[hero].pose;
    let is_ready = |cooldown: Timer| !cooldown.is_running(turn.now);
    if !matches!(pose, Pose::Free | Pose::Swinging | Pose::Throwing) {
        return;
    }
    match input.cast {
        Cast::Dash if is_ready(cooldowns.dash) => dash::start(realm, turn, hero, input.cast_aim),
        Cast::Hook if is_ready(cooldowns.hook) => hook::start(realm, turn, hero, input.cast_aim),
        _ if input.attack && pose == Pose::Free && is_ready(cooldowns.attack) => {
            attack::start(realm, turn, hero, input.attack_aim);
        }
        _ => {}
    }
}

fn advance(realm: &mut Realm, turn: &Turn, hero: Entity) {
    let (mesh, filter, dt) = (turn.arena.mesh(), Filter::new(), turn.step.dt());
    let (Body { at }, Hero { facing, pose, .. }) =
        (&mut realm.bodies[hero], &mut realm.heroes[hero]);
    let stick = turn.step.input(hero).stick.vector();
    let stride = turn.tuning.hero.speed * dt;
    let delta = match pose {
        Pose::Free => stick * stride,
        Pose::Swinging | Pose::Throwing => {
            stick * (stride * i32::from(turn.tuning.attack.speed_percent) / 100)
        }
        Pose::Dashing | Pose::KnockedBack | Pose::Pulled => realm.actions[hero].drift,
        Pose::Stunned | Pose::Dead => Vec2::ZERO,
    };
    if delta == Vec2::ZERO {
        return;
    }
    if *pose == Pose::Free {
        *facing = facing.turn_towards(stick.angle(), Angle::from_degrees(TURN_RATE * dt * 360));
    }
    *at = match pose {
        Pose::KnockedBack | Pose::Pulled => mesh.knock_back((*at).into(), delta, &filter).position,
        _ => mesh.step((*at).into(), delta, &filter).position,
    };
}

/// Heals heroes, most of all at their own fountain, and scalds those at the enemy's. It comes in
/// pulses, so that health costs no traffic in between.
pub(crate) fn tend(realm: &mut Realm, turn: &Turn, hits: &mut Hits) {
    let (tuning, pulses) = (turn.tuning, FOUNTAIN_PULSES_PER_S);
    if !turn.every(1000 / u32::from(pulses)) {
        return;
    }
    let mut heroes = Cursor::new();
    while let Some(hero) = heroes.next(&realm.heroes) {
        if !realm.is_standing(hero) {
            continue;
        }
        let (team, at) = (realm.team(hero), realm.bodies[hero].at);
        let is_at = |team| at.within(turn.arena.fountain(team), tuning.fountain.radius_m);
        if is_at(team) {
            let full = stats::full_health(realm, tuning, hero);
            let per_s = stats::share(full, tuning.fountain.healing_percent_per_s.into());
            stats::heal(realm, tuning, hero, per_s.div_ceil(pulses));
        } else if is_at(enemy_of(team)) {
            hits.push(Hit::new(Entity::NONE, hero, tuning.fountain.damage_per_s.div_ceil(pulses)));
        } else if turn.every(1000) {
            stats::heal(realm, tuning, hero, tuning.hero.regeneration_per_s);
        }
    }
}

/// Ends the tick by noting where each hero is, for hits that are judged as an attacker saw them.
pub(crate) fn leave_trails(realm: &mut Realm) {
    for (hero, duelist) in realm.duelists.iter_mut() {
        duelist.trail.push(realm.bodies[hero].at);
    }
}
