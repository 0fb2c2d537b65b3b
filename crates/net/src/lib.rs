//! UDP, WebRTC and WebSocket carriers for Midlane.
//!
//! They move opaque datagrams, and may lose them: security and reliability are the link's. A client
//! asks a [`Lobby`] for a ticket, and sends through a [`Route`], which picks the carrier. A server
//! takes all three carriers through one `hub::Hub` (feature `hub`). A member of a room
//! sends through a [`PeerSocket`], and finds rooms near it with [`LanGames`].
//!
//! ```no_run
//! use midlane_net::{Lobby, Route, now};
//!
//! let lobby = Lobby::new("http://127.0.0.1:7777")?;
//! let mut route = Route::open(&lobby, "127.0.0.1:7777".parse()?, None);
//! // Each frame:
//! route.receive(now(), |datagram| println!("{} bytes came", datagram.len()));
//! route.send(b"a datagram of the link's");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
pub mod hub;
mod lobby;
mod peer_socket;
#[cfg_attr(target_arch = "wasm32", path = "web/mod.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native/mod.rs")]
mod platform;
pub mod protocol;
mod route;

pub use carrier::Carrier;
pub use discovery::{Advert, LanGame, LanGames};
pub use error::JoinError;
pub use lobby::{Lobby, Pending, PendingJoin};
pub use peer_socket::PeerSocket;
pub use platform::{now, random_bytes};
pub use route::Route;
