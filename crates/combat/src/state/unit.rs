//! What every unit has. A minion has no more than this, and sends no more.

use core::ops::BitOr;

use midlane_math::Vec2;
use midlane_world::{Pad, State, Team};

use crate::Kind;

/// Where something is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Body {
    /// On the ground, in metres.
    #[state(blend, precision = 0.0625)]
    pub at: Vec2,
}

/// Something that can be hurt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, State)]
#[repr(C)]
pub struct Unit {
    /// What it can still take.
    #[state(precision = 4)]
    pub health: u16,
    /// What its statuses do to it, for all to see.
    pub marks: Marks,
    /// What it is.
    pub kind: Kind,
    pad: Pad<1>,
}

impl Unit {
    pub(crate) fn new(kind: Kind, health: u16, marks: Marks) -> Self {
        Self { health, marks, kind, pad: Pad::default() }
    }
}

/// Something that is true of a unit for a while. The common ones come first, and travel cheapest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mark {
    /// It walks more slowly.
    Slowed,
    /// It can neither walk nor act.
    Stunned,
    /// A shield takes damage for it.
    Shielded,
    /// It takes damage over time.
    Burning,
    /// It is being knocked or pulled.
    Displaced,
    /// It cannot walk, dash or blink.
    Rooted,
    /// It cannot use abilities.
    Silenced,
    /// As stunned, in ice.
    Frozen,
    /// Enemies see it only from very near, or with true sight.
    Stealthed,
    /// Some statuses do not take on it.
    Immune,
    /// Nothing touches it. This one is the game's to set; the kit keeps the rest.
    Guarded,
}

/// A set of [`Mark`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(transparent)]
pub struct Marks(u16);

impl Marks {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// Whether `mark` is in the set.
    #[inline]
    pub fn has(self, mark: Mark) -> bool {
        self.meet(mark.into())
    }

    /// Adds or removes `mark`.
    pub fn set(&mut self, mark: Mark, is_set: bool) {
        self.0 = self.0 & !Self::from(mark).0 | u16::from(is_set) << mark as u16;
    }

    /// Whether there is no mark.
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub(crate) fn meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(crate) fn stop_acting(self) -> bool {
        self.has(Mark::Stunned) || self.has(Mark::Frozen)
    }

    #[inline]
    pub(crate) fn stop_walking(self) -> bool {
        self.stop_acting() || self.has(Mark::Rooted) || self.has(Mark::Displaced)
    }
}

impl From<Mark> for Marks {
    #[inline]
    fn from(mark: Mark) -> Self {
        Self(1 << mark as u16)
    }
}

impl BitOr for Marks {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The teams that see an entity, a bit for each. What everyone always sees has none.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, State)]
#[repr(transparent)]
pub struct Sight(pub(crate) u8);

impl Sight {
    #[inline]
    pub(crate) fn includes(self, team: Team) -> bool {
        self.0.checked_shr(team.0.into()).is_some_and(|bits| bits & 1 != 0)
    }
}
