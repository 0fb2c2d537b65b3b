//! Numbers and bytes as they travel: big-endian, and never read past the end.

/// The largest value of a [short](put_short).
pub(crate) const MAX_SHORT: usize = 0x7fff;

/// A cursor over bytes from outside. Each read gives `None` when too few are left.
pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub(crate) fn rest(&mut self) -> &'a [u8] {
        core::mem::take(&mut self.0)
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.bytes(N)?.try_into().ok()
    }

    pub(crate) fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_be_bytes)
    }

    pub(crate) fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_be_bytes)
    }

    pub(crate) fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
    }

    pub(crate) fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_be_bytes)
    }

    pub(crate) fn short(&mut self) -> Option<usize> {
        let first = usize::from(self.u8()?);
        if first < 0x80 { Some(first) } else { Some((first & 0x7f) << 8 | usize::from(self.u8()?)) }
    }
}

/// Appends a value of 15 bits: one byte below 128, otherwise two with the top bit set.
pub(crate) fn put_short(out: &mut Vec<u8>, value: usize) {
    debug_assert!(value <= MAX_SHORT);
    if value >= 0x80 {
        out.push(0x80 | (value >> 8) as u8);
    }
    out.push(value as u8);
}

/// The first number at or after `start` whose low 16 bits are `low`. Counters are 64 bits wide at
/// both ends and only their low bits travel, so that nothing ever wraps.
pub(crate) fn widen(low: u16, start: u64) -> u64 {
    start + u64::from(low.wrapping_sub(start as u16))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_short_reads_back() {
        let mut bytes = Vec::new();
        (0..=MAX_SHORT).for_each(|value| put_short(&mut bytes, value));
        let mut reader = Reader(&bytes);
        assert!((0..=MAX_SHORT).all(|value| reader.short() == Some(value)));
        assert_eq!(reader.short(), None);
    }

    #[test]
    fn widening_carries_across_every_power_of_two() {
        for bits in [16, 32, 48] {
            let edge = 1_u64 << bits;
            assert_eq!(widen(0xfffe, edge - 3), edge - 2);
            assert_eq!(widen(2, edge - 3), edge + 2);
        }
    }
}
