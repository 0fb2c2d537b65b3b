//! What scripts and rules ask to have done.

use midlane_math::{Angle, Vec2};
use midlane_world::{Entity, State};

use crate::{Kind, Pose, Slot, StatusId};

/// What moves a unit against its will, from the weaker to the stronger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, State)]
#[repr(u8)]
#[non_exhaustive]
pub enum Force {
    /// Away from something.
    KnockBack,
    /// Into the air, on the spot.
    KnockUp,
    /// Towards something.
    Pull,
}

impl Force {
    pub(crate) fn pose(self) -> Pose {
        match self {
            Self::KnockBack => Pose::KnockedBack,
            Self::KnockUp => Pose::KnockedUp,
            Self::Pull => Pose::Pulled,
        }
    }
}

/// What is done to a unit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Effect {
    Cleanse,
    Heal { amount: u16, is_shown: bool },
    Damage(u16),
    Status { id: StatusId, ms: u32, shield: u16 },
    Shove { force: Force, by: Vec2, ms: u32 },
}

/// What a handler has its hero do.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Deed {
    Affect(Entity, Effect),
    Create {
        kind: Kind,
        at: Vec2,
        turned: Angle,
        carrier: Entity,
    },
    Dash {
        to: Vec2,
        ms: u32,
    },
    Blink(Vec2),
    Remember(usize, i32),
    Refresh(Slot),
    /// Ends the thing whose handler this is.
    Finish,
}
