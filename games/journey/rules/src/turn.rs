//! What every system is handed beside the world.

use midlane::{
    combat::{Codex, Combat},
    math::Rng,
    world::{Entity, Seat, Step, Tick},
};

use crate::{
    Arena, Contest, Event, Journey,
    tuning::{Raid, Tuning},
};

/// What a roll is for.
#[derive(Clone, Copy)]
pub(crate) enum Roll {
    /// Heroes for the seats that picked none.
    Deal = 1,
    /// The winner, when nothing else tells the teams apart.
    Toss,
    /// Whatever a bot leaves to chance.
    Whim,
}

/// One tick of one match.
pub(crate) struct Turn<'a> {
    pub(crate) game: &'a Journey,
    pub(crate) codex: &'a Codex,
    pub(crate) tuning: &'a Tuning,
    pub(crate) arena: &'a Arena,
    pub(crate) contest: Contest,
    pub(crate) step: &'a Step<'a, Journey>,
    pub(crate) now: Tick,
    pub(crate) tick_ms: u64,
}

impl<'a> Turn<'a> {
    pub(crate) fn new(game: &'a Journey, step: &'a Step<'a, Journey>) -> Self {
        let contest = Contest::of(step.setup());
        let (codex, tuning, arena) = (game.codex(), game.tuning(), game.arena(contest));
        let (now, tick_ms) = (step.tick(), step.tick_ms().into());
        Self { game, codex, tuning, arena, contest, step, now, tick_ms }
    }

    pub(crate) fn combat(&self) -> Combat<'a> {
        Combat::new(self.codex, self.arena.terrain(), self.step)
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

    /// The terms of the raid, if `seat` defends in one.
    pub(crate) fn handicap(&self, seat: Seat) -> Option<&'a Raid> {
        (self.contest == Contest::Raid && seat.0 % 2 == 1).then_some(&self.tuning.raid)
    }

    pub(crate) fn rng(&self, entity: Entity, roll: Roll) -> Rng {
        self.step.rng(entity, roll as u32)
    }

    /// Tells all who see `source`.
    pub(crate) fn emit(&self, source: Entity, event: Event) {
        self.step.emit(source, event);
    }

    /// Tells everyone.
    pub(crate) fn announce(&self, event: Event) {
        self.step.emit(Entity::NONE, event);
    }
}
