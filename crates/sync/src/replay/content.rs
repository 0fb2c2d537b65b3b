//! The content of a match, as its clients had it.

use midlane_content::Files;
use midlane_world::{Game, wire::Malformed};

/// A chunk's body: the content's hash, and then its files.
pub(super) fn to_bytes<G: Game>(game: &G) -> Vec<u8> {
    let files = game.client_files().unwrap_or_default();
    [game.content_hash().to_le_bytes().as_slice(), &files.to_bytes()].concat()
}

pub(super) fn hash(body: &[u8]) -> Result<u64, Malformed> {
    body.first_chunk().copied().map(u64::from_le_bytes).ok_or(Malformed)
}

pub(super) fn files(body: &[u8]) -> Result<Files, Malformed> {
    Files::from_bytes(body.get(size_of::<u64>()..).ok_or(Malformed)?).map_err(|_| Malformed)
}
