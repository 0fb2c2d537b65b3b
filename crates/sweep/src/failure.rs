//! What a seed can find.

use core::{fmt, time::Duration};

/// What the engine promises, whatever befalls a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Promise {
    /// Confirmed states agree.
    Agreement,
    /// Nothing hidden is decoded.
    Secrecy,
    /// Each press and each event takes effect at most once.
    AtMostOnce,
    /// The game's [`Invariant`](crate::Invariant) holds: no unit leaves the mesh.
    Invariant,
    /// Memory is bounded.
    Memory,
    /// Play resumes soon after the network heals.
    Recovery,
    /// Nothing panics or spins, and every message can be read.
    Soundness,
}

impl Promise {
    pub(crate) fn broken(self, how: impl fmt::Display) -> Breach {
        Breach { promise: self, how: how.to_string() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Breach {
    promise: Promise,
    how: String,
}

pub(crate) type Verdict = Result<(), Breach>;

/// A broken promise. It prints with the story of its match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub(crate) seed: u64,
    pub(crate) breach: Breach,
    pub(crate) story: Story,
}

/// All that has been done to a match, a line for each thing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Story {
    pub(crate) lines: Vec<String>,
    pub(crate) now: Duration,
}

impl Failure {
    /// The promise.
    pub fn promise(&self) -> Promise {
        self.breach.promise
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { seed, breach: Breach { promise, how }, story } = self;
        write!(f, "seed {seed}, at {:.2?}: {promise:?}: {how}", story.now)?;
        story.lines.iter().try_for_each(|line| write!(f, "\n  {line}"))
    }
}

impl core::error::Error for Failure {}
