//! Randomness for what is only seen or heard.

use midlane_math::Rng;

/// A stream of random numbers for sparks, scenery and the pitch of a sound.
///
/// Rules cannot reach it. It exists only in a build with a window, which the rules' own build and
/// a server's are not; and it yields only floats, which state refuses.
#[derive(Clone, Debug)]
pub struct CosmeticRng(Rng);

impl CosmeticRng {
    /// A stream that is the same for the same seed, so that scenery can be too.
    pub fn new(seed: u64) -> Self {
        Self(Rng::new(seed, 0, 0, 0))
    }

    /// At least 0 and under 1.
    pub fn unit(&mut self) -> f32 {
        const STEPS: u32 = 1 << f32::MANTISSA_DIGITS;
        self.0.below(STEPS) as f32 / STEPS as f32
    }

    /// From `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolls_fill_their_range_evenly() {
        let (mut rng, mut counts) = (CosmeticRng::new(1), [0; 4]);
        (0..4000).for_each(|_| counts[(rng.between(-2.0, 2.0) + 2.0) as usize] += 1);
        assert!(counts.iter().all(|count| (900..1100).contains(count)), "{counts:?}");
    }
}
