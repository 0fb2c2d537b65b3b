//! Which connections need attention, so that the server never looks at the others.

use core::cmp::Reverse;
use core::time::Duration;
use std::collections::{BinaryHeap, VecDeque};

#[derive(Clone, Copy, Default)]
struct Entry {
    ready: bool,
    /// The slot's one live alarm. Its other entries in the heap are skipped.
    alarm: Option<Duration>,
}

#[derive(Default)]
pub(super) struct Agenda {
    entries: Vec<Entry>,
    ready: VecDeque<u16>,
    alarms: BinaryHeap<Reverse<(Duration, u16)>>,
}

impl Agenda {
    /// Has the slot looked at in the next poll.
    pub(super) fn wake(&mut self, slot: u16) {
        if !core::mem::replace(&mut self.entry(slot).ready, true) {
            self.ready.push_back(slot);
        }
    }

    /// Has the slot looked at no later than then. A busy connection puts its deadline off with each
    /// packet; that costs nothing, as the early alarm stays and is set again when it rings.
    pub(super) fn wake_by(&mut self, slot: u16, deadline: Duration) {
        let entry = self.entry(slot);
        if entry.alarm.is_none_or(|alarm| deadline < alarm) {
            entry.alarm = Some(deadline);
            self.alarms.push(Reverse((deadline, slot)));
        }
    }

    /// The next slot to look at.
    pub(super) fn pop(&mut self, now: Duration) -> Option<u16> {
        while let Some(&Reverse((deadline, slot))) =
            self.alarms.peek().filter(|Reverse((deadline, _))| *deadline <= now)
        {
            self.alarms.pop();
            if self.entry(slot).alarm.take_if(|alarm| *alarm == deadline).is_some() {
                self.wake(slot);
            }
        }
        let slot = self.ready.pop_front()?;
        self.entry(slot).ready = false;
        Some(slot)
    }

    pub(super) fn next_at(&self, now: Duration) -> Option<Duration> {
        if self.ready.is_empty() {
            self.alarms.peek().map(|Reverse((deadline, _))| now.max(*deadline))
        } else {
            Some(now)
        }
    }

    fn entry(&mut self, slot: u16) -> &mut Entry {
        let index = usize::from(slot);
        if self.entries.len() <= index {
            self.entries.resize(index + 1, Entry::default());
        }
        &mut self.entries[index]
    }
}
