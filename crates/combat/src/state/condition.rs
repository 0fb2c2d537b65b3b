//! Statuses and forced moves. Each is fixed when it starts, so a client can finish it without news.

use midlane_math::Vec2;
use midlane_world::{Entity, List, Pad, State, Tick, Timer};

use crate::{Codex, Force, Mark, Marks, Pose, StatusId, codex::Stacking};

const MOST_STATUSES: usize = 8;
/// The most creatures that have a condition at once.
const MOST_AILING: usize = 32;

/// One status on one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Status {
    /// Runs while it lasts.
    pub ends: Timer,
    /// Who gets the credit for its damage.
    #[state(server)]
    pub(crate) source: Entity,
    /// The damage that it can still take for its bearer.
    #[state(unpredicted)]
    pub shield: u16,
    /// Which it is.
    pub id: StatusId,
    /// From one.
    pub stacks: u8,
}

/// A move that the stick does not steer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub(crate) struct Course {
    /// How far it goes on each tick.
    pub(crate) drift: Vec2,
    pub(crate) lasts: Timer,
    pose: Pose,
    pad: Pad<3>,
}

impl Course {
    /// Covers `by` in the `ticks` from `first` on.
    pub(crate) fn new(pose: Pose, by: Vec2, first: Tick, ticks: u32) -> Self {
        let (drift, lasts) = (by / ticks as i32, Timer::until(first + ticks));
        Self { drift, lasts, pose, pad: Pad::default() }
    }

    /// What drives it at `now`, unless that is the unit's own dash.
    pub(crate) fn force(&self, now: Tick) -> Option<Force> {
        let forces =
            self.lasts.is_running(now).then_some([Force::KnockBack, Force::KnockUp, Force::Pull]);
        forces?.into_iter().find(|force| force.pose() == self.pose)
    }
}

/// What is being done to a unit over time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Condition {
    pub(crate) course: Course,
    pub(crate) statuses: List<Status, MOST_STATUSES>,
}

impl Condition {
    /// Its statuses, oldest first.
    pub fn statuses(&self) -> &[Status] {
        &self.statuses
    }

    pub(crate) fn marks(&self, codex: &Codex, now: Tick) -> Marks {
        let mut marks = self.statuses.iter().fold(Marks::NONE, |all, it| all | codex[it.id].marks);
        marks.set(Mark::Displaced, self.course.force(now).is_some());
        marks
    }

    pub(crate) fn is_immune(&self, codex: &Codex, to: Marks) -> bool {
        self.statuses.iter().any(|status| codex[status.id].blocks.meet(to))
    }

    pub(crate) fn expire(&mut self, now: Tick) {
        if !self.statuses.is_empty() {
            self.statuses.retain(|status| status.ends.is_running(now));
        }
    }

    /// Adds `new`, which starts at `first`, by its rule of stacking. Gives its stacks, or none if
    /// it did not take. A full list loses the status that would have ended soonest.
    pub(crate) fn admit(&mut self, codex: &Codex, new: Status, first: Tick) -> Option<u8> {
        let def = &codex[new.id];
        if self.is_immune(codex, def.marks) {
            return None;
        }
        let left = |status: &Status| status.ends.ticks_left(first);
        if let Some(old) = self.statuses.iter_mut().find(|old| old.id == new.id) {
            let (ticks, shield) = match def.stacking {
                Stacking::Refresh => (left(old).max(left(&new)), old.shield.max(new.shield)),
                Stacking::Extend => (left(old) + left(&new), old.shield.saturating_add(new.shield)),
            };
            let stacks = old.stacks.saturating_add(1).min(def.max_stacks);
            *old = Status { ends: Timer::until(first + ticks), shield, stacks, ..new };
            return Some(stacks);
        }
        if self.statuses.len() == MOST_STATUSES {
            let soonest = (0..MOST_STATUSES).min_by_key(|&index| left(&self.statuses[index]))?;
            self.statuses.remove(soonest);
        }
        self.statuses.push(new).ok().map(|()| new.stacks)
    }

    /// Has shields take what they can of `damage`, oldest first, and gives the rest.
    pub(crate) fn absorb(&mut self, mut damage: u16) -> u16 {
        self.statuses.retain(|status| {
            let taken = status.shield.min(damage);
            (status.shield, damage) = (status.shield - taken, damage - taken);
            taken == 0 || status.shield > 0
        });
        damage
    }
}

/// The conditions of creatures. Few have one at any time, so they share this list, where a column
/// would be most of the world's bytes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, State)]
#[repr(transparent)]
pub struct Ailing(pub(crate) List<Bearer, MOST_AILING>);

#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub(crate) struct Bearer {
    pub(crate) unit: Entity,
    pub(crate) condition: Condition,
}

impl Ailing {
    #[inline]
    pub(crate) fn get(&self, unit: Entity) -> Option<&Condition> {
        self.0.iter().find(|bearer| bearer.unit == unit).map(|bearer| &bearer.condition)
    }

    pub(crate) fn get_mut(&mut self, unit: Entity) -> Option<&mut Condition> {
        self.0.iter_mut().find(|bearer| bearer.unit == unit).map(|bearer| &mut bearer.condition)
    }

    /// The condition of `unit`, which is given one if there is room.
    pub(crate) fn enter(&mut self, unit: Entity) -> Option<&mut Condition> {
        if self.get(unit).is_none() {
            self.0.push(Bearer { unit, condition: Condition::default() }).ok()?;
        }
        self.get_mut(unit)
    }
}
