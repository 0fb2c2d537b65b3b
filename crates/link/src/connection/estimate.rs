//! What acknowledgements tell about the path: its round trip and its loss.

use core::time::Duration;

use super::arrivals::ACK_DELAY;

const MILLION: u32 = 1_000_000;

/// The round trip, smoothed as in RFC 6298.
pub(super) struct RoundTrip {
    pub(super) smoothed: Duration,
    deviation: Duration,
    /// The mean step from one sample to the next, as in RFC 3550. Unlike the deviation, it stays
    /// small while a queue fills.
    pub(super) jitter: Duration,
    latest: Option<Duration>,
}

impl RoundTrip {
    /// Starts from a guess, which the first sample replaces.
    pub(super) fn new(guess: Duration) -> Self {
        Self { smoothed: guess, deviation: guess / 8, jitter: Duration::ZERO, latest: None }
    }

    pub(super) fn sample(&mut self, rtt: Duration) {
        match self.latest {
            Some(latest) => self.jitter = (self.jitter * 15 + latest.abs_diff(rtt)) / 16,
            None => *self = Self::new(rtt),
        }
        self.latest = Some(rtt);
        self.deviation = (self.deviation * 7 + self.smoothed.abs_diff(rtt)) / 8;
        self.smoothed = (self.smoothed * 7 + rtt) / 8;
    }

    /// How long after sending a reliable message its acknowledgement is overdue.
    pub(super) fn timeout(&self) -> Duration {
        self.smoothed + self.deviation * 3 + ACK_DELAY + Duration::from_millis(2)
    }

    /// How much later than a packet another may have been sent, and still overtake it.
    pub(super) fn reordering(&self) -> Duration {
        self.smoothed / 8 + self.deviation * 3
    }
}

/// The share of packets that is lost: a plain mean at first, then a moving one.
pub(super) struct Loss {
    pub(super) ppm: u32,
    packets: u32,
}

impl Loss {
    /// About how many of the latest packets count.
    const MEMORY: u32 = 256;
    /// The chance of losing every copy of a message that is put up with.
    const RESIDUAL_PPM: u64 = 300;
    /// Below this, copies would cost more than they save.
    const CLEAN_PPM: u32 = 1000;
    const MAX_COPIES: u8 = 5;

    pub(super) fn new() -> Self {
        // As though some packets had already arrived, so that one early loss is not taken for half.
        Self { ppm: 0, packets: 8 }
    }

    pub(super) fn sample(&mut self, lost: bool) {
        self.packets = (self.packets + 1).min(Self::MEMORY);
        self.ppm = (self.ppm * (self.packets - 1) + if lost { MILLION } else { 0 }) / self.packets;
    }

    /// How many extra copies of a small reliable message to send without waiting for news of it.
    pub(super) fn copies(&self) -> u8 {
        if self.ppm < Self::CLEAN_PPM {
            return 0;
        }
        let (mut copies, mut all_lost_ppm) = (0, u64::from(self.ppm));
        while all_lost_ppm > Self::RESIDUAL_PPM && copies < Self::MAX_COPIES {
            all_lost_ppm = all_lost_ppm * u64::from(self.ppm) / u64::from(MILLION);
            copies += 1;
        }
        copies
    }
}
