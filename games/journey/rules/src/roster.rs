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
    /// so teams of bots mirror each other. No hero is dealt to a team that has him, until it has all.
    pub fn hero_of(&self, setup: &Setup, seat: Seat) -> Kind {
        let pick = |seat| self.picked(setup.pick(Seat(seat)));
        pick(seat.0).unwrap_or_else(|| {
            let teams = Contest::of(setup).teams();
            let team = (seat.0 % teams..setup.seats()).step_by(teams.into());
            let mut deck = self.codex.heroes().to_vec();
            Rng::new(setup.seed(), 0, 0, Roll::Deal as u32).shuffle(&mut deck);
            deck.sort_by_key(|&hero| team.clone().any(|mate| pick(mate) == Some(hero)));
            let dealt = team.filter(|&mate| mate < seat.0 && pick(mate).is_none()).count();
            deck[dealt % deck.len()]
        })
    }
}
