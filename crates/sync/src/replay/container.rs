//! The file: a signature, a version, and chunks that each carry their own checksums.

use core::ops::Range;

use midlane_world::hash_bytes;

use super::OpenError;

/// Its first and last bytes do not survive being copied as text.
const SIGNATURE: &[u8; 16] = b"\x89Midlane replay\n";
pub(super) const VERSION: u16 = 1;
/// Kind, first tick, ticks, length, the body's checksum, and the checksum of those.
const HEADER_BYTES: usize = 1 + 4 + 2 + 4 + 4 + 4;

/// The most ticks in a chunk, which bounds the work of a seek.
const MOST_TICKS: u16 = 1024;

/// What a chunk holds. A reader skips the kinds that it does not know.
pub(super) mod kind {
    /// What the match is, and the layouts of its types.
    pub(in super::super) const HEAD: u8 = b'H';
    /// The content that rules from its first tick on.
    pub(in super::super) const CONTENT: u8 = b'C';
    /// The hash of the world from which the next frames go on, and that world, unless it is new.
    pub(in super::super) const START: u8 = b'W';
    /// The frames of the ticks after its first, and the hash of the world after the last.
    pub(in super::super) const FRAMES: u8 = b'F';
    /// Scenes from its first tick to its last.
    pub(in super::super) const SCENES: u8 = b'S';
    /// The outcome, if there was one.
    pub(in super::super) const END: u8 = b'E';
}

/// One chunk of a file. Its times count ticks since the match began.
#[derive(Clone, Debug)]
pub(super) struct Chunk {
    pub(super) kind: u8,
    pub(super) first: u32,
    pub(super) ticks: u16,
    pub(super) state: Condition,
    body: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Condition {
    Sound,
    /// Its body fails its checksum.
    Damaged,
    /// The file ends inside its body.
    Cut,
}

/// Why there are no more chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    /// The last is the end of the match, and this many bytes follow it.
    End(usize),
    Cut,
    Damaged,
}

impl Chunk {
    pub(super) fn last(&self) -> u32 {
        self.first + u32::from(self.ticks)
    }

    pub(super) fn body<'a>(&self, file: &'a [u8]) -> &'a [u8] {
        &file[self.body.clone()]
    }

    /// What it takes of the file.
    pub(super) fn size(&self) -> usize {
        HEADER_BYTES + self.body.len()
    }
}

/// How every file starts.
pub(super) fn preamble() -> Vec<u8> {
    [SIGNATURE.as_slice(), &VERSION.to_le_bytes()].concat()
}

/// Appends a chunk to `file`.
pub(super) fn write(file: &mut Vec<u8>, kind: u8, span: Range<u32>, body: &[u8]) {
    let start = file.len();
    file.reserve(HEADER_BYTES + body.len());
    file.push(kind);
    file.extend(span.start.to_le_bytes());
    file.extend((span.len() as u16).to_le_bytes());
    file.extend((body.len() as u32).to_le_bytes());
    file.extend(checksum(body).to_le_bytes());
    file.extend(checksum(&file[start..]).to_le_bytes());
    file.extend_from_slice(body);
}

/// The chunks of `file`, as far as they can be found.
pub(super) fn read(file: &[u8]) -> Result<(Vec<Chunk>, Stop), OpenError> {
    let Some(rest) = file.strip_prefix(SIGNATURE) else {
        let is_cut = !file.is_empty() && SIGNATURE.starts_with(file);
        return Err(if is_cut { OpenError::CutInHead } else { OpenError::NotAReplay });
    };
    let (&version, mut rest) = rest.split_first_chunk().ok_or(OpenError::CutInHead)?;
    if u16::from_le_bytes(version) != VERSION {
        return Err(OpenError::Version(u16::from_le_bytes(version)));
    }
    // A machine that loses power may leave zeros in place of the last blocks of a file.
    let written = file.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let mut chunks = Vec::new();
    let stop = loop {
        let start = file.len() - rest.len() + HEADER_BYTES;
        let Some((header, after)) = rest.split_first_chunk::<HEADER_BYTES>() else {
            break Stop::Cut;
        };
        let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| header[at + byte]));
        let (first, ticks, len) = (word(1), word(5) as u16, word(7) as usize);
        if word(15) != checksum(&header[..15]) || ticks > MOST_TICKS || first > i32::MAX as u32 {
            break if written < start { Stop::Cut } else { Stop::Damaged };
        }
        let end = start + len.min(after.len());
        let (state, end) = match len <= after.len() && word(11) == checksum(&file[start..end]) {
            true => (Condition::Sound, end),
            false if len > after.len() || written < end && header[0] != kind::END => {
                (Condition::Cut, written.clamp(start, end))
            }
            false => (Condition::Damaged, end),
        };
        chunks.push(Chunk { kind: header[0], first, ticks, state, body: start..end });
        rest = &file[end..];
        match (state, header[0]) {
            (Condition::Cut, _) => break Stop::Cut,
            (Condition::Damaged, kind::END) => break Stop::Damaged,
            (_, kind::END) => break Stop::End(rest.len()),
            _ => {}
        }
    };
    Ok((chunks, stop))
}

fn checksum(bytes: &[u8]) -> u32 {
    hash_bytes(bytes) as u32
}
