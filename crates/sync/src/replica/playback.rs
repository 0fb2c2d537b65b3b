//! The time at which others are drawn: just far enough in the past for the next snapshot to be there.

use midlane_world::Tick;

use crate::time::{MS, Micros, Samples};

/// About three seconds of snapshots.
const REMEMBERED: usize = 64;
/// The most that loss and jitter may add to the delay. Longer gaps are extrapolated, then held.
const MOST_EXTRA: Micros = 150 * MS;
/// A delay that is wrong by more than this jumps.
const MOST_ERROR: Micros = 300 * MS;

/// A moment of the server's match: `after` past `tick`.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub(crate) tick: Tick,
    pub(crate) after: Micros,
}

pub(crate) struct Playback {
    tick_length: Micros,
    /// The newest snapshot's tick, and its time in a match that began with the first snapshot.
    newest: Tick,
    newest_time: Micros,
    /// For each snapshot, the lag at which the picture would just have run out when it arrived.
    needs: Samples<REMEMBERED>,
    /// The local time less the match's time in the picture, and what it should be.
    lag: Micros,
    target: Micros,
    now: Micros,
}

impl Playback {
    /// Starts with the first snapshot.
    pub(crate) fn new(tick_length: Micros, now: Micros, tick: Tick) -> Self {
        let lag = now + (80 * MS).max(tick_length);
        Self {
            tick_length,
            newest: tick,
            newest_time: 0,
            needs: Samples::default(),
            lag,
            target: lag,
            now,
        }
    }

    /// Notes the arrival of a newer snapshot.
    pub(crate) fn arrived(&mut self, now: Micros, tick: Tick) {
        self.needs.push(now - self.newest_time);
        self.newest_time += i64::from(tick.since(self.newest)) * self.tick_length;
        self.newest = tick;
        let usual = self.needs.percentile(50, 5);
        self.target = self.needs.percentile(96, REMEMBERED).min(usual + MOST_EXTRA);
    }

    /// Moves on to `now`, up to a tenth faster or slower than real time.
    pub(crate) fn advance(&mut self, now: Micros) {
        let (error, most) = (self.target - self.lag, (now - self.now).max(0) / 10);
        self.lag += if error.abs() > MOST_ERROR { error } else { error.clamp(-most, most) };
        self.now = self.now.max(now);
    }

    pub(crate) fn moment(&self) -> Moment {
        let ahead = self.now - self.lag - self.newest_time;
        let ticks = ahead.div_euclid(self.tick_length);
        Moment { tick: self.newest + ticks as u32, after: ahead.rem_euclid(self.tick_length) }
    }
}
