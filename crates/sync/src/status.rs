//! How a session stands, and why one ends.

use midlane_link::CloseReason;
use midlane_world::Outcome;

use crate::mesh::MeshError;

/// How a [`Session`](crate::Session) stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// There is nothing to show yet.
    Connecting,
    /// The match is on.
    Playing,
    /// Nothing has arrived for a second, or a peer is finding its way back into the match. The seat
    /// is held, and play goes on if the link comes back.
    Stalled,
    /// The match has ended.
    Finished(Outcome),
    /// The session has ended before the match did.
    Closed(Disconnect),
}

/// Why a session ended before its match did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Disconnect {
    /// The link was lost, refused or closed.
    #[error(transparent)]
    Link(CloseReason),
    /// The ticket's match has ended, or the server has closed it.
    #[error("that match is over")]
    NoMatch,
    /// The ticket, or a peer, names a seat that the match does not have.
    #[error("that match has no such seat")]
    NoSeat,
    /// The ticket is a spectator's, and the match has none.
    #[error("that match admits no spectators")]
    NoSpectators,
    /// Live players hold every seat.
    #[error("every seat of that match is taken")]
    Full,
    /// This peer is out of the room, or never got in.
    #[error(transparent)]
    Room(MeshError),
    /// The other peers went on without this one, or no one is left who could go on.
    #[error("the other players cannot be reached")]
    Stranded,
}

impl Disconnect {
    /// The reasons that a server gives when it closes a link. Each one's code is its place here.
    const CODED: [Self; 4] = [Self::NoMatch, Self::NoSeat, Self::NoSpectators, Self::Full];

    /// Whether a new ticket for the same seat is worth trying: the link was lost, not refused.
    pub fn may_rejoin(self) -> bool {
        matches!(self, Self::Link(CloseReason::TimedOut | CloseReason::Unreachable))
    }

    pub(crate) fn from_code(code: u8) -> Option<Self> {
        Self::CODED.get(usize::from(code)).copied()
    }

    pub(crate) fn code(self) -> u8 {
        Self::CODED.iter().position(|&each| each == self).unwrap_or(0) as u8
    }
}

impl From<CloseReason> for Disconnect {
    fn from(reason: CloseReason) -> Self {
        let coded = match reason {
            CloseReason::Remote { code } => Self::from_code(code),
            _ => None,
        };
        coded.unwrap_or(Self::Link(reason))
    }
}
