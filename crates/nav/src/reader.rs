//! Reading a little-endian binary file without trusting it.

use crate::error::{Result, ensure};

pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
    /// What is being read, for the message when the file ends there.
    pub(crate) part: &'static str,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0, part: "header" }
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        &self.bytes[self.offset..]
    }

    pub(crate) fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let (size, part) = (self.bytes.len(), self.part);
        ensure!(
            count <= self.rest().len(),
            Truncated,
            "the file is truncated: it ends after {size} bytes, in its {part}"
        );
        self.offset += count;
        Ok(&self.bytes[self.offset - count..self.offset])
    }

    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| core::array::from_fn(|index| bytes[index]))
    }

    pub(crate) fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub(crate) fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    /// Reads `count` items. Memory grows with what is really there, whatever `count` claims.
    pub(crate) fn list<T>(
        &mut self,
        count: u32,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| item(self)).collect()
    }
}
