//! What clients and servers measure of their play.

use core::{ops::Add, time::Duration};

use midlane_world::Setup;

/// A session's totals since it began, and its present state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Ticks for which it made an input.
    pub ticks: u64,
    /// Ticks that the server simulated without that input.
    pub late_inputs: u64,
    /// Snapshots that it decoded.
    pub snapshots: u64,
    /// Snapshots that differed, in any predicted bit of the avatar, from the prediction.
    pub corrections: u64,
    /// The avatar's confirmed events that count as a [cast](midlane_world::Tally::Cast).
    pub casts: u64,
    /// Those that count as a [displacement](midlane_world::Tally::Displacement).
    pub displacements: u64,
    /// For each change to an entity that arrived, how long it may have waited on the server.
    pub staleness: Histogram,
    /// How far the prediction runs ahead of the server at the same instant, if the link is as fast
    /// one way as the other.
    pub lead: Duration,
    /// The depth of the server's input buffer, as last reported; negative if it was starved.
    pub input_slack_ms: i32,
    /// The length of the present frame: a tick's, or a little more or less while the clock adjusts.
    pub frame: Duration,
    /// How far behind the prediction the others are drawn.
    pub view_delay: Duration,
    /// Under input sync, the time from the reading of an input to the tick that shows it.
    pub input_delay: Duration,
    /// How often the picture has stood still for more than a tick, waiting for others' inputs.
    pub stalls: u64,
    /// For how long in all.
    pub stalled: Duration,
    /// How often rollback has guessed wrong and gone back.
    pub rollbacks: u64,
    /// The ticks that it has simulated again.
    pub replayed_ticks: u64,
    /// How many of the leader's hashes were not this peer's own.
    pub desyncs: u64,
}

/// A server's totals over the seats that players held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputCounts {
    /// Inputs that ticks needed.
    pub needed: u64,
    /// Those that had not come in time, and were guessed.
    pub missed: u64,
}

impl Add for InputCounts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { needed: self.needed + other.needed, missed: self.missed + other.missed }
    }
}

/// Counts of durations, in steps of 8 ms up to a second.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram([u64; Self::STEPS]);

impl Default for Histogram {
    fn default() -> Self {
        Self([0; Self::STEPS])
    }
}

impl Histogram {
    const STEP_MS: u32 = 8;
    const STEPS: usize = 128;

    /// The duration, rounded up to a step, that `percent` of those counted were within.
    pub fn percentile(&self, percent: u8) -> Duration {
        let mut left = (self.0.iter().sum::<u64>() * u64::from(percent.min(100))).div_ceil(100);
        let below = self.0.iter().take_while(|&&count| {
            left = left.saturating_sub(count);
            left > 0
        });
        Duration::from_millis(below.count() as u64 * u64::from(Self::STEP_MS))
    }

    /// Adds what `later` has counted since it was `earlier`.
    #[doc(hidden)]
    pub fn add_between(&mut self, earlier: &Self, later: &Self) {
        for ((own, earlier), later) in self.0.iter_mut().zip(earlier.0).zip(later.0) {
            *own += later.saturating_sub(earlier);
        }
    }

    pub(crate) fn count(&mut self, ticks: u32, setup: &Setup) {
        let step = ticks.saturating_mul(setup.tick_ms()).div_ceil(Self::STEP_MS);
        self.0[(step as usize).min(Self::STEPS - 1)] += 1;
    }
}
