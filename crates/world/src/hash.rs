//! XXH3, with the widest vector instructions that each target offers.

/// A fast 64-bit hash that is the same on every machine. It finds accidents, not forgeries.
#[inline]
pub fn hash_bytes(bytes: &[u8]) -> u64 {
    #[cfg(not(target_family = "wasm"))]
    return twox_hash::XxHash3_64::oneshot(bytes);
    #[cfg(target_family = "wasm")]
    return xxhash_rust::xxh3::xxh3_64(bytes);
}
