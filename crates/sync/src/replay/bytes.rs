//! Whole numbers and texts, for the parts of a file that are written once.

use midlane_world::internal::Malformed;
use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec_with_limit};

#[derive(Default)]
pub(crate) struct Writer(pub(crate) Vec<u8>);

impl Writer {
    /// Seven bits to a byte, lowest first; the high bit says that more follow.
    pub(crate) fn number(&mut self, mut value: u64) {
        while value >= 0x80 {
            self.0.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.0.push(value as u8);
    }

    pub(crate) fn size(&mut self, value: usize) {
        self.number(value as u64);
    }

    pub(crate) fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.size(bytes.as_ref().len());
        self.0.extend_from_slice(bytes.as_ref());
    }

    pub(super) fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.size(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    pub(super) fn deflate(&self) -> Vec<u8> {
        compress_to_vec(&self.0, 1)
    }
}

pub(super) fn inflate(bytes: &[u8], most_bytes: usize) -> Result<Vec<u8>, Malformed> {
    decompress_to_vec_with_limit(bytes, most_bytes).map_err(|_| Malformed)
}

pub(crate) struct Reader<'a>(pub(crate) &'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn number<T: TryFrom<u64>>(&mut self) -> Result<T, Malformed> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.0.split_off_first().ok_or(Malformed)?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte & 0x80 == 0 {
                return value.try_into().map_err(|_| Malformed);
            }
        }
        Err(Malformed)
    }

    pub(crate) fn bytes(&mut self) -> Result<&'a [u8], Malformed> {
        let len: usize = self.number()?;
        self.0.split_off(..len).ok_or(Malformed)
    }

    pub(super) fn text(&mut self) -> Result<String, Malformed> {
        str::from_utf8(self.bytes()?).map(Into::into).map_err(|_| Malformed)
    }

    /// A list of at most `most` items.
    pub(super) fn list<T>(
        &mut self,
        most: usize,
        mut read: impl FnMut(&mut Self) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let len = Some(self.number()?).filter(|&len| len <= most).ok_or(Malformed)?;
        (0..len).map(|_| read(self)).collect()
    }
}
