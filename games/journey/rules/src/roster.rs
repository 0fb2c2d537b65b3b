//! Which hero each seat plays.

use midlane::{
    combat::Kind,
    math::Rng,
    world::{Seat, Setup, hash_bytes},
};

use crate::{Contest, Journey, turn::Roll};

impl Journey {
    /// The [pick](Setup::pick) that stands for `hero`. It comes from his name alone, so stored
    /// picks keep their meaning when heroes are added.
    pub fn pick_of(&self, hero: Kind) -> u32 {
        (hash_bytes(self.codex[hero].name.as_bytes()) as u32).max(1)
    }

    /// The hero that `pick` stands for.
    pub fn picked(&self, pick: u32) -> Option<Kind> {
        self.codex.heroes().iter().copied().find(|&hero| self.pick_of(hero) == pick)
    }

    /// The hero of `seat`. Seats that picked none are dealt theirs from one shuffle of the roster,
    /// so the teams mirror each other, and repeat no hero until all are dealt.
    pub fn hero_of(&self, setup: &Setup, seat: Seat) -> Kind {
        self.picked(setup.pick(seat)).unwrap_or_else(|| {
            let mut deck = self.codex.heroes().to_vec();
            Rng::new(setup.seed(), 0, 0, Roll::Deal as u32).shuffle(&mut deck);
            deck[usize::from(seat.0 / Contest::of(setup).teams()) % deck.len()]
        })
    }
}
