//! One device's clock, which may drift from the lab's, or stand still.

use core::time::Duration;

const MILLION: u32 = 1_000_000;

pub(super) struct Clock {
    /// A time of the lab's, and what this clock reads then and before.
    since: Duration,
    reading: Duration,
    /// Its microseconds in a second of the lab's.
    rate: u32,
}

impl Clock {
    pub(super) fn new() -> Self {
        Self { since: Duration::ZERO, reading: Duration::ZERO, rate: MILLION }
    }

    pub(super) fn read(&self, lab_time: Duration) -> Duration {
        let passed = lab_time.saturating_sub(self.since);
        self.reading + if self.rate == MILLION { passed } else { passed * self.rate / MILLION }
    }

    /// A time of the lab's by which this clock has just reached `reading`.
    pub(super) fn lab_time(&self, reading: Duration) -> Duration {
        let left = reading.saturating_sub(self.reading);
        let rounded_up = || left * MILLION / self.rate + Duration::from_nanos(1);
        self.since + if self.rate == MILLION { left } else { rounded_up() }
    }

    pub(super) fn stop(&mut self, lab_time: Duration, span: Duration) {
        (self.reading, self.since) = (self.read(lab_time), self.since.max(lab_time + span));
    }

    pub(super) fn drift(&mut self, lab_time: Duration, ppm: i32) {
        self.stop(lab_time, Duration::ZERO);
        self.rate = MILLION.saturating_add_signed(ppm.clamp(-500_000, 500_000));
    }
}
