//! Midlane's lobby and match server, for any [`Game`](midlane_world::Game).
//!
//! ```no_run
//! # fn serve(game: std::sync::Arc<impl midlane_world::Game>) -> Result<(), midlane_server::ServerError> {
//! let server = midlane_server::Server::builder(game).players(6).web_dir("target/web").start()?;
//! println!("Play at {}", server.url());
//! server.run_until_signal()
//! # }
//! ```
//!
//! One server plays every [`Role`] and keeps its data in SQLite. Several that share a MongoDB
//! database are a cluster. `docs/server.md` describes the roles and the stores, `docs/lobby.md` the
//! routes, and `docs/operations.md` how to run it.

#![forbid(unsafe_code)]
#![allow(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "a server has sockets, threads and clocks"
)]

/// A body of the protocol, with these fields and the defaults of any others.
macro_rules! filled {
    ($kind:path { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut body = <$kind>::default();
        $(body.$field = $value;)*
        body
    }};
}

#[cfg(feature = "agones")]
mod agones;
mod assembly;
mod builder;
mod catalog;
mod clock;
mod error;
mod executor;
mod files;
mod format;
mod health;
mod host;
mod http;
mod ledger;
mod limits;
mod lobby;
mod metrics;
mod records;
mod relay;
mod rooms;
mod rules;
mod secret;
mod server;
mod shutdown;
mod store;
mod throttle;
mod verifier;
mod websocket;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use builder::{Role, ServerBuilder};
pub use error::ServerError;
pub use relay::{RelayBuilder, RelayServer};
pub use server::Server;

/// For the engine's own crates and tests. No promise of stability covers it.
#[doc(hidden)]
pub mod internal {
    pub use crate::limits::*;
}

/// The port, TCP and UDP alike, that a server takes unless it is told another.
pub const DEFAULT_PORT: u16 = 7777;

/// A panic in one request must not fail all later ones.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
