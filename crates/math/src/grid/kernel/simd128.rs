//! Four bodies at a time, in WebAssembly.

use core::arch::wasm32::*;

use bytemuck::cast;

use super::blocks::{KEPT_BYTES, block_runs, halves};
use crate::grid::index::{Index, Lanes, Probe};

/// All ones in the lanes where `probe` touches the body.
#[inline]
fn hits(probe: Probe, [x, y, radius, groups]: [[u32; 4]; 4]) -> v128 {
    let dx = i32x4_sub(cast(x), i32x4_splat(probe.x));
    let dy = i32x4_sub(cast(y), i32x4_splat(probe.y));
    let reach = i32x4_add(cast(radius), i32x4_splat(probe.radius));
    let slack =
        |square: fn(v128) -> v128| i64x2_sub(square(reach), i64x2_add(square(dx), square(dy)));
    let low = slack(|lanes| i64x2_extmul_low_i32x4(lanes, lanes));
    let high = slack(|lanes| i64x2_extmul_high_i32x4(lanes, lanes));
    let zero = i32x4_splat(0);
    let near = i32x4_ge(i32x4_shuffle::<1, 3, 5, 7>(low, high), zero);
    v128_andnot(near, i32x4_eq(v128_and(cast(groups), u32x4_splat(probe.groups)), zero))
}

pub(super) fn select(index: &Index, probe: Probe, values: &[Lanes], found: &mut [u32]) -> usize {
    let mut count = 0;
    for run in block_runs(index, probe) {
        for (block, values) in index.blocks(run.clone()).zip(&values[run]) {
            for (half, values) in halves(block).into_iter().zip(cast::<_, [v128; 2]>(*values)) {
                let hits = i32x4_bitmask(hits(probe, half));
                let packed: [u32; 4] =
                    cast(u8x16_swizzle(values, cast(KEPT_BYTES[usize::from(hits % 16)])));
                found[count..][..4].copy_from_slice(&packed);
                count += hits.count_ones() as usize;
            }
        }
    }
    count
}

pub(super) fn mark(index: &Index, probe: Probe, teams: u32, seen_by: &mut [Lanes]) {
    let teams = u32x4_splat(teams);
    for run in block_runs(index, probe) {
        for (block, seen_by) in index.blocks(run.clone()).zip(&mut seen_by[run]) {
            for (half, seen_by) in
                halves(block).into_iter().zip(bytemuck::cast_mut::<_, [v128; 2]>(seen_by))
            {
                *seen_by = v128_or(*seen_by, v128_and(hits(probe, half), teams));
            }
        }
    }
}
