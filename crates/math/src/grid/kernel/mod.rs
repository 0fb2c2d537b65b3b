//! The two loops that every query is made of, once for each instruction set.
//!
//! All forms compute `(r₁ + r₂)² − dx² − dy²` exactly in 64 bits, so they cannot disagree.

#![allow(unsafe_code, reason = "an instruction set is chosen at run time")]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod blocks;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

use super::index::{Index, Lanes, Probe};

/// How many block numbers are listed at once, wanted or not.
pub(super) const LIST_STEP: usize = 16;

/// What a kernel is asked, and its scratch memory.
pub(super) struct Query<'a> {
    pub(super) index: &'a Index,
    pub(super) probe: Probe,
    /// Room for the number of every block, and [`LIST_STEP`] more.
    pub(super) block_list: &'a mut [u32],
}

/// The loops in one instruction set, which this machine is known to have.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    name: &'static str,
    select: unsafe fn(Query, &[Lanes], &mut [u32]) -> usize,
    mark: unsafe fn(Query, u32, &mut [Lanes]),
}

impl Kernel {
    pub(super) const fn scalar<const PLAIN: bool>() -> Self {
        Self { name: "scalar", select: scalar::select::<PLAIN>, mark: scalar::mark::<PLAIN> }
    }

    pub(super) fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
            return Self { name: "avx2", select: avx2::select, mark: avx2::mark };
        }
        #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
        if std::arch::is_aarch64_feature_detected!("neon") {
            return Self { name: "neon", select: neon::select, mark: neon::mark };
        }
        cfg_select! {
            // A wasm module with vector instructions does not load where they are missing.
            all(target_arch = "wasm32", target_feature = "simd128") => {
                Self { name: "simd128", select: simd128::select, mark: simd128::mark }
            }
            _ => Self::scalar::<false>(),
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.name
    }

    /// Copies `values` of the slots that `query` touches to the front of `found`, and counts them.
    #[inline]
    pub(super) fn select(self, query: Query, values: &[Lanes], found: &mut [u32]) -> usize {
        // SAFETY: its only requirement is its instruction set, which `fastest` detected.
        unsafe { (self.select)(query, values, found) }
    }

    /// Adds the bits of `teams` to `seen_by`, at the slots that `query` touches.
    #[inline]
    pub(super) fn mark(self, query: Query, teams: u32, seen_by: &mut [Lanes]) {
        // SAFETY: its only requirement is its instruction set, which `fastest` detected.
        unsafe { (self.mark)(query, teams, seen_by) }
    }
}
