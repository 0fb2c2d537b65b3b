//! How the kit speaks with a game's own inputs and events.

use midlane_world::{Entity, Game, Variants};

use crate::{CombatWorld, Force, Intent, Slot};

/// A game that uses the kit.
pub trait Rules: Game<World: CombatWorld> {
    /// What `input` asks of the player's hero.
    fn intent(input: &Self::Input) -> Intent;

    /// The game's own event for one of the kit's, which is emitted with the same source. What is
    /// not worth its bytes is left out by answering none.
    fn event(_event: Event) -> Option<Self::Event> {
        None
    }
}

/// Something to show once. A client predicts the first three for its own hero. A game with no
/// events of its own can use `Tagged<Event>` as its event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Variants)]
#[non_exhaustive]
pub enum Event {
    /// The source, a hero, attacked, or his ability went off after its wind-up.
    Cast {
        /// Which.
        slot: Slot,
    },
    /// The source, a hero, was stopped in a wind-up or a channel.
    Interrupted {
        /// Of which ability.
        slot: Slot,
    },
    /// The source, a hero, vanished and appeared elsewhere.
    Blinked,
    /// The source, a hero or a structure, was hurt by a hero or by what he created.
    Hit {
        /// That hero.
        by: Entity,
        /// The damage after armor, with what shields took of it.
        amount: u16,
    },
    /// The source, a hero, was healed by an ability.
    Healed {
        /// The healer.
        by: Entity,
        /// The health gained.
        amount: u16,
    },
    /// The source, a hero, is being moved against his will.
    Displaced {
        /// By whom.
        by: Entity,
        /// How.
        force: Force,
    },
    /// The source, a thing that picks its own targets, struck one.
    Shot {
        /// The target.
        at: Entity,
    },
}
