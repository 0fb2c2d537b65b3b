//! Prometheus's text format.

use std::fmt::{self, Display, Formatter};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// The upper ends of the buckets of a [`Histogram`].
const BUCKETS_US: [u64; 9] = [100, 250, 500, 1_000, 2_000, 4_000, 8_000, 16_000, 64_000];

#[derive(Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    pub(crate) fn count(&self) {
        self.0.fetch_add(1, Relaxed);
    }

    pub(crate) fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Histogram {
    within: [u64; BUCKETS_US.len()],
    count: u64,
    sum: Duration,
}

impl Histogram {
    pub(crate) fn record(&mut self, sample: Duration) {
        for (within, bucket_us) in self.within.iter_mut().zip(BUCKETS_US) {
            *within += u64::from(sample <= Duration::from_micros(bucket_us));
        }
        self.count += 1;
        self.sum += sample;
    }

    pub(crate) fn plus(self, other: &Self) -> Self {
        let within = std::array::from_fn(|bucket| self.within[bucket] + other.within[bucket]);
        Self { within, count: self.count + other.count, sum: self.sum + other.sum }
    }

    pub(crate) fn write(&self, f: &mut Formatter<'_>, name: &str, help: &str) -> fmt::Result {
        let Self { within, count, sum } = self;
        describe(f, name, "histogram", help)?;
        for (within, bucket_us) in within.iter().zip(BUCKETS_US) {
            writeln!(f, "midlane_{name}_bucket{{le=\"{}\"}} {within}", bucket_us as f64 / 1e6)?;
        }
        writeln!(f, "midlane_{name}_bucket{{le=\"+Inf\"}} {count}")?;
        writeln!(f, "midlane_{name}_sum {}", sum.as_secs_f64())?;
        writeln!(f, "midlane_{name}_count {count}")
    }
}

/// Names with their help and values. A name that ends in `_total` is a counter's.
pub(crate) struct Figures<'a>(pub &'a [(&'a str, &'a str, u64)]);

impl Display for Figures<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (name, help, value) in self.0 {
            describe(f, name, if name.ends_with("_total") { "counter" } else { "gauge" }, help)?;
            writeln!(f, "midlane_{name} {value}")?;
        }
        Ok(())
    }
}

pub(crate) fn describe(f: &mut Formatter<'_>, name: &str, kind: &str, help: &str) -> fmt::Result {
    writeln!(f, "# HELP midlane_{name} {help}\n# TYPE midlane_{name} {kind}")
}
