//! [`Files`] as compressed bytes.

use miniz_oxide::{
    deflate::compress_to_vec,
    inflate::{TINFLStatus, decompress_to_vec_with_limit},
};

use crate::{Error, Files};

/// The length that stands for a withheld script.
const WITHHELD: u32 = u32::MAX;

impl Files {
    /// All of them, compressed, for a bundle, a replay or a message. It names no format: whatever
    /// holds it does.
    #[doc(hidden)]
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut plain = vec![self.origin.is_some().into()];
        plain.extend(self.origin.unwrap_or(0).to_le_bytes());
        for (path, body) in &self.bodies {
            for part in [Some(path.as_bytes()), body.as_deref()] {
                plain.extend(part.map_or(WITHHELD, |part| part.len() as u32).to_le_bytes());
                plain.extend(part.unwrap_or_default());
            }
        }
        compress_to_vec(&plain, 6)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let most = 9 + Self::MAX_FILES * 8 + Self::MAX_BYTES;
        let damaged = || Error::new("its files are damaged");
        let plain =
            decompress_to_vec_with_limit(bytes, most).map_err(|error| match error.status {
                TINFLStatus::HasMoreOutput => Self::too_much(),
                _ => damaged(),
            })?;
        let files = read(&plain).ok_or_else(damaged)?;
        let size = plain.len() - 9 - 8 * files.bodies.len();
        let fits = files.bodies.len() <= Self::MAX_FILES && size <= Self::MAX_BYTES;
        if fits { Ok(files) } else { Err(Self::too_much()) }
    }
}

/// It stops at the first file that is one too many.
fn read(plain: &[u8]) -> Option<Files> {
    let (&has_origin, rest) = plain.split_first()?;
    let (origin, mut rest) = rest.split_first_chunk()?;
    let mut files = Files::new();
    files.origin = (has_origin != 0).then(|| u64::from_le_bytes(*origin));
    while !rest.is_empty() && files.bodies.len() <= Files::MAX_FILES {
        let (path, body) = (str::from_utf8(part(&mut rest)??).ok()?, part(&mut rest)?);
        files.bodies.insert(path.into(), body.map(Into::into)).is_none().then_some(())?;
    }
    Some(files)
}

/// None if it is damaged; some none if it is withheld.
fn part<'a>(bytes: &mut &'a [u8]) -> Option<Option<&'a [u8]>> {
    let length = u32::from_le_bytes(*bytes.split_off(..4)?.first_chunk()?);
    if length == WITHHELD {
        return Some(None);
    }
    bytes.split_off(..length as usize).map(Some)
}
