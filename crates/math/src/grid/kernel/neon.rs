//! Four bodies at a time, on 64-bit ARM.

use core::arch::aarch64::*;

use bytemuck::cast;

use super::Query;
use super::blocks::{self, Block, half, pack_halves};
use crate::grid::index::{Lanes, Probe};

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
pub(super) fn select(query: Query, values: &[Lanes], found: &mut [u32]) -> usize {
    let test = |probe, block: Block| {
        let bits =
            |which, weights: [u32; 4]| vandq_u32(hits(probe, half(block, which)), cast(weights));
        vaddvq_u32(vorrq_u32(bits(0, [1, 2, 4, 8]), bits(1, [16, 32, 64, 128]))) as u8
    };
    blocks::select(query, values, found, test, |hits, values, room| {
        pack_halves(hits, values, room, |values, order| {
            cast(vqtbl1q_u8(cast(values), cast(order)))
        });
    })
}

#[target_feature(enable = "neon")]
pub(super) fn mark(query: Query, teams: u32, seen_by: &mut [Lanes]) {
    let teams = vdupq_n_u32(teams);
    blocks::mark(query, seen_by, |probe, block, seen_by| {
        let reveal =
            |which, before| vorrq_u32(before, vandq_u32(hits(probe, half(block, which)), teams));
        let [first, second] = cast(*seen_by);
        *seen_by = cast([reveal(0, first), reveal(1, second)]);
    });
}
