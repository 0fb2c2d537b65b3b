//! Why a client could not get into a match.

use crate::Carrier;

/// Why a client could not get into a match, or stay in it. Each reads as a message for the player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum JoinError {
    /// The lobby's address cannot be used.
    #[error("{url:?} is not a server's address: {cause}; write it like http://127.0.0.1:7777")]
    BadUrl {
        /// The text as given.
        url: String,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A carrier or a simulated link was asked for by a name that is not known.
    #[error("{0}")]
    BadSetting(String),
    /// This platform does not have the carrier that was forced.
    #[error("{0} is not available here; use {direct} or websocket", direct = Carrier::DIRECT)]
    NoSuchCarrier(Carrier),
    /// No answer came from the lobby.
    #[error("cannot reach the server at {url}: {cause}; check the address, and that it is running")]
    Unreachable {
        /// The lobby's origin.
        url: String,
        /// What the system said.
        cause: String,
    },
    /// Something answered, but not as a lobby does.
    #[error("{url} is not a Midlane server: {cause}; check the address")]
    NotALobby {
        /// The origin that answered.
        url: String,
        /// What was odd about the answer.
        cause: String,
    },
    /// The lobby or the match said no, for the reason given.
    #[error("the server refused: {0}")]
    Refused(String),
    /// The lobby does not know the account's token, or the call needs one.
    #[error("not signed in: {0}")]
    SignedOut(String),
    /// The server ended the connection before the match ended, for the reason given.
    #[error("the connection was closed: {0}")]
    Dismissed(String),
    /// A room could not be opened or entered, or was lost, for the reason given.
    #[error("{0}")]
    Room(String),
    /// A replay cannot be shown, or a battle cannot be fought, for the reason given.
    #[error("{0}")]
    Unreadable(String),
    /// The rejoin token names no seat: the match has ended, or the seat was given away.
    #[error("that seat is gone: its match or its server has stopped, or it stood empty too long")]
    SeatGone,
    /// The lobby answers, but no game traffic gets through on this carrier.
    #[error("the lobby answers, but no game traffic gets through over {0}; check the firewall")]
    Blocked(Carrier),
}
