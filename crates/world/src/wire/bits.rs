//! Streams of bits, lowest first.

use core::ops::Range;

/// A message was cut short, or held a value that its writer cannot produce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed message")]
pub struct Malformed;

/// Collects bits. It keeps its memory when cleared.
#[derive(Clone, Debug, Default)]
pub struct BitWriter {
    words: Vec<u64>,
    /// The last `len % 64` bits.
    partial: u64,
    len: usize,
}

impl BitWriter {
    /// Forgets all bits.
    pub fn clear(&mut self) {
        self.words.clear();
        (self.partial, self.len) = (0, 0);
    }

    /// The number of bits written.
    #[inline]
    pub fn position(&self) -> usize {
        self.len
    }

    /// Writes `value`, which fits `width` bits, at most 64.
    #[inline(always)]
    pub fn bits(&mut self, value: u64, width: u32) {
        debug_assert!(width == 64 || value >> width == 0);
        let used = (self.len % 64) as u32;
        self.partial |= value << used;
        if used + width >= 64 {
            self.words.push(self.partial);
            self.partial = value.unbounded_shr(64 - used);
        }
        self.len += width as usize;
    }

    /// Writes one bit, and returns it.
    #[inline]
    pub fn flag(&mut self, value: bool) -> bool {
        self.bits(value.into(), 1);
        value
    }

    /// Writes a number that is usually below 2 to the `order`, in an exponential Golomb code.
    #[inline(always)]
    pub fn number(&mut self, value: u32, order: u32) {
        let biased = u64::from(value) + (1 << order);
        let width = biased.ilog2();
        let zeros = width - order;
        let marked = (biased ^ 1 << width) << 1 | 1;
        if zeros + width < 64 {
            self.bits(marked << zeros, zeros + width + 1);
        } else {
            self.bits(0, zeros);
            self.bits(marked, width + 1);
        }
    }

    /// As [`number`](Self::number), for a value that is usually near zero on either side.
    #[inline]
    pub fn signed(&mut self, value: i32, order: u32) {
        self.number(zigzag(value), order);
    }

    /// Copies a range of what `other` holds.
    #[inline]
    pub fn append(&mut self, other: &Self, Range { mut start, end }: Range<usize>) {
        let word = |index| other.words.get(index).copied().unwrap_or(other.partial);
        while start < end {
            let width = (end - start).min(64) as u32;
            let pair = u128::from(word(start / 64 + 1)) << 64 | u128::from(word(start / 64));
            self.bits((pair >> (start % 64)) as u64 & !0 >> (64 - width), width);
            start += 64;
        }
    }

    /// Replaces `out` with the bits, padded with zeros to whole bytes.
    pub fn finish(&self, out: &mut Vec<u8>) {
        out.clear();
        out.extend_from_slice(crate::state::bytes_of(&self.words));
        out.extend_from_slice(&self.partial.to_le_bytes()[..(self.len % 64).div_ceil(8)]);
    }
}

/// Reads what a [`BitWriter`] wrote. No bytes can make it panic.
#[derive(Clone, Debug)]
pub struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    /// A reader at the start of `bytes`.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    /// How many bits have been read.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Reads `width` bits, at most 32.
    #[inline]
    pub fn bits(&mut self, width: u32) -> Result<u32, Malformed> {
        let value = self.peek() & !(!0 << width);
        self.skip(width)?;
        Ok(value as u32)
    }

    /// Reads one bit.
    #[inline]
    pub fn flag(&mut self) -> Result<bool, Malformed> {
        Ok(self.bits(1)? == 1)
    }

    /// Reads a [`BitWriter::number`].
    #[inline]
    pub fn number(&mut self, order: u32) -> Result<u32, Malformed> {
        let zeros = self.peek().trailing_zeros();
        let width = zeros + order;
        if width > 32 {
            return Err(Malformed);
        }
        self.skip(zeros + 1)?;
        let biased = 1 << width | u64::from(self.bits(width)?);
        u32::try_from(biased - (1 << order)).map_err(|_| Malformed)
    }

    /// Reads a [`BitWriter::signed`].
    #[inline]
    pub fn signed(&mut self, order: u32) -> Result<i32, Malformed> {
        self.number(order).map(unzigzag)
    }

    /// The bytes after the one that the last bit was read from.
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position.div_ceil(8)..]
    }

    /// At least the next 57 bits, and zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = &self.bytes[self.position / 8..];
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 8];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        u64::from_le_bytes(word) >> (self.position % 8)
    }

    #[inline]
    fn skip(&mut self, width: u32) -> Result<(), Malformed> {
        let end = self.position + width as usize;
        if end > self.bytes.len() * 8 {
            return Err(Malformed);
        }
        self.position = end;
        Ok(())
    }
}

/// Maps 0, -1, 1, -2, ... to 0, 1, 2, 3, ...
#[inline]
pub(super) fn zigzag(value: i32) -> u32 {
    (value << 1 ^ value >> 31) as u32
}

#[inline]
pub(super) fn unzigzag(value: u32) -> i32 {
    (value >> 1) as i32 ^ -((value & 1) as i32)
}
