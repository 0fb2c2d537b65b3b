//! What is seen or heard once.

use midlane::{
    combat::{self, Force, Slot},
    world::{Entity, Seat, State},
};

use crate::Item;

/// Something to show once. What its *source* is depends on its kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Event {
    /// The other party, if there is one and it can be seen.
    pub other: Entity,
    /// A number, as its kind says.
    pub amount: u16,
    /// What happened.
    pub kind: EventKind,
    /// The ability of a cast or an interruption.
    pub slot: Slot,
}

/// What an [`Event`] tells. A client predicts the first five for its own hero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(u8)]
pub enum EventKind {
    /// The source, a hero, used the attack or the ability in `slot`.
    #[default]
    Cast,
    /// The source, a hero, was cut short in `slot`.
    Interrupted,
    /// The source, a hero, blinked.
    Blinked,
    /// The source, a hero, lives again at his fountain.
    Respawn,
    /// The source, a hero, finished a recall to his fountain.
    Recalled,
    /// The source, a hero or a structure, lost `amount` to `other`, a hero.
    Hit,
    /// The source, a hero, was healed for `amount` by `other`.
    Healed,
    /// The source, a hero, was knocked back by `other`.
    KnockedBack,
    /// The source, a hero, was knocked up by `other`.
    KnockedUp,
    /// The source, a hero, was pulled by `other`.
    Pulled,
    /// The source, a structure, a summon or a boss, struck at `other`.
    Shot,
    /// The source, a boss, slammed all within `amount` centimetres.
    Slam,
    /// The source, a hero, reached level `amount`.
    LevelUp,
    /// The source, a hero, bought an [item](Event::item).
    Bought,
    /// The source, a hero, was slain; by `other`, if a hero gets the credit.
    Slain,
    /// A [killer](Event::killer) slew a [victim](Event::victim). It has no source.
    Kill,
    /// The structure of [site](crate::Arena::sites) number `amount` fell. It has no source.
    Razed,
    /// Team number `amount` slew a boss. It has no source.
    BossSlain,
    /// The map's gate number `amount` opened. It has no source.
    GateOpened,
}

impl Event {
    /// What was [bought](EventKind::Bought).
    pub fn item(&self) -> Item {
        Item(self.amount as u8)
    }

    /// Who fell in a [kill](EventKind::Kill).
    pub fn victim(&self) -> Seat {
        Seat(self.amount.to_le_bytes()[0])
    }

    /// Whose hero gets the credit for a [kill](EventKind::Kill).
    pub fn killer(&self) -> Option<Seat> {
        self.amount.to_le_bytes()[1].checked_sub(1).map(Seat)
    }

    pub(crate) fn new(kind: EventKind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub(crate) fn kill(victim: Seat, killer: Option<Seat>) -> Self {
        let amount = u16::from_le_bytes([victim.0, killer.map_or(0, |seat| seat.0 + 1)]);
        Self::new(EventKind::Kill).with_amount(amount)
    }

    pub(crate) fn with_other(self, other: Entity) -> Self {
        Self { other, ..self }
    }

    pub(crate) fn with_amount(self, amount: impl Into<u16>) -> Self {
        Self { amount: amount.into(), ..self }
    }

    pub(crate) fn of_combat(event: combat::Event) -> Option<Self> {
        use combat::Event as Told;
        Some(match event {
            Told::Cast { slot } => Self { slot, ..Self::new(EventKind::Cast) },
            Told::Interrupted { slot } => Self { slot, ..Self::new(EventKind::Interrupted) },
            Told::Blinked => Self::new(EventKind::Blinked),
            Told::Hit { by, amount } => {
                Self::new(EventKind::Hit).with_other(by).with_amount(amount)
            }
            Told::Healed { by, amount } => {
                Self::new(EventKind::Healed).with_other(by).with_amount(amount)
            }
            Told::Displaced { by, force } => Self::new(match force {
                Force::KnockUp => EventKind::KnockedUp,
                Force::Pull => EventKind::Pulled,
                _ => EventKind::KnockedBack,
            })
            .with_other(by),
            Told::Shot { at } => Self::new(EventKind::Shot).with_other(at),
            _ => return None,
        })
    }
}
