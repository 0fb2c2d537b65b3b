//! Finding a relay.

use std::net::SocketAddr;

/// `GET` this for a [`RelayInfo`]. Beneath it, the relay has a WebRTC and a WebSocket path of its own.
pub const RELAY_PATH: &str = "/relay";

/// Where a server's relay is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct RelayInfo {
    /// Where it takes UDP.
    pub udp: SocketAddr,
}

impl RelayInfo {
    /// A relay at this address.
    #[doc(hidden)]
    pub fn new(udp: SocketAddr) -> Self {
        Self { udp }
    }
}
