//! The two loops that every query is made of, once for each instruction set.
//!
//! All forms compute `(r₁ + r₂)² − dx² − dy²` exactly in 64 bits, so they cannot disagree.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod blocks;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod neon;
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

use super::index::{Index, Lanes, Probe};

/// The loops in one instruction set, which this machine is known to have.
#[derive(Clone, Copy)]
pub(super) struct Kernel {
    name: &'static str,
    select: unsafe fn(&Index, Probe, &[Lanes], &mut [u32]) -> usize,
    mark: unsafe fn(&Index, Probe, u32, &mut [Lanes]),
}

impl Kernel {
    pub(super) const SCALAR: Self =
        Self { name: "scalar", select: scalar::select, mark: scalar::mark };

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
            _ => Self::SCALAR,
        }
    }

    pub(super) fn name(self) -> &'static str {
        self.name
    }

    /// Copies `values` of the slots that `probe` touches to the front of `found`, and counts them.
    #[inline]
    pub(super) fn select(
        self,
        index: &Index,
        probe: Probe,
        values: &[Lanes],
        found: &mut [u32],
    ) -> usize {
        // SAFETY: its only requirement is its instruction set, which `fastest` detected.
        unsafe { (self.select)(index, probe, values, found) }
    }

    /// Adds the bits of `teams` to `seen_by`, at the slots that `probe` touches.
    #[inline]
    pub(super) fn mark(self, index: &Index, probe: Probe, teams: u32, seen_by: &mut [Lanes]) {
        // SAFETY: its only requirement is its instruction set, which `fastest` detected.
        unsafe { (self.mark)(index, probe, teams, seen_by) }
    }
}
