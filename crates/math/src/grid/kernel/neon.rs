//! Four bodies at a time, on 64-bit ARM.

use core::arch::aarch64::*;

use bytemuck::cast;

use super::blocks::{KEPT_BYTES, block_runs, halves};
use crate::grid::index::{Index, Lanes, Probe};

/// All ones in the lanes where `probe` touches the body.
#[inline]
#[target_feature(enable = "neon")]
fn hits(probe: Probe, [x, y, radius, groups]: [[u32; 4]; 4]) -> uint32x4_t {
    let dx = vsubq_s32(cast(x), vdupq_n_s32(probe.x));
    let dy = vsubq_s32(cast(y), vdupq_n_s32(probe.y));
    let reach = vaddq_s32(cast(radius), vdupq_n_s32(probe.radius));
    let slack = |dx, dy, reach| vmlsl_s32(vmlsl_s32(vmull_s32(reach, reach), dx, dx), dy, dy);
    let low = slack(vget_low_s32(dx), vget_low_s32(dy), vget_low_s32(reach));
    let high = slack(vget_high_s32(dx), vget_high_s32(dy), vget_high_s32(reach));
    let high_halves = vuzp2q_s32(vreinterpretq_s32_s64(low), vreinterpretq_s32_s64(high));
    vandq_u32(vcgezq_s32(high_halves), vtstq_u32(cast(groups), vdupq_n_u32(probe.groups)))
}

#[target_feature(enable = "neon")]
pub(super) fn select(index: &Index, probe: Probe, values: &[Lanes], found: &mut [u32]) -> usize {
    let mut count = 0;
    for run in block_runs(index, probe) {
        for (block, values) in index.blocks(run.clone()).zip(&values[run]) {
            for (half, values) in halves(block).into_iter().zip(cast::<_, [uint8x16_t; 2]>(*values))
            {
                let hits = vaddvq_u32(vandq_u32(hits(probe, half), cast([1_u32, 2, 4, 8])));
                let packed: [u32; 4] =
                    cast(vqtbl1q_u8(values, cast(KEPT_BYTES[hits as usize % 16])));
                found[count..][..4].copy_from_slice(&packed);
                count += hits.count_ones() as usize;
            }
        }
    }
    count
}

#[target_feature(enable = "neon")]
pub(super) fn mark(index: &Index, probe: Probe, teams: u32, seen_by: &mut [Lanes]) {
    let teams = vdupq_n_u32(teams);
    for run in block_runs(index, probe) {
        for (block, seen_by) in index.blocks(run.clone()).zip(&mut seen_by[run]) {
            for (half, seen_by) in
                halves(block).into_iter().zip(bytemuck::cast_mut::<_, [uint32x4_t; 2]>(seen_by))
            {
                *seen_by = vorrq_u32(*seen_by, vandq_u32(hits(probe, half), teams));
            }
        }
    }
}
