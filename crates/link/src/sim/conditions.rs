//! What one direction of a simulated link does to datagrams.

use core::ops::Range;
use core::time::Duration;

use thiserror::Error;

pub(super) const MILLION: u32 = 1_000_000;

/// One direction of a link. The default is perfect: instant, lossless and unlimited.
///
/// Chances are in millionths, so 5% is `50_000`; more than a million counts as a million.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Conditions {
    pub(super) delay: Duration,
    pub(super) jitter: Duration,
    pub(super) loss_ppm: u32,
    pub(super) burst_ppm: u32,
    pub(super) mean_burst: Duration,
    pub(super) duplicate_ppm: u32,
    pub(super) reorder_ppm: u32,
    pub(super) reorder_by: Duration,
    /// The rate in bytes a second, and the queue in bytes.
    pub(super) bottleneck: Option<(u32, usize)>,
    pub(super) outages: Vec<Range<Duration>>,
    /// The period and the length of an outage that ends each period.
    pub(super) recurring_outage: Option<(Duration, Duration)>,
}

/// A name that is none of [`Conditions::PRESETS`].
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("unknown network preset {0:?}; choose one of {choices}", choices = Conditions::PRESETS.join(", "))]
pub struct UnknownPreset(String);

impl Conditions {
    /// The names that [`Self::preset`] knows, from best to worst.
    pub const PRESETS: &[&str] = &["wifi", "4g", "3g", "subway"];

    /// A typical link, by its name in any case.
    ///
    /// # Errors
    /// If the name is none of [`Self::PRESETS`].
    pub fn preset(name: &str) -> Result<Self, UnknownPreset> {
        let ms = Duration::from_millis;
        let link = |delay_ms, jitter_ms, loss_ppm| {
            Self::default().delay(ms(delay_ms)).jitter(ms(jitter_ms)).loss_ppm(loss_ppm)
        };
        Ok(match name.trim().to_ascii_lowercase().as_str() {
            "wifi" => link(10, 4, 5_000).bandwidth(2_500_000, 128_000),
            "4g" => link(30, 10, 10_000).burst_loss(10_000, ms(40)).bandwidth(600_000, 96_000),
            "3g" => link(80, 25, 30_000)
                .burst_loss(20_000, ms(80))
                .duplicate_ppm(2_000)
                .bandwidth(48_000, 32_000),
            "subway" => link(100, 40, 50_000)
                .burst_loss(80_000, ms(150))
                .duplicate_ppm(5_000)
                .reorder(10_000, ms(100))
                .bandwidth(24_000, 16_000)
                .outage_every(ms(30_000), ms(2_000)),
            _ => return Err(UnknownPreset(name.to_owned())),
        })
    }

    /// The delay one way, the jitter, and the share that is lost alone or in bursts, in millionths.
    #[must_use]
    #[doc(hidden)]
    pub fn summary(&self) -> (Duration, Duration, u32) {
        (self.delay, self.jitter, self.loss_ppm.saturating_add(self.burst_ppm))
    }

    /// The time that a datagram takes, one way.
    #[must_use]
    pub fn delay(mut self, one_way: Duration) -> Self {
        self.delay = one_way;
        self
    }

    /// Moves each datagram's delay by up to this much either way, uniformly, though never below
    /// zero. Datagrams may overtake each other.
    #[must_use]
    pub fn jitter(mut self, jitter: Duration) -> Self {
        self.jitter = jitter;
        self
    }

    /// Loses each datagram with this chance, independently.
    #[must_use]
    pub fn loss_ppm(mut self, chance_ppm: u32) -> Self {
        self.loss_ppm = chance_ppm.min(MILLION);
        self
    }

    /// Loses everything for this share of the time, in bursts whose lengths are random (geometric,
    /// in milliseconds) with this mean.
    #[must_use]
    pub fn burst_loss(mut self, share_ppm: u32, mean_burst: Duration) -> Self {
        (self.burst_ppm, self.mean_burst) = (share_ppm.min(MILLION), mean_burst);
        self
    }

    /// Delivers a datagram twice with this chance.
    #[must_use]
    pub fn duplicate_ppm(mut self, chance_ppm: u32) -> Self {
        self.duplicate_ppm = chance_ppm.min(MILLION);
        self
    }

    /// With this chance, holds a datagram back for so much longer.
    #[must_use]
    pub fn reorder(mut self, chance_ppm: u32, by: Duration) -> Self {
        (self.reorder_ppm, self.reorder_by) = (chance_ppm.min(MILLION), by);
        self
    }

    /// Limits the rate, counting 28 bytes of headers for each datagram. Datagrams queue for their
    /// turn, and one that finds more than `queue_bytes` ahead of it is lost.
    #[must_use]
    pub fn bandwidth(mut self, bytes_per_s: u32, queue_bytes: usize) -> Self {
        self.bottleneck = Some((bytes_per_s, queue_bytes));
        self
    }

    /// Loses everything that is sent during this time. Each call adds an outage.
    #[must_use]
    pub fn outage(mut self, during: Range<Duration>) -> Self {
        self.outages.push(during);
        self
    }

    /// Loses everything that is sent during the last `length` of each `period`.
    #[must_use]
    pub fn outage_every(mut self, period: Duration, length: Duration) -> Self {
        self.recurring_outage = (!period.is_zero()).then_some((period, length));
        self
    }

    pub(super) fn is_out(&self, now: Duration) -> bool {
        let recurs = |(period, length): (Duration, Duration)| {
            now.as_nanos() % period.as_nanos() + length.as_nanos() >= period.as_nanos()
        };
        self.recurring_outage.is_some_and(recurs)
            || self.outages.iter().any(|outage| outage.contains(&now))
    }
}
