//! What keeps a hero from acting. Each status is a timer, so its course needs no further news.

use midlane::world::{State, Tick, Timer};

/// What keeps a hero from acting.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, State)]
#[repr(C)]
pub struct Status {
    /// Runs while he is stunned.
    pub stun: Timer,
    /// Runs while he is dead.
    pub respawn: Timer,
}

impl Status {
    /// Stuns for the `ticks` after `now`. Stuns do not add up: the one that ends later holds.
    pub(crate) fn stun_for(&mut self, ticks: u32, now: Tick) {
        if self.stun.ticks_left(now + 1) < ticks {
            self.stun = Timer::until(now + 1 + ticks);
        }
    }
}
