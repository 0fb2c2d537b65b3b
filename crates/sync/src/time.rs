//! Time in signed microseconds, in which clocks can be subtracted freely.

use core::time::Duration;
use std::collections::VecDeque;

use midlane_math::Fx;
use midlane_world::Setup;

pub(crate) type Micros = i64;

pub(crate) const MS: Micros = 1000;

pub(crate) fn micros(duration: Duration) -> Micros {
    // A quarter of the range leaves room to add and subtract.
    duration.as_micros().min(Micros::MAX as u128 / 4) as Micros
}

/// Zero for a negative time.
pub(crate) fn duration(micros: Micros) -> Duration {
    Duration::from_micros(micros.max(0) as u64)
}

/// `part / whole`, or one if there is no whole.
pub(crate) fn share(part: Micros, whole: Micros) -> Fx {
    if whole <= 0 {
        return Fx::ONE;
    }
    Fx::from_raw(((i128::from(part) << 16) / i128::from(whole)).clamp(0, i32::MAX.into()) as i32)
}

/// The number of ticks that covers `span`.
pub(crate) fn ticks_in(span: Duration, setup: &Setup) -> u32 {
    u32::try_from(span.as_millis().div_ceil(setup.tick_ms().into())).unwrap_or(u32::MAX)
}

/// The last `N` measurements of something.
#[derive(Default)]
pub(crate) struct Samples<const N: usize>(VecDeque<Micros>);

impl<const N: usize> Samples<N> {
    pub(crate) fn push(&mut self, sample: Micros) {
        if self.0.len() == N {
            self.0.pop_front();
        }
        self.0.push_back(sample);
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// The value that `percent` of the newest `count` samples are below; zero if there are none.
    pub(crate) fn percentile(&self, percent: usize, count: usize) -> Micros {
        let count = count.min(self.0.len());
        let mut sorted = [0; N];
        sorted.iter_mut().zip(self.0.iter().rev()).for_each(|(to, from)| *to = *from);
        let Some(last) = count.checked_sub(1) else { return 0 };
        *sorted[..count].select_nth_unstable((count * percent / 100).min(last)).1
    }
}
