//! The Monkey King's abilities. Each has a `start`, which is predicted and happens whether or not
//! it will hit, and a `land`, in which the authority queues what it hits.

pub(crate) mod attack;
pub(crate) mod dash;
pub(crate) mod hook;

use midlane::{
    math::{Circle, Fx, Vec2},
    world::{Entity, List, Timer},
};

use crate::{
    Aim, Event, EventKind, Pose, Realm,
    displacement::Action,
    index::{Group, Index},
    realm::enemy_of,
    turn::Turn,
};

/// How every ability opens: the hero turns to his aim, takes a pose, and gives himself away.
struct Opening {
    pose: Pose,
    event: EventKind,
    duration_ms: u32,
    /// How far the pose carries him.
    lunge_m: Fx,
}

impl Opening {
    fn begin(self, realm: &mut Realm, turn: &Turn, hero: Entity, aim: Aim) {
        let ticks = turn.ticks(self.duration_ms);
        let drift = aim.angle().direction() * self.lunge_m / ticks as i32;
        realm.heroes[hero].facing = aim.angle();
        realm.heroes[hero].pose = self.pose;
        realm.actions[hero] = Action { drift, lasts: Timer::until(turn.now + ticks) };
        turn.emit(hero, Event::new(self.event));
        if turn.step.is_authority() {
            realm.duelists[hero].revealed = turn.step.timer(turn.tuning.hero.reveal_ms);
        }
    }
}

/// The body of `unit` in the picture that `attacker` acted on. Only heroes are rewound: minions
/// stand still when they fight.
fn as_seen(realm: &Realm, turn: &Turn, attacker: Entity, unit: Entity) -> Circle {
    let rewound =
        realm.duelists.get(unit).map(|past| past.trail.ago(turn.step.view_delay(attacker)));
    let at = rewound.unwrap_or(realm.bodies[unit].at);
    Circle::new(at, turn.tuning.radius_m(realm.units[unit].kind))
}

/// The enemies of `attacker` that `area` touches, with their bodies as he saw them.
fn enemies_in<'a>(
    realm: &'a Realm,
    turn: &'a Turn,
    index: &'a mut Index,
    attacker: Entity,
    area: Circle,
) -> impl Iterator<Item = (Entity, Circle)> + Clone + 'a {
    let enemy = enemy_of(realm.team(attacker));
    // The index knows only where heroes are now.
    let heroes = (0..realm.seats()).filter_map(|slot| realm.entities.at(slot.into()));
    let heroes = heroes.filter(move |&hero| realm.team(hero) == enemy && realm.is_standing(hero));
    let others = index.within(area, Group::Minions.of(enemy) | Group::Structures.of(enemy));
    heroes
        .chain(others)
        .map(move |unit| (unit, as_seen(realm, turn, attacker, unit)))
        .filter(move |&(unit, body)| area.overlaps(body) && !realm.units[unit].shielded)
}

/// A circle around all that a body of `radius_m` touches on its way between two points.
fn around(from: Vec2, to: Vec2, radius_m: Fx) -> Circle {
    Circle::new(to, from.distance(to) + radius_m)
}

/// Notes a minion or a hero among those hit, unless it is there already or there is no more room.
fn is_fresh(realm: &Realm, victims: &mut List<Entity, 12>, unit: Entity) -> bool {
    !realm.units[unit].kind.is_structure() && !victims.contains(&unit) && victims.push(unit).is_ok()
}
