//! What a player asks of his hero.

use midlane_math::{Angle, Vec2};
use midlane_world::{Entity, Pad, State, Stick};

/// What a player asks of his hero in one tick. Every value of it is legal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Intent {
    /// Whom the attack, or an ability that is aimed at a unit, is meant for. With none, or one out
    /// of reach, the attack takes the nearest in its arc.
    pub target: Entity,
    /// Where to walk.
    pub stick: Stick,
    /// Held to attack whenever the attack is ready.
    pub attack: bool,
    /// Which way to attack.
    pub attack_aim: Aim,
    /// The ability whose button was let go on this tick.
    #[state(press)]
    pub cast: Slot,
    /// Which way to cast it.
    #[state(press)]
    pub cast_aim: Aim,
    /// How far to cast one that is aimed at a point: 255 is its whole range.
    #[state(press)]
    pub cast_reach: u8,
    #[doc(hidden)]
    pub pad: Pad<1>,
}

/// One of a hero's buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, State)]
#[repr(u8)]
#[non_exhaustive]
pub enum Slot {
    /// No button.
    #[default]
    None,
    /// The basic attack.
    Attack,
    /// The first ability of the hero's file.
    First,
    /// The second.
    Second,
    /// The third.
    Third,
    /// The fourth.
    Fourth,
}

impl Slot {
    /// The slots of abilities, in order.
    pub const ABILITIES: [Self; 4] = [Self::First, Self::Second, Self::Third, Self::Fourth];

    /// Its place among [`ABILITIES`](Self::ABILITIES).
    pub fn index(self) -> Option<usize> {
        (self as usize).checked_sub(Self::First as usize)
    }
}

/// One of 256 directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(transparent)]
pub struct Aim(u8);

impl Aim {
    /// The direction.
    pub fn angle(self) -> Angle {
        Angle::from_raw(u16::from(self.0) << 8)
    }
}

impl From<Angle> for Aim {
    fn from(angle: Angle) -> Self {
        Self((angle.raw().wrapping_add(1 << 7) >> 8) as u8)
    }
}

impl From<Vec2> for Aim {
    fn from(direction: Vec2) -> Self {
        direction.angle().into()
    }
}
