//! What an endpoint measures and counts.

use core::time::Duration;

use crate::limits::IP_UDP_BYTES;

/// One connection's measurements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The smoothed round trip, without the time for which the other end held its answer.
    pub rtt: Duration,
    /// The mean difference between one round trip and the next.
    pub jitter: Duration,
    /// The share of this end's last few hundred packets that was lost, in millionths.
    pub loss_ppm: u32,
    /// The rate at which this end's packets have lately reached the other.
    pub bandwidth_bytes_per_s: u32,
    /// The rate that the cap and the back-off allow now.
    pub allowed_bytes_per_s: u32,
    /// How long nothing has arrived, as of the last time passed in.
    pub silence: Duration,
    /// Bytes of messages that wait to be sent or acknowledged.
    pub queued_bytes: usize,
    /// Unreliable messages that were dropped because they could not leave in time.
    pub stale_messages: u64,
    /// Everything sent since the handshake.
    pub sent: Traffic,
    /// Everything accepted since the handshake.
    pub received: Traffic,
}

/// A total of traffic in one direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Bytes, with 28 for the IP and UDP headers of each datagram.
    pub bytes: u64,
    /// Datagrams.
    pub datagrams: u64,
}

impl Traffic {
    pub(crate) fn count(&mut self, payload_bytes: usize) {
        self.bytes += (payload_bytes + IP_UDP_BYTES) as u64;
        self.datagrams += 1;
    }
}

/// How much of a bulk message has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Bytes that have arrived, with none missing before them.
    pub received_bytes: usize,
    /// The size of the whole message.
    pub total_bytes: usize,
}

/// Why an arriving datagram was dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropCause {
    /// Too short, too long, or of no known kind.
    Malformed,
    /// For a connection or a handshake that does not exist, or no longer does.
    Unknown,
    /// It failed authentication.
    Forged,
    /// Seen before, or too old to tell.
    Replayed,
    /// A handshake that was answered with a refusal.
    Refused,
    /// A queue was full, or handshakes came too fast.
    Overloaded,
}

impl DropCause {
    const ALL: [Self; 6] = [
        Self::Malformed,
        Self::Unknown,
        Self::Forged,
        Self::Replayed,
        Self::Refused,
        Self::Overloaded,
    ];

    /// A lower-case word, fit for a metric's label.
    pub fn name(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::Unknown => "unknown",
            Self::Forged => "forged",
            Self::Replayed => "replayed",
            Self::Refused => "refused",
            Self::Overloaded => "overloaded",
        }
    }
}

/// Counts of dropped datagrams, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Drops([u64; DropCause::ALL.len()]);

impl Drops {
    /// The count for one cause.
    pub fn get(&self, cause: DropCause) -> u64 {
        self.0[cause as usize]
    }

    /// The count for all causes.
    pub fn total(&self) -> u64 {
        self.0.iter().sum()
    }

    /// Every cause with its count.
    pub fn iter(&self) -> impl Iterator<Item = (DropCause, u64)> + use<> {
        DropCause::ALL.into_iter().zip(self.0)
    }

    pub(crate) fn count(&mut self, cause: DropCause) {
        self.0[cause as usize] += 1;
    }
}
