//! How busy a loop is, and so whether it can take another match. It has no clock.

use std::time::Duration;

/// Long enough to hold many ticks, and that one slow round does not close a node.
const WINDOW: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Default)]
pub(super) struct Load {
    /// The rooms that are open now.
    pub rooms: usize,
    /// The share of the last window in which the loop was not asleep. That is by the wall clock, so
    /// a core that something else is using counts too.
    pub busy: f64,
    /// That share, for each room that there was.
    busy_a_room: f64,
    /// Of this window: its length, the time awake, and the most rooms.
    so_far: (Duration, Duration, usize),
}

impl Load {
    pub(super) fn record(&mut self, asleep: Duration, awake: Duration, rooms: usize) {
        let (length, worked, most_rooms) = self.so_far;
        self.so_far = (length + asleep + awake, worked + awake, most_rooms.max(rooms));
        if self.so_far.0 >= WINDOW {
            let (length, worked, most_rooms) = std::mem::take(&mut self.so_far);
            self.busy = worked.div_duration_f64(length);
            self.busy_a_room = if most_rooms == 0 { 0.0 } else { self.busy / most_rooms as f64 };
        }
    }

    /// Whether it would stay under `most_busy`, if every room that has opened since the last window,
    /// and one more, cost what the others did. An empty loop always has room.
    pub(super) fn has_room(&self, most_busy: Option<f64>) -> bool {
        let expected = self.busy_a_room * (self.rooms + 1) as f64;
        self.rooms == 0 || most_busy.is_none_or(|most| expected <= most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_of_rooms_is_refused_before_its_cost_has_been_measured() {
        let mut load = Load::default();
        (0..125).for_each(|_| load.record(Duration::from_millis(12), Duration::from_millis(4), 10));
        let has_room = |rooms| Load { rooms, ..load }.has_room(Some(0.79));
        assert_eq!((load.busy, [10, 30, 31].map(has_room)), (0.25, [true, true, false]));
        assert!(Load { rooms: 1000, ..load }.has_room(None));
    }
}
