//! What the checks know of a game, beyond its types.

use core::{cell::Cell, time::Duration};
use std::rc::Rc;

use midlane_math::Rng;
use midlane_sync::Notice;
use midlane_world::{Game, Seat, Tick};

use crate::{Promise, failure::Verdict};

/// Says what is wrong with a world, if anything is. It is given whole worlds, and also the part
/// that a client predicts or has been sent, with that part's rounded values.
pub type Invariant<G> = fn(&G, &<G as Game>::World) -> Result<(), String>;

pub(crate) type Hands<G> = Box<dyn FnMut(&<G as Game>::World, Tick) -> <G as Game>::Input>;
/// A recent time, which every input carries.
pub(crate) type Stamp = Rc<Cell<Duration>>;

pub(crate) trait Examiner<G: Game> {
    /// Checks any world.
    fn check_world(&self, game: &G, world: &G::World) -> Verdict;

    /// Checks a world that has been decoded for `seat`.
    fn check_view(&self, _view: &G::World, _seat: Seat) -> Verdict {
        Ok(())
    }

    /// Checks an event that has been decoded for `seat`.
    fn check_notice(&self, _notice: &Notice<G::Event>, _view: &G::World, _seat: Seat) -> Verdict {
        Ok(())
    }

    /// What plays on a device, if not the game's bot.
    fn hands(&self, _device: usize, _stamp: Stamp, _rng: Rng) -> Option<Hands<G>> {
        None
    }

    /// The stamp of the last input of `seat` that has taken effect, if the game keeps it.
    fn echo(&self, _world: &G::World, _seat: Seat) -> Option<Duration> {
        None
    }

    /// A name that no other event of the match has, if this one has any.
    fn name(&self, _event: &G::Event) -> Option<u32> {
        None
    }
}

/// Knows only what the game's author has said.
pub(crate) struct Outsider<G: Game>(pub(crate) Invariant<G>);

impl<G: Game> Examiner<G> for Outsider<G> {
    fn check_world(&self, game: &G, world: &G::World) -> Verdict {
        self.0(game, world).map_err(|how| Promise::Invariant.broken(how))
    }
}
