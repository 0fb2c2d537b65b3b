//! The open list of a search.

use core::cmp::Reverse;
use std::collections::BinaryHeap;

const ITEM_BITS: u32 = 24;

/// A priority queue with a limit. A cost and an item share one word, so ties fall the
/// same way whatever the heap's inner workings are.
#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    heap: BinaryHeap<Reverse<u64>>,
    limit: usize,
}

impl Queue {
    /// Empties the queue and makes `room` for so many items. It may grow beyond that, to `limit`.
    pub(super) fn reset(&mut self, room: usize, limit: usize) {
        self.heap.clear();
        self.heap.reserve(room);
        self.limit = limit;
    }

    pub(super) fn is_full(&self) -> bool {
        self.heap.len() >= self.limit
    }

    /// The caller sees to it that the queue is not full.
    pub(super) fn push(&mut self, cost: i64, item: u32) {
        debug_assert!(!self.is_full() && item < 1 << ITEM_BITS);
        let cost = (cost as u64).min(u64::MAX >> ITEM_BITS);
        self.heap.push(Reverse(cost << ITEM_BITS | u64::from(item)));
    }

    pub(super) fn pop(&mut self) -> Option<(i64, u32)> {
        let Reverse(key) = self.heap.pop()?;
        Some(((key >> ITEM_BITS) as i64, key as u32 & ((1 << ITEM_BITS) - 1)))
    }
}
