//! When a client simulates each tick: just early enough for its input to be at the server in time.
//!
//! A clock's *offset* is when it would have simulated its first tick, had it always run at its
//! present lead. The server reports how much time an input had to spare. Added to the offset at
//! which that input was made, this gives the offset at which it would have come just in time: a
//! measurement that no adjustment made since can spoil, so the control loop has no lag to ring with.

use midlane_world::Tick;

use crate::{
    message::MOST_INPUTS,
    time::{MS, Micros, Samples},
};

/// About five seconds of reports.
const REMEMBERED: usize = 100;
/// The reports that tell how the link is now.
const RECENT: usize = 9;
/// With fewer reports, the clock does not leap ahead: the first after an outage is late by all of it.
const FEWEST_TO_LEAP: usize = 5;
/// A tick that a slow frame has delayed by more than this has probably passed on the server.
const MOST_OVERDUE: Micros = 100 * MS;

/// A tick that is due.
pub(super) struct Due {
    pub(super) tick: Tick,
    /// The offset to [`report`](Clock::report) on it with.
    pub(super) offset: Micros,
    /// Whether it is so late that a press would be lost on it.
    pub(super) is_overdue: bool,
}

pub(super) struct Clock {
    tick_length: Micros,
    most_adjustment: Micros,
    /// The next tick, its distance from the first, and when it is due.
    next: Tick,
    count: i64,
    due: Micros,
    /// The length of the frame that ends at `due`.
    frame: Micros,
    deadlines: Samples<REMEMBERED>,
    /// The offset to steer for.
    target: Micros,
    /// The latest offset at which inputs have lately been in time.
    best: Micros,
}

impl Clock {
    /// A first guess, from a snapshot of `tick` that has just arrived over a link of `rtt`.
    pub(super) fn new(
        tick_length: Micros,
        dilation_percent: u8,
        (now, tick): (Micros, Tick),
        rtt: Micros,
    ) -> Self {
        let best = now - rtt + tick_length;
        let due = best - 2 * margin(tick_length);
        let mut clock = Self {
            tick_length,
            most_adjustment: tick_length * i64::from(dilation_percent.min(25)) / 100,
            next: tick + 1,
            count: 0,
            due,
            frame: tick_length,
            deadlines: Samples::default(),
            target: due,
            best,
        };
        clock.skip_to(now);
        clock
    }

    pub(super) fn poll(&mut self, now: Micros) -> Option<Due> {
        if now < self.due {
            return None;
        }
        // A slow frame is caught up with. After a sleep there is no point.
        if now - self.due > (1000 * MS).min(self.tick_length * i64::from(MOST_INPUTS) / 2) {
            self.skip_to(now);
        }
        let (tick, offset, is_overdue) = (self.next, self.offset(), now - self.due > MOST_OVERDUE);
        let adjustment = (offset - self.target).clamp(-self.most_adjustment, self.most_adjustment);
        self.frame = self.tick_length - adjustment;
        (self.next, self.count, self.due) = (tick + 1, self.count + 1, self.due + self.frame);
        Some(Due { tick, offset, is_overdue })
    }

    /// Takes the server's word that an input made at `offset` came with `slack` to spare.
    pub(super) fn report(&mut self, offset: Micros, slack: Micros) {
        self.deadlines.push(offset + slack);
        let usual = self.deadlines.percentile(50, RECENT);
        self.best = self.deadlines.percentile(100, 2 * RECENT);
        // All but the rarest delays are buffered for, within a bound: no buffer outlasts an outage.
        let safe = self.deadlines.percentile(1, REMEMBERED) - margin(self.tick_length);
        let deepest = (55 * MS).max(3 * self.tick_length - 5 * MS) + (self.best - usual) / 2;
        self.target = safe.max(usual - deepest);

        let behind = self.offset() - self.target;
        let bearable = -(200 * MS).max(4 * self.tick_length)..=(80 * MS).max(3 * self.tick_length);
        if !bearable.contains(&behind) && (behind < 0 || self.deadlines.len() >= FEWEST_TO_LEAP) {
            self.due -= behind;
        }
    }

    /// Whether a snapshot of `tick`, which has just arrived and would make the `guess`, shows that
    /// this clock is too slow to be worth steering.
    pub(super) fn is_outrun(&self, guess: &Self, (now, tick): (Micros, Tick)) -> bool {
        // One from its future proves that, as when a phone's time has stood still. Before any
        // report, so does one that is fresher than what it was guessed from: they come in bursts.
        let least = if self.deadlines.len() == 0 { guess.lead_over(tick, now) } else { 0 };
        self.lead_over(tick, now) < least - self.tick_length
    }

    /// For how many ticks after an input was made a repeat of it could still arrive in time.
    pub(super) fn depth_ticks(&self) -> u32 {
        ((self.best - self.offset()) / self.tick_length).clamp(0, MOST_INPUTS.into()) as u32
    }

    /// How long after `tick` this clock is at `now`, in simulated time.
    pub(super) fn lead_over(&self, tick: Tick, now: Micros) -> Micros {
        i64::from(self.next.since(tick)) * self.tick_length - (self.due - now)
    }

    pub(super) fn due(&self) -> Micros {
        self.due
    }

    pub(super) fn frame(&self) -> Micros {
        self.frame
    }

    fn offset(&self) -> Micros {
        self.due - self.count * self.tick_length
    }

    /// Leaves out all but the last of the ticks that are due, and keeps the offset.
    fn skip_to(&mut self, now: Micros) {
        let ticks = ((now - self.due) / self.tick_length).max(0);
        self.next = self.next + ticks as u32;
        self.count += ticks;
        self.due += ticks * self.tick_length;
    }
}

/// The buffer on a perfect link: one command frame.
fn margin(tick_length: Micros) -> Micros {
    tick_length.max(10 * MS)
}
