//! What a session can tell an inspector, beyond its totals.

use std::collections::VecDeque;

use midlane_world::{Difference, Tick, World};

/// The most corrections that are kept, and the most fields of one.
const MOST_CORRECTIONS: usize = 16;
const MOST_FIELDS: usize = 8;
/// How many ticks of predictions are kept to compare: a second's worth.
const KEPT_TICKS: usize = 64;

/// Where a session's bytes go, and why it was corrected. See [`Session::inspect`](crate::Session::inspect).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Insight {
    /// The bits of all snapshots so far, for each field of the world, then `events` and `framing`.
    /// Empty in the models that send no snapshots.
    pub bits: Vec<(&'static str, u64)>,
    /// The latest corrections, newest first: the tick, and the fields as predicted and as they were.
    pub corrections: VecDeque<(Tick, Vec<Difference>)>,
}

impl Insight {
    pub(crate) fn note_correction(&mut self, tick: Tick, mut fields: Vec<Difference>) {
        if fields.is_empty() {
            return;
        }
        fields.truncate(MOST_FIELDS);
        self.corrections.truncate(MOST_CORRECTIONS - 1);
        self.corrections.push_front((tick, fields));
    }
}

/// The worlds that were last predicted for recent ticks.
pub(crate) struct Predictions<W>(Vec<(Tick, W)>);

impl<W: World> Predictions<W> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn keep(&mut self, tick: Tick, world: &W) {
        let is_full = self.0.len() == KEPT_TICKS;
        let same = self.0.iter().position(|(kept, _)| *kept == tick);
        let oldest = || (0..self.0.len()).max_by_key(|&index| tick.since(self.0[index].0));
        match same.or_else(|| oldest().filter(|_| is_full)) {
            Some(index) => {
                self.0[index].0 = tick;
                self.0[index].1.copy_from(world);
            }
            None => self.0.push((tick, world.snapshot())),
        }
    }

    pub(crate) fn of(&self, tick: Tick) -> Option<&W> {
        self.0.iter().find(|(kept, _)| *kept == tick).map(|(_, world)| world)
    }
}
