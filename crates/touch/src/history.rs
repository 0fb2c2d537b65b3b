use core::time::Duration;
use std::collections::VecDeque;

/// More fingers than this are ignored.
pub(crate) const MAX_FINGERS: usize = 16;
/// How many lifted fingers are remembered.
const MAX_LIFTED: usize = 4 * MAX_FINGERS;

/// What is known to be over, so that a late or doubled event cannot bring a finger back.
#[derive(Clone, Debug, Default)]
pub(crate) struct History {
    lifted: VecDeque<(u64, Duration)>,
    live: Vec<u64>,
    live_at: Duration,
}

impl History {
    pub(crate) fn record_lift(&mut self, finger: u64, time: Duration) {
        if self.lifted.len() == MAX_LIFTED {
            self.lifted.pop_front();
        }
        self.lifted.push_back((finger, time));
    }

    pub(crate) fn record_live(&mut self, fingers: &[u64], time: Duration) {
        if time >= self.live_at {
            // An id that is back on the list is a new touch, and all from before its absence is over.
            for &finger in fingers.iter().take(MAX_FINGERS) {
                if !self.live.contains(&finger) && self.live_at < time {
                    self.record_lift(finger, self.live_at);
                }
            }
            self.live.clear();
            self.live.extend(fingers.iter().take(MAX_FINGERS));
            self.live_at = time;
        }
    }

    /// Whether the touch that `finger` was making at `time` has ended since.
    pub(crate) fn has_ended(&self, finger: u64, time: Duration) -> bool {
        (time < self.live_at && !self.live.contains(&finger))
            || self.lifted.iter().any(|&(lifted, at)| lifted == finger && time <= at)
    }
}
