//! Time, as rules know it.

use core::{
    fmt,
    ops::{Add, Sub},
};

use crate::State;

/// The number of a step. It wraps, so ticks have no order: ask [`Tick::since`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, State)]
#[repr(transparent)]
pub struct Tick(pub u32);

impl Tick {
    /// How many ticks after `earlier` this one is; negative if it is before.
    pub const fn since(self, earlier: Self) -> i32 {
        self.0.wrapping_sub(earlier.0) as i32
    }
}

impl Add<u32> for Tick {
    type Output = Self;

    fn add(self, ticks: u32) -> Self {
        Self(self.0.wrapping_add(ticks))
    }
}

impl Sub<u32> for Tick {
    type Output = Self;

    fn sub(self, ticks: u32) -> Self {
        Self(self.0.wrapping_sub(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A cooldown or a duration. It stores its end, so it costs no traffic while it runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(transparent)]
pub struct Timer(u32);

impl Timer {
    /// A timer that is not running.
    pub const OFF: Self = Self(0);

    /// A timer that runs on every tick before `end`. See also [`Step::timer`](crate::Step::timer).
    pub const fn until(end: Tick) -> Self {
        // Zero means off, so the one timer that would end on it runs a tick longer.
        Self(if end.0 == 0 { 1 } else { end.0 })
    }

    /// Whether it has yet to end at `now`.
    pub const fn is_running(self, now: Tick) -> bool {
        self.ticks_left(now) > 0
    }

    /// Whether `now` is the first tick on which it no longer runs.
    pub const fn ends_at(self, now: Tick) -> bool {
        self.0 != 0 && self.0 == now.0
    }

    /// The ticks from `now` to its end; zero once it has ended.
    pub const fn ticks_left(self, now: Tick) -> u32 {
        let left = Tick(self.0).since(now);
        if self.0 == 0 || left < 0 { 0 } else { left as u32 }
    }
}
