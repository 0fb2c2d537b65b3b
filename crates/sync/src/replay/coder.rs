//! An adaptive binary range coder.
//!
//! It compresses each value as it comes, so no tick pays for a block, and its state is a few bytes
//! for each field. A damaged byte spoils only what follows it, which is how damage gets its tick.

const CHANCE_BITS: u32 = 12;
/// A chance moves a sixteenth of the way towards each bit that it sees.
const ADAPTATION: u32 = 4;
const LEAST_RANGE: u32 = 1 << 24;

/// How likely a bit is to be zero, learnt from those before it.
#[derive(Clone, Copy)]
pub(super) struct Chance(u16);

impl Chance {
    pub(super) const EVEN: Self = Self(1 << (CHANCE_BITS - 1));

    /// The share of `range` that stands for a zero.
    #[inline]
    fn split(self, range: u32) -> u32 {
        (range >> CHANCE_BITS) * u32::from(self.0)
    }

    #[inline]
    fn learn(&mut self, bit: bool) {
        match bit {
            true => self.0 -= self.0 >> ADAPTATION,
            false => self.0 += ((1 << CHANCE_BITS) - self.0) >> ADAPTATION,
        }
    }
}

/// What has been learnt of the sizes of some kind of number.
#[derive(Clone, Copy)]
pub(super) struct Sizes([Chance; 32]);

impl Sizes {
    pub(super) const NEW: Self = Self([Chance::EVEN; 32]);
}

/// Either direction. Each method takes the value to write, which a reader ignores, and returns the
/// value that was written, so one function defines a format for both.
pub(super) trait Coder {
    /// Whether the values passed in mean anything.
    const WRITES: bool;

    fn bit(&mut self, chance: &mut Chance, bit: bool) -> bool;

    /// The low `width` bits, at most 16, of a value that cannot be foreseen.
    fn raw(&mut self, value: u32, width: u32) -> u32;

    /// A number above zero: its size, which is learnt, and then its bits.
    #[inline]
    fn positive(&mut self, sizes: &mut Sizes, value: u32) -> u32 {
        let size = value.max(1).ilog2();
        let mut node = 1;
        for place in (0..5).rev() {
            node = 2 * node + usize::from(self.bit(&mut sizes.0[node], size >> place & 1 == 1));
        }
        let size = node as u32 - 32;
        let high = self.raw(value >> 16, size.saturating_sub(16));
        1 << size | high << 16 | self.raw(value, size.min(16))
    }

    /// A number below `u32::MAX` that is often zero.
    #[inline]
    fn count(&mut self, sizes: &mut Sizes, value: u32) -> u32 {
        if self.bit(&mut sizes.0[0], value > 0) { self.positive(sizes, value) } else { 0 }
    }
}

#[derive(Clone)]
pub(super) struct Encoder {
    bytes: Vec<u8>,
    low: u32,
    range: u32,
}

impl Encoder {
    pub(super) fn new() -> Self {
        Self { bytes: Vec::new(), low: 0, range: u32::MAX }
    }

    /// All that was written. It starts again.
    pub(super) fn finish(&mut self) -> Vec<u8> {
        let Self { mut bytes, low, .. } = core::mem::replace(self, Self::new());
        bytes.extend(low.to_be_bytes());
        bytes
    }

    #[inline]
    fn narrow(&mut self, skipped: u32, range: u32) {
        let (low, carries) = self.low.overflowing_add(skipped);
        (self.low, self.range) = (low, range);
        if carries {
            for byte in self.bytes.iter_mut().rev() {
                *byte = byte.wrapping_add(1);
                if *byte != 0 {
                    break;
                }
            }
        }
        while self.range < LEAST_RANGE {
            self.bytes.push((self.low >> 24) as u8);
            self.low <<= 8;
            self.range <<= 8;
        }
    }
}

impl Coder for Encoder {
    const WRITES: bool = true;

    #[inline]
    fn bit(&mut self, chance: &mut Chance, bit: bool) -> bool {
        let split = chance.split(self.range);
        let (skipped, range) = if bit { (split, self.range - split) } else { (0, split) };
        self.narrow(skipped, range);
        chance.learn(bit);
        bit
    }

    #[inline]
    fn raw(&mut self, value: u32, width: u32) -> u32 {
        let (value, range) = (value & !(!0 << width), self.range >> width);
        self.narrow(value * range, range);
        value
    }
}

/// Reads any bytes without a panic. It holds a place in them and not a borrow, to be kept.
#[derive(Clone, Copy)]
pub(super) struct Place {
    position: usize,
    code: u32,
    range: u32,
}

pub(super) struct Decoder<'a> {
    bytes: &'a [u8],
    pub(super) place: Place,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        let code = bytes.first_chunk().map_or(0, |&first| u32::from_be_bytes(first));
        Self::resume(bytes, Place { position: 4, code, range: u32::MAX })
    }

    pub(super) fn resume(bytes: &'a [u8], place: Place) -> Self {
        Self { bytes, place }
    }

    /// Whether it has read past the end, so that the latest values mean nothing.
    pub(super) fn has_run_out(&self) -> bool {
        self.place.position > self.bytes.len()
    }

    #[inline]
    fn narrow(&mut self, skipped: u32, range: u32) {
        let place = &mut self.place;
        (place.code, place.range) = (place.code - skipped, range);
        while place.range < LEAST_RANGE {
            let byte = self.bytes.get(place.position).copied().unwrap_or(0);
            place.code = place.code << 8 | u32::from(byte);
            place.range <<= 8;
            place.position += 1;
        }
    }
}

impl Coder for Decoder<'_> {
    const WRITES: bool = false;

    #[inline]
    fn bit(&mut self, chance: &mut Chance, _: bool) -> bool {
        let split = chance.split(self.place.range);
        let bit = self.place.code >= split;
        let (skipped, range) = if bit { (split, self.place.range - split) } else { (0, split) };
        self.narrow(skipped, range);
        chance.learn(bit);
        bit
    }

    #[inline]
    fn raw(&mut self, _: u32, width: u32) -> u32 {
        if width == 0 {
            return 0;
        }
        let range = self.place.range >> width;
        let value = (self.place.code / range).min(!(!0 << width));
        self.narrow(value * range, range);
        value
    }
}

#[cfg(test)]
mod tests {
    use midlane_math::Rng;

    use super::*;

    fn code(coder: &mut impl Coder, values: &[u32]) -> Vec<u32> {
        let mut sizes = Sizes::NEW;
        values.iter().map(|&value| coder.count(&mut sizes, value)).collect()
    }

    #[test]
    fn numbers_of_every_size_come_back_from_exactly_the_bytes_written() {
        for seed in 0..200 {
            let mut rng = Rng::new(seed, 0, 0, 0);
            let values: Vec<_> = (0..500).map(|_| rng.below(u32::MAX) >> rng.below(32)).collect();
            let mut encoder = Encoder::new();
            code(&mut encoder, &values);
            let bytes = encoder.finish();

            for (len, is_short) in [(bytes.len(), false), (bytes.len() - 1, true)] {
                let mut decoder = Decoder::new(&bytes[..len]);
                let read = code(&mut decoder, &[0; 500]);
                assert_eq!(decoder.has_run_out(), is_short, "seed {seed}");
                assert!(is_short || read == values, "seed {seed}");
            }
        }
    }

    #[test]
    fn a_value_that_never_changes_costs_under_a_hundredth_of_a_bit() {
        let mut encoder = Encoder::new();
        code(&mut encoder, &[0; 80_000]);
        assert!(encoder.finish().len() < 100);
    }
}
