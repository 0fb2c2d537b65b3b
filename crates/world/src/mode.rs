//! The ways in which a game is played.

use core::ops::RangeInclusive;

use crate::{Setup, SetupError};

/// One way to play a game: what a menu offers, and a lobby has a queue for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mode {
    id: u8,
    name: String,
    seats: RangeInclusive<u8>,
    kind: ModeKind,
}

/// Who holds the seats of a [`Mode`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModeKind {
    /// Teams of people, filled up with bots.
    Versus,
    /// As many people as came, on one side.
    CoOp,
    /// One person in seat 0, offline. The other team is bots with another player's stored picks.
    Raid,
}

impl Mode {
    /// A mode for teams. `id` is what [`Setup::mode`] gives the rules, and what replays keep.
    pub fn versus(id: u8, name: &str, seats: u8) -> Self {
        Self { id, name: name.into(), seats: seats..=seats, kind: ModeKind::Versus }
    }

    /// A mode for people against the game.
    pub fn co_op(id: u8, name: &str, seats: RangeInclusive<u8>) -> Self {
        Self { id, name: name.into(), seats, kind: ModeKind::CoOp }
    }

    /// A mode for asynchronous battles.
    pub fn raid(id: u8, name: &str, seats: u8) -> Self {
        Self { kind: ModeKind::Raid, ..Self::versus(id, name, seats) }
    }

    /// What [`Setup::mode`] gives in a match of this mode.
    pub fn id(&self) -> u8 {
        self.id
    }

    /// Its name in commands and routes, such as `5v5`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How many seats a match may have.
    pub fn seats(&self) -> RangeInclusive<u8> {
        self.seats.clone()
    }

    /// Who holds them.
    pub fn kind(&self) -> ModeKind {
        self.kind
    }

    /// A match of this mode, with the number of seats that is nearest to `people`.
    pub fn setup(&self, people: u32) -> Result<Setup, SetupError> {
        let seats = people.min((*self.seats.end()).into()).max((*self.seats.start()).into());
        Ok(Setup::new(seats)?.with_mode(self.id))
    }
}
