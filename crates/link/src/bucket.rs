//! A token bucket that keeps a time in place of a count, so that it never needs refilling.

use core::time::Duration;

#[derive(Clone, Copy, Default)]
pub(crate) struct Bucket {
    /// When everything spent so far will have been earned.
    paid_at: Duration,
}

impl Bucket {
    /// When spending may go on, if it may run `burst` ahead of what has been earned.
    pub(crate) fn open_at(self, burst: Duration) -> Duration {
        self.paid_at.saturating_sub(burst)
    }

    pub(crate) fn spend(&mut self, now: Duration, cost: Duration) {
        self.paid_at = self.paid_at.max(now) + cost;
    }
}

/// How long a link of this rate takes to carry these bytes.
pub(crate) fn transmission_time(bytes: usize, bytes_per_s: u32) -> Duration {
    Duration::from_nanos(bytes as u64 * 1_000_000_000 / u64::from(bytes_per_s.max(1)))
}
