//! An input as a series of messages.
//!
//! A mark parts them, and not a length, so that a mutation may grow or shrink one and spare the rest.

use std::time::Duration;

const MARK: &[u8] = b"\xf5||\xf6";

pub struct Line<'a> {
    /// What to do with the bytes. Each target has its own meanings.
    pub action: u8,
    /// The time since the line before.
    pub pause: Duration,
    pub bytes: &'a [u8],
}

pub fn lines(mut script: &[u8]) -> impl Iterator<Item = Line<'_>> {
    std::iter::from_fn(move || {
        let (&[action, pause], rest) = script.split_first_chunk()?;
        let end = rest.windows(MARK.len()).position(|it| it == MARK).unwrap_or(rest.len());
        script = rest.get(end + MARK.len()..).unwrap_or_default();
        // The last few values are long enough for every timeout.
        let pause = pause.checked_sub(248).map_or(pause.into(), |power| 1000 << power);
        Some(Line { action, pause: Duration::from_millis(pause), bytes: &rest[..end] })
    })
}

pub fn line(action: u8, pause_ms: u8, bytes: &[u8]) -> Vec<u8> {
    [&[action, pause_ms], bytes, MARK].concat()
}
