//! What is seen or heard once.

use midlane::world::{Entity, Pad, State};

/// Something to show once. What its *source* is depends on its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Event {
    /// The other party, if there is one and it can be seen.
    pub other: Entity,
    /// The damage of a hit, or the level reached.
    pub amount: u16,
    /// What happened.
    pub kind: EventKind,
    pad: Pad<1>,
}

/// What an [`Event`] tells. A client predicts the first four for its own hero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(u8)]
pub enum EventKind {
    /// The source, a hero, swung his staff.
    #[default]
    Swing,
    /// The source, a hero, began a dash.
    Dash,
    /// The source, a hero, threw his hook.
    Hook,
    /// The source, a hero, is back at his fountain.
    Respawn,
    /// The source, a hero or a structure, lost `amount` to `other`, a hero.
    Hit,
    /// The source, a hero, was knocked back by `other`.
    KnockedBack,
    /// The source, a hero, was pulled by `other`.
    Pulled,
    /// The source, a structure, shot at `other`.
    Shot,
    /// The source, a hero, reached level `amount`.
    LevelUp,
    /// The source, a hero, was slain; by `other`, if a hero gets the credit.
    Slain,
    /// The structure of [site](crate::Arena::sites) number `amount` fell. It has no source.
    Razed,
}

impl Event {
    pub(crate) fn new(kind: EventKind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub(crate) fn with_other(self, other: Entity) -> Self {
        Self { other, ..self }
    }

    pub(crate) fn with_amount(self, amount: u16) -> Self {
        Self { amount, ..self }
    }
}
