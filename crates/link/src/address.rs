//! Where a datagram comes from or goes to.

use core::fmt;
use core::net::SocketAddr;

/// The far end of a carrier. The link only compares addresses and hands them back, so one
/// connection can move from any kind to any other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    /// A UDP peer, over IPv4 or IPv6.
    Udp(SocketAddr),
    /// A WebRTC or WebSocket peer, numbered by the carrier that holds it.
    Stream(u64),
}

impl From<SocketAddr> for Address {
    fn from(address: SocketAddr) -> Self {
        Self::Udp(address)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Udp(address) => address.fmt(f),
            Self::Stream(number) => write!(f, "stream {number}"),
        }
    }
}
