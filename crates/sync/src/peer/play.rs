//! The two ways in which peers decide a tick.

use midlane_world::{Game, Simulation};

use super::{hosted::Hosted, message::Tails, stepped::Stepped};

pub(super) enum Play<G: Game> {
    Hosted(Box<Hosted<G>>),
    Stepped(Box<Stepped<G>>),
}

impl<G: Game> Play<G> {
    /// The whole match after its last final tick, if this peer holds it.
    pub(super) fn confirmed(&self) -> Option<&Simulation<G>> {
        match self {
            Self::Hosted(hosted) => hosted.confirmed(),
            Self::Stepped(stepped) => stepped.confirmed(),
        }
    }

    /// Whether the present leader has given it the match.
    pub(super) fn is_admitted(&self) -> bool {
        match self {
            Self::Hosted(hosted) => hosted.is_welcomed(),
            Self::Stepped(stepped) => stepped.is_following(),
        }
    }

    pub(super) fn suspend(&mut self) {
        match self {
            Self::Hosted(hosted) => hosted.suspend(),
            Self::Stepped(stepped) => stepped.suspend(),
        }
    }

    pub(super) fn tails(&self) -> Tails<G::Input> {
        match self {
            Self::Hosted(_) => Tails::default(),
            Self::Stepped(stepped) => stepped.tails(),
        }
    }
}
