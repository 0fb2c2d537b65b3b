//! What every system is handed beside the world.

use midlane::world::{Entity, Step, Tick};

use crate::{Arena, Event, Journey, Realm, tuning::Tuning};

/// One tick of one match.
pub(crate) struct Turn<'a> {
    pub(crate) tuning: &'a Tuning,
    pub(crate) arena: &'a Arena,
    pub(crate) step: &'a Step<'a, Journey>,
    pub(crate) now: Tick,
    pub(crate) tick_ms: u64,
}

impl<'a> Turn<'a> {
    pub(crate) fn new(game: &'a Journey, realm: &Realm, step: &'a Step<'a, Journey>) -> Self {
        let (tuning, arena) = (game.tuning(), game.arena(realm.seats()));
        let tick_ms = step.tick_ms().into();
        Self { tuning, arena, step, now: step.tick(), tick_ms }
    }

    /// Whether this tick is the first at or after `first_ms` plus a multiple of `period_ms`. It goes
    /// by the match's time, so neither the length of a tick nor its wrap shifts the beat.
    pub(crate) fn is_due(&self, first_ms: u64, period_ms: u32) -> bool {
        let since = self.step.elapsed_ms().checked_sub(first_ms);
        since.is_some_and(|since| since % u64::from(period_ms) < self.tick_ms)
    }

    /// True once in every `period_ms`.
    pub(crate) fn every(&self, period_ms: u32) -> bool {
        self.is_due(0, period_ms)
    }

    /// What something that grows by `per_minute` has come to.
    pub(crate) fn grown(&self, per_minute: u32) -> u32 {
        let grown = self.step.elapsed_ms().saturating_mul(per_minute.into()) / 60_000;
        grown.try_into().unwrap_or(u32::MAX)
    }

    /// The ticks that something of `ms` takes: at least one.
    pub(crate) fn ticks(&self, ms: u32) -> u32 {
        self.step.ticks(ms).max(1)
    }

    pub(crate) fn emit(&self, source: Entity, event: Event) {
        self.step.emit(source, event);
    }
}
