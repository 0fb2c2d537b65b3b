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
//! The lobby speaks HTTP: it gathers people into matches, signs their tickets, answers WebRTC
//! offers, carries WebSockets and serves the web client. The matches run on a loop of their own,
//! behind one UDP port. `docs/server.md` lists the routes, the limits and the metrics.

#![forbid(unsafe_code)]
#![allow(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "a server has sockets, threads and clocks"
)]

mod builder;
mod error;
mod files;
mod http;
pub mod limits;
mod lobby;
mod matchmaker;
mod metrics;
mod rooms;
mod server;
mod websocket;

pub use builder::ServerBuilder;
pub use error::ServerError;
pub use server::Server;

/// The port, TCP and UDP alike, that a server takes unless it is told another.
pub const DEFAULT_PORT: u16 = 7777;
