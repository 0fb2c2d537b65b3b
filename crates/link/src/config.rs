//! What an endpoint is told before it starts.

use core::time::Duration;

use crate::limits::{
    MAX_BULK_BYTES, MAX_CONNECTIONS, MAX_DATAGRAM_BYTES, MIN_DATAGRAM_BYTES, MIN_RATE_BYTES_PER_S,
};

/// What two builds must share to play together. The handshake compares it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// A hash of the layout of the game's state and messages.
    pub schema: u64,
    /// A hash of the game's maps, tuning and scripts.
    pub content: u64,
}

/// Settings for a [`Server`](crate::Server) or a [`Client`](crate::Client).
///
/// Loss and queueing are measured and followed, so nothing here needs tuning for a kind of network.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) identity: Identity,
    pub(crate) idle_timeout: Duration,
    pub(crate) connect_timeout: Duration,
    pub(crate) max_datagram_bytes: usize,
    pub(crate) max_bulk_bytes: Option<usize>,
    pub(crate) max_connections: usize,
    pub(crate) rate_cap_bytes_per_s: u32,
    pub(crate) burst_bytes: usize,
    pub(crate) proves_addresses: bool,
}

impl Config {
    /// The defaults, for a build of this identity.
    pub fn new(identity: Identity) -> Self {
        Self {
            identity,
            idle_timeout: Duration::from_secs(10),
            connect_timeout: Duration::from_secs(10),
            max_datagram_bytes: MAX_DATAGRAM_BYTES,
            max_bulk_bytes: None,
            max_connections: MAX_CONNECTIONS,
            rate_cap_bytes_per_s: 1 << 20,
            burst_bytes: 0,
            proves_addresses: true,
        }
    }

    /// Closes a connection that has heard nothing for this long. Default: 10 s.
    #[must_use]
    pub fn idle_timeout(mut self, timeout: Duration) -> Self {
        self.idle_timeout = timeout;
        self
    }

    /// Gives up a client's handshake after this long. Default: 10 s.
    #[must_use]
    pub fn connect_timeout(mut self, timeout: Duration) -> Self {
        self.connect_timeout = timeout;
        self
    }

    /// The carrier's limit on a datagram, clamped to 512..=1,200 bytes. A connection uses the
    /// smaller of its two ends' limits. Default: 1,200.
    #[must_use]
    pub fn max_datagram_bytes(mut self, bytes: usize) -> Self {
        self.max_datagram_bytes = bytes.clamp(MIN_DATAGRAM_BYTES, MAX_DATAGRAM_BYTES);
        self
    }

    /// The largest bulk message that this end accepts, up to 64 MiB. Default: 64 MiB on a client,
    /// and 1 MiB on a server, which holds many strangers' messages at once.
    #[must_use]
    pub fn max_bulk_bytes(mut self, bytes: usize) -> Self {
        self.max_bulk_bytes = Some(bytes.min(MAX_BULK_BYTES));
        self
    }

    /// How many clients a server holds before it refuses more, up to the default of 16,384.
    #[must_use]
    pub fn max_connections(mut self, count: usize) -> Self {
        self.max_connections = count.min(MAX_CONNECTIONS);
        self
    }

    /// The most that one connection sends, headers included; at least 6,000. Default: 1 MiB.
    #[must_use]
    pub fn rate_cap_bytes_per_s(mut self, rate: u32) -> Self {
        self.rate_cap_bytes_per_s = rate.max(MIN_RATE_BYTES_PER_S);
        self
    }

    /// How much of a large message leaves at once after a quiet second, like TCP's first window. It
    /// saves round trips, and delays all else on a thin link. Default: none.
    #[must_use]
    #[doc(hidden)]
    pub fn burst_bytes(mut self, bytes: usize) -> Self {
        self.burst_bytes = bytes;
        self
    }

    /// Whether a server has a client prove its address before they exchange keys. Turning it off
    /// saves a round trip, where a relay or a local network vouches for addresses. Default: on.
    #[must_use]
    #[doc(hidden)]
    pub fn prove_addresses(mut self, proves: bool) -> Self {
        self.proves_addresses = proves;
        self
    }
}
