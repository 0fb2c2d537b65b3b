//! A player's recent inputs: kept to be replayed, and repeated until the server has them.

use std::collections::VecDeque;

use midlane_world::{
    Slots, State, Tick,
    internal::{BitWriter, Record},
};

use crate::{
    message::{InputHeader, MOST_INPUTS, Welcome},
    time::Micros,
};

/// The most ticks that a client keeps, and so predicts beyond a snapshot.
pub(super) const MOST_PREDICTED: u32 = 2 * MOST_INPUTS;

pub(super) struct Made<I> {
    pub(super) input: I,
    /// The clock's offset when it was made; none if that clock has since been replaced.
    pub(super) offset: Option<Micros>,
    /// Of the avatar, as it was last predicted after this input.
    pub(super) fingerprint: u64,
}

pub(super) struct Outbox<I> {
    pub(super) record: Record<I>,
    /// For consecutive ticks, the last of which is `newest`.
    made: VecDeque<Made<I>>,
    newest: Tick,
    /// How many of the newest have never been sent, and how many the server may lack.
    unsent: u32,
    unacknowledged: u32,
    late_ticks: u32,
    rewinds: bool,
}

impl<I: State> Outbox<I> {
    pub(super) fn new(slots: Slots, welcome: &Welcome) -> Self {
        Self {
            record: Record::new(slots),
            made: VecDeque::new(),
            newest: Tick(0),
            unsent: 0,
            unacknowledged: 0,
            late_ticks: welcome.late_ticks.into(),
            rewinds: welcome.rewinds,
        }
    }

    /// Adds the input of `tick`. If the clock has skipped ticks, all before is forgotten.
    pub(super) fn push(&mut self, tick: Tick, made: Made<I>) {
        if tick != self.newest + 1 {
            self.made.clear();
        } else if self.made.len() == MOST_PREDICTED as usize {
            self.made.pop_front();
        }
        self.made.push_back(made);
        self.newest = tick;
        let most = MOST_INPUTS.min(self.made.len() as u32);
        self.unsent = most.min(self.unsent + 1);
        self.unacknowledged = most.min(self.unacknowledged + 1);
    }

    pub(super) fn get_mut(&mut self, tick: Tick) -> Option<&mut Made<I>> {
        let back = usize::try_from(self.newest.since(tick)).ok()?;
        self.made.iter_mut().nth_back(back)
    }

    /// The last input without its presses: what the server guesses for a missing one.
    pub(super) fn held(&self) -> I {
        self.record
            .with_presses(self.made.back().map_or_else(I::zeroed, |made| made.input), &I::zeroed())
    }

    pub(super) fn forget_offsets(&mut self) {
        self.made.iter_mut().for_each(|made| made.offset = None);
    }

    pub(super) fn acknowledge(&mut self, tick: Tick) {
        self.unacknowledged = self.unacknowledged.min(self.newest.since(tick).max(0) as u32);
    }

    /// Writes a message if there is a new input. It repeats the unacknowledged ones that the server
    /// could still use: those within its buffer of `depth_ticks`, and older ones if it takes them late.
    pub(super) fn write(
        &mut self,
        out: &mut BitWriter,
        depth_ticks: u32,
        acknowledged: u16,
        view_delay: u32,
    ) -> bool {
        if self.unsent == 0 {
            return false;
        }
        let in_time = self.unsent + depth_ticks + 1;
        let recent =
            self.made.iter().rev().zip(1..=self.unacknowledged.min(in_time + self.late_ticks));
        let usable = recent.filter(|(made, count)| {
            *count <= in_time || self.rewinds || self.record.has_press(&made.input)
        });
        let count = usable.last().map_or(0, |(_, count)| count).max(self.unsent);

        InputHeader { acknowledged, count, first: self.newest + 1 - count, view_delay }.write(out);
        let mut before = I::zeroed();
        for made in self.made.range(self.made.len() - count as usize..) {
            self.record.write(out, &before, &made.input);
            before = made.input;
        }
        self.unsent = 0;
        true
    }
}
