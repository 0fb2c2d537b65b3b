//! What the vector forms share.

#![allow(dead_code, reason = "each instruction set uses its own part")]

use core::ops::Range;

use crate::grid::index::{Index, Lanes, Probe, WIDTH};

/// The runs that `probe` can reach, rounded out to whole blocks.
#[inline(always)]
pub(super) fn block_runs(index: &Index, probe: Probe) -> impl Iterator<Item = Range<usize>> {
    index.runs(probe).map(|run| run.start / WIDTH..run.end.div_ceil(WIDTH))
}

/// The first four bodies of a block, and the last four.
#[inline(always)]
pub(super) fn halves(block: [&Lanes; 4]) -> [[[u32; 4]; 4]; 2] {
    [0, 1].map(|half| block.map(|field| bytemuck::cast::<_, [[u32; 4]; 2]>(*field)[half]))
}

/// For each set of eight lanes, the shuffle that moves those lanes to the front.
pub(super) static KEPT_LANES: [[u8; 8]; 256] = packing_shuffles(1);

/// For each set of four lanes, the shuffle that moves those lanes' bytes to the front.
pub(super) static KEPT_BYTES: [[u8; 16]; 16] = packing_shuffles(4);

const fn packing_shuffles<const LEN: usize, const SETS: usize>(
    parts_per_lane: usize,
) -> [[u8; LEN]; SETS] {
    let mut shuffles = [[0; LEN]; SETS];
    let mut set = 0;
    while set < SETS {
        let (mut from, mut to) = (0, 0);
        while from < LEN {
            shuffles[set][to] = from as u8;
            to += (set >> (from / parts_per_lane)) & 1;
            from += 1;
        }
        set += 1;
    }
    shuffles
}
