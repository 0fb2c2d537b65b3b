//! The content of a match, as its clients had it.

use midlane_content::Files;
use midlane_world::{Game, wire::Malformed};

use super::bytes::{Reader, Writer, inflate};

/// A chunk's body: the content's hash, and then its files, if it has any.
pub(super) fn to_bytes<G: Game>(game: &G) -> Vec<u8> {
    let files = game.client_files().unwrap_or_default();
    let mut out = Writer::default();
    out.list(&files.paths().collect::<Vec<_>>(), |out, path| {
        out.bytes(path);
        out.bytes(files.text(path).unwrap_or_default());
    });
    [game.content_hash().to_le_bytes().as_slice(), &out.deflate()].concat()
}

pub(super) fn hash(body: &[u8]) -> Result<u64, Malformed> {
    body.first_chunk().copied().map(u64::from_le_bytes).ok_or(Malformed)
}

/// The files, with server-only scripts withheld.
pub(super) fn files(body: &[u8]) -> Result<Files, Malformed> {
    let bytes = inflate(body.get(size_of::<u64>()..).ok_or(Malformed)?)?;
    let mut files = Files::new();
    Reader(&bytes).list(Files::MOST, |input| {
        files.insert(&input.text()?, input.bytes()?).map_err(|_| Malformed)
    })?;
    Ok(files.for_clients(|_, _| None))
}
