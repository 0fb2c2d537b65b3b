//! Four bodies at a time, in WebAssembly.

use core::arch::wasm32::*;

use bytemuck::cast;

use super::Query;
use super::blocks::{self, Block, half, pack_halves};
use crate::grid::index::{Lanes, Probe};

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

pub(super) fn select(query: Query, values: &[Lanes], found: &mut [u32]) -> usize {
    let test = |probe, block: Block| {
        let bits = |which| i32x4_bitmask(hits(probe, half(block, which)));
        bits(0) | bits(1) << 4
    };
    blocks::select(query, values, found, test, |hits, values, room| {
        pack_halves(hits, values, room, |values, order| {
            cast(u8x16_swizzle(cast(values), cast(order)))
        });
    })
}

pub(super) fn mark(query: Query, teams: u32, seen_by: &mut [Lanes]) {
    let teams = u32x4_splat(teams);
    blocks::mark(query, seen_by, |probe, block, seen_by| {
        let reveal =
            |which, before| v128_or(before, v128_and(hits(probe, half(block, which)), teams));
        let [first, second] = cast(*seen_by);
        *seen_by = cast([reveal(0, first), reveal(1, second)]);
    });
}
