//! One direction of a simulated link.

use core::fmt;
use core::time::Duration;

use super::Conditions;
use super::fate::{Dice, Fate};
use super::transit::Transit;

/// Delays, loses and doubles datagrams that go one way. Each keeps a tag, such as its address.
///
/// To feel a bad link over a real one, put a pipe before the carrier's send and another after its
/// receive, and pass them the real time.
pub struct Pipe<T = ()> {
    fate: Fate,
    transit: Transit<T>,
}

impl<T: Clone> Pipe<T> {
    /// A pipe whose every choice follows from `seed`.
    pub fn new(conditions: Conditions, seed: u64) -> Self {
        Self { fate: Fate::new(conditions, &mut Dice(seed)), transit: Transit::new() }
    }

    /// Changes the conditions for what is sent from now on.
    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.fate.conditions = conditions;
    }

    /// Puts a datagram in.
    pub fn send(&mut self, now: Duration, tag: T, datagram: &[u8]) {
        for at in self.fate.arrivals(now, datagram.len()) {
            self.transit.push(at, tag.clone(), datagram);
        }
    }

    /// The next datagram that has come out by now.
    pub fn poll(&mut self, now: Duration) -> Option<(T, &[u8])> {
        let (_, tag) = self.transit.pop(now)?;
        Some((tag, self.transit.current()))
    }

    /// When the next datagram comes out, if any is inside.
    pub fn next_wake(&self) -> Option<Duration> {
        self.transit.next_at()
    }
}

impl<T> fmt::Debug for Pipe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pipe").field("conditions", &self.fate.conditions).finish_non_exhaustive()
    }
}
