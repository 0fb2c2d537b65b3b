//! Queued bytes, held in one allocation that is reused.

use core::ops::Range;
use std::collections::VecDeque;

/// What an emptied queue keeps of its memory: enough that a game's traffic never allocates.
pub(super) const KEPT_BYTES: usize = 16 << 10;

/// A range of the queue, in two parts because it may wrap round.
pub(super) fn parts(queue: &VecDeque<u8>, range: Range<usize>) -> [&[u8]; 2] {
    let (front, back) = queue.as_slices();
    let split = front.len();
    [
        &front[range.start.min(split)..range.end.min(split)],
        &back[range.start.saturating_sub(split)..range.end.saturating_sub(split)],
    ]
}
