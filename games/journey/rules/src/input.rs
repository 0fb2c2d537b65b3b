//! What a player does in one tick.

use midlane::{
    math::{Angle, Vec2},
    world::{Entity, State, Stick},
};

/// What a player does in one tick, in ten bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Input {
    /// Whom the attack is meant for. With none, or one out of reach, it takes the nearest in its arc.
    pub target: Entity,
    /// Where to walk.
    pub stick: Stick,
    /// Held to attack whenever the staff is ready.
    pub attack: bool,
    /// Which way to attack.
    pub attack_aim: Aim,
    /// The skill whose button was let go on this tick.
    #[state(press)]
    pub cast: Cast,
    /// Which way to cast it.
    #[state(press)]
    pub cast_aim: Aim,
}

/// A skill to use, or none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(u8)]
pub enum Cast {
    /// No skill.
    #[default]
    None,
    /// Cloud Somersault: a dash that knocks back and stuns the heroes in its way.
    Dash,
    /// Reaching Staff: a hook that flies through minions and pulls in the first hero that it meets.
    Hook,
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
