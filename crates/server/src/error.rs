//! Why a server could not start, or stopped.

use std::io;
use std::net::SocketAddr;
use std::path::PathBuf;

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
    /// Another setting cannot be used, for the reason given.
    #[error("{0}")]
    Setting(String),
    /// The bundle that it was to start with does not load.
    #[error("the content does not load: {0}")]
    Content(String),
    /// The data folder cannot be made or read.
    #[error("cannot use the data folder {}: {cause}", path.display())]
    DataDir {
        /// The folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The store cannot be reached, or is not one that this build can use.
    #[error("cannot open the store: {0}")]
    Store(String),
    /// Agones's sidecar cannot be reached, or does not describe a usable game server.
    #[error("cannot run under Agones: {0}")]
    Agones(String),
    /// The system would not give the server a thread, a poller or a signal handler.
    #[error("the system refused the server a resource: {0}")]
    System(#[from] io::Error),
    /// A thread that runs matches has ended. A panic in the rules does not do that.
    #[error("the match loop has stopped; the message above says why")]
    Stopped,
}
