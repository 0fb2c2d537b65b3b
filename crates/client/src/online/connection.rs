//! How an online client stands.

use std::fmt;

use midlane_net::JoinError;
use midlane_sync::Status;

/// How an [`Online`](crate::Online) stands. As text it is a line for the screen.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Connection {
    /// Waiting for the lobby to give it a seat.
    Queueing,
    /// In a room whose match has not started: see [`Online::room`](crate::Online::room).
    Gathering,
    /// On its way into a match or a room.
    Connecting,
    /// The match is on.
    Playing,
    /// The server or the room has gone silent. The seat is held, and it is trying to get back.
    Reconnecting,
    /// The match has ended: see [`Online::outcome`](crate::Online::outcome).
    Finished,
    /// It has given up.
    Failed(JoinError),
}

impl Connection {
    pub(super) fn of(status: Status, has_played: bool) -> Self {
        match status {
            Status::Playing => Self::Playing,
            Status::Finished(_) => Self::Finished,
            _ if has_played => Self::Reconnecting,
            _ => Self::Connecting,
        }
    }
}

impl fmt::Display for Connection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Queueing => f.write_str("Finding a match"),
            Self::Gathering => f.write_str("Waiting for the match to start"),
            Self::Connecting => f.write_str("Joining the match"),
            Self::Playing => f.write_str("Playing"),
            Self::Reconnecting => f.write_str("Reconnecting"),
            Self::Finished => f.write_str("The match is over"),
            Self::Failed(error) => write!(f, "Cannot play: {error}"),
        }
    }
}
