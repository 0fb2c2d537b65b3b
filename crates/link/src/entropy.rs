//! Secret bytes drawn from a seed, so that a simulated run repeats to the byte.

use core::convert::Infallible;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;
use spake2::rand_core::{TryCryptoRng, TryRng};

/// HMAC-SHA-256, ready for input.
pub(crate) fn mac(key: &[u8; 32]) -> Hmac<Sha256> {
    Hmac::new_from_slice(key).expect("HMAC takes a key of any length")
}

/// HMAC-SHA-256 in counter mode: as unpredictable as its seed.
pub(crate) struct Entropy {
    seed: [u8; 32],
    purpose: &'static str,
    drawn: u64,
}

impl Entropy {
    /// Each purpose has its own stream, so one seed may safely serve several.
    pub(crate) fn new(seed: [u8; 32], purpose: &'static str) -> Self {
        Self { seed, purpose, drawn: 0 }
    }

    pub(crate) fn array<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = [0; N];
        self.fill(&mut bytes);
        bytes
    }

    fn fill(&mut self, bytes: &mut [u8]) {
        for block in bytes.chunks_mut(32) {
            let digest = mac(&self.seed)
                .chain_update(self.purpose)
                .chain_update(self.drawn.to_be_bytes())
                .finalize();
            block.copy_from_slice(&digest.into_bytes()[..block.len()]);
            self.drawn += 1;
        }
    }
}

/// Draws many seeds from one, for an owner of several endpoints. None tells anything of another.
pub struct Seeds(Entropy);

impl Seeds {
    /// The seeds that follow from `seed`.
    pub fn new(seed: [u8; 32]) -> Self {
        Self(Entropy::new(seed, "seeds"))
    }

    /// The next secret bytes.
    pub fn draw<const N: usize>(&mut self) -> [u8; N] {
        self.0.array()
    }
}

impl core::fmt::Debug for Seeds {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Seeds").finish_non_exhaustive()
    }
}

impl snow::types::Random for Entropy {
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), snow::Error> {
        self.fill(bytes);
        Ok(())
    }
}

impl TryRng for Entropy {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(u32::from_be_bytes(self.array()))
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(u64::from_be_bytes(self.array()))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.fill(bytes);
        Ok(())
    }
}

impl TryCryptoRng for Entropy {}
