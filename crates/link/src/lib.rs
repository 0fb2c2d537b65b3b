//! Secure reliable datagrams that trade a little bandwidth for latency, and a simulated network.
//!
//! A [`Server`] and a [`Client`] hold no socket and no clock. Time and datagrams go in through
//! `handle_*`; datagrams and events come out through `poll_*`.
//!
//! ```
//! use std::time::Duration;
//! use midlane_link::*;
//!
//! // Fixed seeds make a run repeat. Real ones come from the system's source of randomness.
//! let (lobby, node, player) = (Issuer::from_seed([1; 32]), SecretKey::from_seed([2; 32]), SecretKey::from_seed([3; 32]));
//! let valid = Duration::ZERO..Duration::from_secs(60);
//! let ticket = lobby.issue(Claims::player(7, 0), player.public(), node.public(), "127.0.0.1:7000".parse()?, valid);
//!
//! let config = Config::new(Identity { schema: 1, content: 1 });
//! let mut server = Server::new(config.clone(), node, lobby.key(), [4; 32]);
//! let mut client = Client::new(config, player, &ticket, [5; 32]);
//!
//! let mut heard = Vec::new();
//! for now in (0..10).map(Duration::from_millis) {
//!     while let Some(datagram) = client.poll_datagram(now) {
//!         server.handle_datagram(now, Address::Stream(1), datagram);
//!     }
//!     while let Some(event) = server.poll_event() {
//!         if let ServerEvent::Connected { id, claims } = event {
//!             server.send(id, Channel::Ordered, format!("room {}", claims.room()).as_bytes())?;
//!         }
//!     }
//!     while let Some((_to, datagram)) = server.poll_datagram(now) {
//!         client.handle_datagram(now, datagram);
//!     }
//!     while let Some(event) = client.poll_event() {
//!         if let ClientEvent::Message { bytes, .. } = event {
//!             heard.extend_from_slice(bytes);
//!         }
//!     }
//! }
//! assert_eq!(heard, b"room 7");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]
#![warn(clippy::float_arithmetic)]

mod address;
mod bucket;
mod channel;
mod cipher;
mod client;
mod config;
mod connection;
mod entropy;
mod error;
mod handshake;
mod keys;
pub mod limits;
mod mailbox;
mod packet;
mod server;
pub mod sim;
mod stats;
mod ticket;
#[cfg(feature = "typed")]
pub mod typed;
mod wire;

pub use address::Address;
pub use channel::Channel;
pub use client::{Client, ClientEvent};
pub use config::{Config, Identity};
pub use error::{CloseReason, ParseError, Refusal, SendError};
pub use keys::{IssuerKey, PublicKey, SecretKey};
pub use limits::MAX_DATAGRAM_BYTES;
pub use server::{ConnectionId, Server, ServerEvent};
pub use stats::{DropCause, Drops, Progress, Stats, Traffic};
pub use ticket::{Claims, Issuer, Ticket};

/// For the engine's own crates and tests. No promise of stability covers it.
#[doc(hidden)]
pub mod internal {
    pub use crate::entropy::Seeds;
}
