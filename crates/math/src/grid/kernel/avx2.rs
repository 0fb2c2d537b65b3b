//! Eight bodies at a time, on x86-64.

use core::arch::x86_64::*;

use bytemuck::cast;

use super::Query;
use super::blocks::{self, Block, KEPT_LANES};
use crate::grid::index::{Lanes, Probe};

/// Lanes whose sign bit is set where `probe` misses the body.
#[inline]
#[target_feature(enable = "avx2")]
fn misses(probe: Probe, [x, y, radius, groups]: Block) -> __m256i {
    let dx = _mm256_sub_epi32(cast(*x), _mm256_set1_epi32(probe.x));
    let dy = _mm256_sub_epi32(cast(*y), _mm256_set1_epi32(probe.y));
    let reach = _mm256_add_epi32(cast(*radius), _mm256_set1_epi32(probe.radius));
    // The widening multiply reads only even lanes, so the odd ones get a second pass.
    let square = |lanes| _mm256_mul_epi32(lanes, lanes);
    let slack =
        |dx, dy, reach| _mm256_sub_epi64(square(reach), _mm256_add_epi64(square(dx), square(dy)));
    let odd = |lanes| _mm256_shuffle_epi32::<0b11_11_01_01>(lanes);
    let high_halves = _mm256_blend_epi32::<0b1010_1010>(
        odd(slack(dx, dy, reach)),
        slack(odd(dx), odd(dy), odd(reach)),
    );
    let shared = _mm256_and_si256(cast(*groups), _mm256_set1_epi32(probe.groups as i32));
    _mm256_or_si256(high_halves, _mm256_cmpeq_epi32(shared, _mm256_setzero_si256()))
}

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn select(query: Query, values: &[Lanes], found: &mut [u32]) -> usize {
    let test = |probe, block: Block| !_mm256_movemask_ps(cast(misses(probe, block))) as u8;
    blocks::select(query, values, found, test, |hits, values, room| {
        let order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(cast(KEPT_LANES[usize::from(hits)])));
        *room = cast(_mm256_permutevar8x32_epi32(cast(*values), order));
    })
}

#[target_feature(enable = "avx2")]
pub(super) fn mark(query: Query, teams: u32, seen_by: &mut [Lanes]) {
    let teams = _mm256_set1_epi32(teams as i32);
    blocks::mark(query, seen_by, |probe, block, seen_by| {
        let seen = _mm256_andnot_si256(_mm256_srai_epi32::<31>(misses(probe, block)), teams);
        *seen_by = cast(_mm256_or_si256(cast(*seen_by), seen));
    });
}
