//! What heroes create.

use midlane_nav::Obstacle;
use midlane_world::{Entity, List, Pad, State, Timer};

use crate::{Aim, Kind};

/// A projectile, an area, a wall, a summon or a ward. It belongs to its hero's seat, and its course
/// depends on nothing but the map, so his player predicts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Thing {
    /// Runs while it lasts.
    #[state(owner)]
    pub ends: Timer,
    /// What it rides on, or none.
    pub carrier: Entity,
    /// What it is.
    pub kind: Kind,
    /// Which way it points and moves.
    pub heading: Aim,
    pub(crate) pad: Pad<2>,
}

/// A thing that blocks the way. Everyone is sent it, exactly, or no one could predict a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
#[non_exhaustive]
pub struct Wall {
    /// The ground that it takes.
    pub obstacle: Obstacle,
    /// Runs while it stands.
    pub ends: Timer,
}

/// Whom a thing, or a hero's latest dash, has hit.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, State)]
#[repr(transparent)]
pub struct Struck(List<Entity, 12>);

impl Struck {
    /// Notes `unit`, unless it is there already or there is no more room.
    pub(crate) fn admit(&mut self, unit: Entity) -> bool {
        !self.0.contains(&unit) && self.0.push(unit).is_ok()
    }
}
