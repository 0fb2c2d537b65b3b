//! A world with one of each kind of state.

use midlane_math::{Angle, Vec2};
use midlane_world::*;

#[derive(World)]
pub(crate) struct Yard {
    pub(crate) entities: Entities,
    pub(crate) bodies: Column<Body>,
    pub(crate) healths: Column<Health>,
    pub(crate) sleepers: Column<Asleep>,
    pub(crate) riders: Column<Rider>,
    #[state(avatars)]
    pub(crate) heroes: Column<Hero>,
    pub(crate) round: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, State)]
#[repr(C)]
pub(crate) struct Body {
    pub(crate) at: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, State)]
#[repr(C)]
pub(crate) struct Health(pub(crate) i16);

#[derive(Clone, Copy, State)]
pub(crate) struct Asleep;

#[derive(Clone, Copy, State)]
#[repr(C)]
pub(crate) struct Rider {
    #[state(parent)]
    pub(crate) mount: Entity,
}

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
pub(crate) struct Hero {
    pub(crate) buffs: List<Buff, 3>,
    pub(crate) target: Entity,
    pub(crate) facing: Angle,
    pub(crate) mood: Mood,
    pub(crate) is_armed: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, State)]
#[repr(C)]
pub(crate) struct Buff {
    pub(crate) ends: Timer,
    pub(crate) stacks: u8,
    pub(crate) pad: Pad<3>,
}

#[derive(Clone, Copy, Default, State)]
#[repr(u8)]
pub(crate) enum Mood {
    #[default]
    Calm,
    Angry,
}

pub(crate) const SLOTS: Slots = Slots::new(4).with_teams(2).per_seat(2).per_team(70).neutral(130);

pub(crate) fn yard() -> Yard {
    Yard::new(SLOTS)
}

pub(crate) fn body(x: i32) -> Body {
    Body { at: Vec2::from_ints(x, 0) }
}
