//! Randomness for rules.

use core::ops::Range;

use crate::{Angle, Fx, Vec2};

/// Random numbers that depend only on a seed, a tick, an entity and a purpose.
///
/// Make one where a roll is needed, and drop it. With no stream to share, a client that sees only
/// part of the world rolls what the server rolls, and a new roll disturbs no other.
///
/// The generator is SplitMix64. It is not a cipher: keep a secret seed's full outputs from players.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rng(u64);

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

const fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Rng {
    /// The rolls of `entity` on `tick`. `purpose` keeps, say, a critical hit apart from a dodge.
    #[inline]
    pub const fn new(seed: u64, tick: u32, entity: u32, purpose: u32) -> Self {
        let of_match = mix(seed.wrapping_add(GOLDEN_GAMMA));
        let of_moment = mix(of_match ^ ((tick as u64) << 32 | entity as u64));
        Self(mix(of_moment ^ purpose as u64))
    }

    /// 64 random bits.
    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        mix(self.0)
    }

    /// 32 random bits.
    #[inline]
    pub const fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    /// A number under `bound`, or 0 if `bound` is 0. The bias is under one part in 2³².
    #[inline]
    pub const fn below(&mut self, bound: u32) -> u32 {
        ((self.next_u64() as u128 * bound as u128) >> 64) as u32
    }

    /// A number in `range`, or its start if it is empty.
    #[inline]
    pub const fn range(&mut self, range: Range<i32>) -> i32 {
        let count = if range.start < range.end { range.end.abs_diff(range.start) } else { 0 };
        range.start.wrapping_add_unsigned(self.below(count))
    }

    /// At least 0 and under 1.
    #[inline]
    pub const fn unit(&mut self) -> Fx {
        self.between(Fx::ZERO, Fx::ONE)
    }

    /// At least `low` and under `high`, or `low` if there is no such number.
    #[inline]
    pub const fn between(&mut self, low: Fx, high: Fx) -> Fx {
        Fx::from_raw(self.range(low.raw()..high.raw()))
    }

    /// True with this probability: never at 0, always at 1.
    #[inline]
    pub const fn chance(&mut self, probability: Fx) -> bool {
        self.unit().raw() < probability.raw()
    }

    /// Any direction.
    #[inline]
    pub const fn angle(&mut self) -> Angle {
        Angle::from_raw(self.next_u32() as u16)
    }

    /// A point spread evenly over the disc of this radius around the origin.
    pub fn in_circle(&mut self, radius: Fx) -> Vec2 {
        self.angle().direction() * (radius * self.unit().sqrt())
    }

    /// One of `items`, unless there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// Rolls in 32 bits, so that 32-bit and 64-bit machines agree.
    fn index(&mut self, len: usize) -> usize {
        self.below(u32::try_from(len).unwrap_or(u32::MAX)) as usize
    }
}
