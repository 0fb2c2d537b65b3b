//! What the vector forms share: everything but the arithmetic.

#![allow(dead_code, reason = "each instruction set uses its own part")]

use core::hint::select_unpredictable;

use super::{LIST_STEP, Query};
use crate::grid::index::{Index, Lanes, Probe, WIDTH, flat};

/// The `[x, y, radius, groups]` of eight bodies.
pub(super) type Block<'a> = [&'a Lanes; 4];

/// Selects with `test`, which gives a bit for each body that is touched, and `pack`, which moves
/// those bodies' values to the front.
#[inline(always)]
pub(super) fn select(
    query: Query,
    values: &[Lanes],
    found: &mut [u32],
    test: impl Fn(Probe, Block) -> u8,
    pack: impl Fn(u8, &Lanes, &mut [u32; WIDTH]),
) -> usize {
    let Query { index, probe, block_list } = query;
    let (block, values) = (blocks_of(index), &values[..index.x.len()]);
    let mut count = 0;
    for &number in list_blocks(index, probe, block_list) {
        let hits = test(probe, block(number as usize));
        let room = (&mut found[count..count + WIDTH]).try_into().expect("it is a block long");
        pack(hits, &values[number as usize], room);
        count += hits.count_ones() as usize;
    }
    count
}

/// Calls `reveal` with each block in reach and its part of `seen_by`.
#[inline(always)]
pub(super) fn mark(query: Query, seen_by: &mut [Lanes], reveal: impl Fn(Probe, Block, &mut Lanes)) {
    let Query { index, probe, block_list } = query;
    let (block, seen_by) = (blocks_of(index), &mut seen_by[..index.x.len()]);
    for &number in list_blocks(index, probe, block_list) {
        reveal(probe, block(number as usize), &mut seen_by[number as usize]);
    }
}

/// The numbers of the blocks that `probe` can reach.
///
/// They are listed first and visited after. A loop for each row would end where no processor can
/// predict, and that costs more than testing the row's bodies does.
#[inline(always)]
fn list_blocks<'a>(index: &Index, probe: Probe, list: &'a mut [u32]) -> &'a [u32] {
    let (numbers, mut len) = (flat(&index.slot_numbers), 0);
    for run in index.runs(probe) {
        let (first, end) = (run.start / WIDTH, run.end.div_ceil(WIDTH));
        list[len..len + LIST_STEP].copy_from_slice(&numbers[first..first + LIST_STEP]);
        if end - first > LIST_STEP {
            core::hint::cold_path();
            list[len..len + end - first].copy_from_slice(&numbers[first..end]);
        }
        len += select_unpredictable(run.is_empty(), 0, end - first);
    }
    &list[..len]
}

#[inline(always)]
fn blocks_of<'a>(index: &'a Index) -> impl Fn(usize) -> Block<'a> {
    // Cut to one length, so that one bounds check serves all four.
    let cut = |column: &'a [Lanes]| &column[..index.x.len()];
    let (x, y, radius, groups) =
        (cut(&index.x), cut(&index.y), cut(&index.radius), cut(&index.groups));
    move |number| [&x[number], &y[number], &radius[number], &groups[number]]
}

/// The first four bodies of a block, or the last four.
#[inline(always)]
pub(super) fn half([x, y, radius, groups]: Block, which: usize) -> [[u32; 4]; 4] {
    let half = |field: &Lanes| bytemuck::cast::<_, [[u32; 4]; 2]>(*field)[which];
    [half(x), half(y), half(radius), half(groups)]
}

/// Packs a block in two halves, with a `shuffle` of 16 bytes.
#[inline(always)]
pub(super) fn pack_halves(
    hits: u8,
    values: &Lanes,
    room: &mut [u32; WIDTH],
    shuffle: impl Fn([u32; 4], [u8; 16]) -> [u32; 4],
) {
    let [first, second] = bytemuck::cast(*values);
    let (low, high) = (usize::from(hits & 0xf), usize::from(hits >> 4));
    room[..4].copy_from_slice(&shuffle(first, KEPT_BYTES[low]));
    room[low.count_ones() as usize..][..4].copy_from_slice(&shuffle(second, KEPT_BYTES[high]));
}

/// For each set of eight lanes, the shuffle that moves those lanes to the front.
pub(super) static KEPT_LANES: [[u8; 8]; 256] = packing_shuffles(1);

/// For each set of four lanes, the shuffle that moves those lanes' bytes to the front.
static KEPT_BYTES: [[u8; 16]; 16] = packing_shuffles(4);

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
