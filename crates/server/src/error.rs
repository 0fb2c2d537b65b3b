//! Why a server could not start, or stopped.

use std::io;
use std::net::SocketAddr;

use midlane_world::SetupError;

/// Why a server could not start, or stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServerError {
    /// A port could not be had.
    #[error("cannot listen on {protocol} {address}: {cause}")]
    Bind {
        /// `"TCP"` for the lobby, `"UDP"` for the matches.
        protocol: &'static str,
        /// The address that was asked for.
        address: SocketAddr,
        /// What the system said.
        cause: io::Error,
    },
    /// The number of players or the tick's length is out of range.
    #[error(transparent)]
    Setup(#[from] SetupError),
    /// The system would not give the server a thread, a poller or a signal handler.
    #[error("the system refused the server a resource: {0}")]
    System(#[from] io::Error),
    /// The thread that runs the matches has ended, for instance by a panic in the rules.
    #[error("the match loop has stopped; the message above says why")]
    Stopped,
}
