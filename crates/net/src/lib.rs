//! Midlane's sockets: calls to a server's [`Lobby`], and the [`LanGames`] nearby.
//!
//! ```no_run
//! let lobby = midlane_net::Lobby::new("http://127.0.0.1:7777")?;
//! let account = lobby.create_guest("Wukong").wait()?; // In a frame loop, `poll` instead.
//! for record in lobby.with_token(account.token).history(None).wait()? {
//!     println!("{}: {:?}", record.mode, record.state);
//! }
//! # Ok::<(), midlane_net::JoinError>(())
//! ```
//!
//! It also holds the UDP, WebRTC and WebSocket [`Carrier`]s, which the client and the server drive.
//! They move opaque datagrams, and may lose them: security and reliability are the link's. A game
//! finds all that it needs of this crate in `midlane::client`.

#![deny(unsafe_code)]
#![allow(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "this crate is where sockets and clocks live"
)]

mod carrier;
mod discovery;
mod error;
#[cfg(all(feature = "hub", not(target_arch = "wasm32")))]
mod hub;
mod lobby;
mod peer_socket;
#[cfg_attr(target_arch = "wasm32", path = "web/mod.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native/mod.rs")]
mod platform;
pub mod protocol;
mod route;

pub use carrier::Carrier;
pub use discovery::{LanGame, LanGames};
pub use error::JoinError;
pub use lobby::{Lobby, Pending};

/// For the engine's own crates and tests. No promise of stability covers it.
#[doc(hidden)]
pub mod internal {
    #[cfg(all(feature = "hub", not(target_arch = "wasm32")))]
    pub use crate::hub::*;
    pub use crate::{
        discovery::Advert,
        peer_socket::PeerSocket,
        platform::{now, random_bytes},
        protocol::internal::*,
        route::Route,
    };
}
