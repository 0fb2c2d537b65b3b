//! Moves that the stick does not steer. Each is fixed when it starts, so a client can finish it.

use midlane::{
    math::Vec2,
    world::{Entity, State, Tick, Timer},
};

use crate::{Event, EventKind, Pose, Realm, turn::Turn};

/// The course of a hero's [`Pose`].
#[derive(Clone, Copy, Debug, Default, State)]
#[repr(C)]
pub(crate) struct Action {
    /// How far it carries him on each tick.
    pub(crate) drift: Vec2,
    pub(crate) lasts: Timer,
}

/// What moves a hero against his will, from the weaker to the stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Force {
    KnockBack,
    Pull,
}

/// A forced move, and the stun that follows it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shove {
    pub(crate) force: Force,
    pub(crate) by: Vec2,
    pub(crate) duration_ms: u32,
    pub(crate) stun_ms: u32,
}

impl Shove {
    /// Starts on the next tick, in place of whatever `victim` is doing, unless a stronger force is
    /// still moving him.
    pub(crate) fn apply(self, realm: &mut Realm, turn: &Turn, victim: Entity, source: Entity) {
        let next = turn.now + 1;
        if force_on(realm, victim, next) > Some(self.force) {
            return;
        }
        let (pose, kind) = match self.force {
            Force::KnockBack => (Pose::KnockedBack, EventKind::KnockedBack),
            Force::Pull => (Pose::Pulled, EventKind::Pulled),
        };
        let ticks = turn.ticks(self.duration_ms);
        realm.heroes[victim].pose = pose;
        realm.actions[victim] =
            Action { drift: self.by / ticks as i32, lasts: Timer::until(next + ticks) };
        realm.statuses[victim].stun_for(ticks + turn.step.ticks(self.stun_ms), turn.now);
        turn.emit(victim, Event::new(kind).with_other(source));
    }
}

pub(crate) fn is_forced(realm: &Realm, entity: Entity, now: Tick) -> bool {
    force_on(realm, entity, now).is_some()
}

fn force_on(realm: &Realm, entity: Entity, now: Tick) -> Option<Force> {
    let force = match realm.heroes.get(entity)?.pose {
        Pose::KnockedBack => Force::KnockBack,
        Pose::Pulled => Force::Pull,
        _ => return None,
    };
    realm.actions.get(entity)?.lasts.is_running(now).then_some(force)
}
