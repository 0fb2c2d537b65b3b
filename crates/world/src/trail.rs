//! The recent past of a value, for hit tests that rewind.

use crate::State;

/// The last `N` values of something, one a tick.
///
/// Keep one in a `#[state(server)]` column, [`push`](Self::push) to it at the end of each step, and
/// test a hit against `trail.ago(step.view_delay(shooter))` to judge it as the shooter saw it.
#[derive(Clone, Copy, Debug, State)]
#[repr(C)]
pub struct Trail<T: State, const N: usize> {
    values: [T; N],
    newest: u32,
}

impl<T: State, const N: usize> Trail<T, N> {
    /// A trail of something that has always been `value`. Start a new one after a respawn, so that
    /// no shot hits the place that was left.
    pub fn new(value: T) -> Self {
        Self { values: [value; N], newest: 0 }
    }

    /// Records this tick's value, and forgets the oldest.
    pub fn push(&mut self, value: T) {
        self.newest = (self.newest + 1) % N as u32;
        self.values[self.newest as usize] = value;
    }

    /// The value at the end of the tick `ticks` before this one, or the oldest that is kept. Zero
    /// reads as one: the newest value.
    pub fn ago(&self, ticks: u32) -> T {
        let back = (ticks.saturating_sub(1) as usize).min(N - 1);
        self.values[(self.newest as usize + N - back) % N]
    }
}
