//! Secure reliable datagrams and a simulated network for Midlane.

mod address;

pub use address::Address;

/// The largest datagram that the link sends or accepts, in bytes of UDP payload.
pub const MAX_DATAGRAM_BYTES: usize = 1200;
