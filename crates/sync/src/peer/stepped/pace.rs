//! When a peer simulates each tick: at the same instant as the leader.
//!
//! The leader follows no one, so no error can feed on itself, and a peer that cannot keep up slows
//! it only by the inputs that it fails to send. A clock's *origin* is when it would have simulated
//! the match's first tick, had it always run as it does now.

use midlane_math::Fx;
use midlane_world::{Setup, Tick};

use crate::time::{MS, Micros, Samples, micros, share};

const REMEMBERED: usize = 15;
/// A clock that is further behind the leader's than this jumps, and a wait this long has moved the
/// leader's.
const MOST_ERROR: Micros = 100 * MS;
/// A slow frame is caught up with. After a longer pause the others have waited too.
const MOST_OVERDUE: Micros = 250 * MS;

pub(super) struct Pace {
    start: Tick,
    tick_length: Micros,
    most_adjustment: Micros,
    /// When the next tick is due, and the length of the frame that ends then.
    pub(super) due: Micros,
    pub(super) frame: Micros,
    /// The leader's origin, as each of its messages tells it.
    origins: Option<Samples<REMEMBERED>>,
    waiting_since: Option<Micros>,
}

impl Pace {
    pub(super) fn new(setup: &Setup, dilation_percent: u8, now: Micros) -> Self {
        let tick_length = micros(setup.tick_length());
        Self {
            start: setup.start(),
            tick_length,
            most_adjustment: tick_length * i64::from(dilation_percent.min(25)) / 100,
            due: now,
            frame: tick_length,
            origins: None,
            waiting_since: None,
        }
    }

    /// Notes that the leader simulated `tick` at the time `at`.
    pub(super) fn note_leader(&mut self, tick: Tick, at: Micros) {
        let origin = self.origin(tick, at);
        self.origins.get_or_insert_default().push(origin);
    }

    pub(super) fn forget_leader(&mut self) {
        self.origins = None;
    }

    /// Corrects what is too wrong to be dilated away, before the ticks from `next` on are simulated.
    pub(super) fn align(&mut self, next: Tick, now: Micros) {
        if now - self.due > MOST_OVERDUE || self.waiting_since.is_some() {
            self.due = now;
        }
        let behind = self.behind(next);
        if behind > MOST_ERROR {
            self.due -= behind;
        }
    }

    /// Moves on from `tick`, which has just been simulated.
    pub(super) fn advance(&mut self, tick: Tick) {
        let adjustment = self.behind(tick).clamp(-self.most_adjustment, self.most_adjustment);
        self.frame = self.tick_length - adjustment;
        self.due += self.frame;
        self.waiting_since = None;
    }

    /// Stands still, since the tick that is due lacks an input.
    pub(super) fn wait(&mut self, now: Micros) {
        if now - *self.waiting_since.get_or_insert(now) > MOST_ERROR {
            self.forget_leader();
        }
    }

    pub(super) fn is_waiting(&self) -> bool {
        self.waiting_since.is_some()
    }

    /// The share of the last tick that has passed.
    pub(super) fn passed(&self, now: Micros) -> Fx {
        share(self.frame - (self.due - now), self.frame).min(Fx::ONE)
    }

    /// How much later than the leader this clock has `tick`, which is the one that is due.
    fn behind(&self, tick: Tick) -> Micros {
        let leaders = self.origins.as_ref().map(|origins| origins.percentile(50, REMEMBERED));
        leaders.map_or(0, |leaders| self.origin(tick, self.due) - leaders)
    }

    fn origin(&self, tick: Tick, at: Micros) -> Micros {
        at - i64::from(tick.since(self.start)) * self.tick_length
    }
}
