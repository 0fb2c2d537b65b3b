//! What a player does in one tick.

use midlane::{
    combat::Intent,
    world::{Pad, State},
};

use crate::Item;

/// What a player does in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Input {
    /// Walking, attacking and casting.
    pub intent: Intent,
    /// What to buy, if he [may shop](crate::Journey::may_shop) and can pay.
    #[state(press)]
    pub buy: Item,
    /// What to sell, which is done before buying.
    #[state(press)]
    pub sell: Item,
    /// Starts a recall to the fountain. The stick, an attack, a cast or a wound breaks it.
    #[state(press)]
    pub recall: bool,
    pad: Pad<1>,
}

impl From<Intent> for Input {
    fn from(intent: Intent) -> Self {
        Self { intent, ..Self::default() }
    }
}
