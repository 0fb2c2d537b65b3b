//! The content of a match, as its clients had it, less its models: they would outweigh the match.

use midlane_content::Files;
use midlane_world::{Game, internal::Malformed};

/// A chunk's body: the content's hash, and then its files.
pub(super) fn to_bytes<G: Game>(game: &G) -> Vec<u8> {
    let mut files = game.client_files().unwrap_or_default();
    for model in game.files().into_iter().flat_map(models) {
        files.remove(model);
    }
    [game.content_hash().to_le_bytes().as_slice(), &files.to_bytes()].concat()
}

pub(super) fn hash(body: &[u8]) -> Result<u64, Malformed> {
    body.first_chunk().copied().map(u64::from_le_bytes).ok_or(Malformed)
}

pub(super) fn files(body: &[u8]) -> Result<Files, Malformed> {
    Files::from_bytes(body.get(size_of::<u64>()..).ok_or(Malformed)?).map_err(|_| Malformed)
}

/// `game` with these `files`, and its own models.
pub(super) fn load<G: Game>(game: &G, mut files: Files) -> Option<G> {
    if let Some(own) = game.files() {
        for model in models(own) {
            files.insert(model, own.bytes(model).ok()?).ok()?;
        }
    }
    game.with_files(files).ok()
}

fn models(files: &Files) -> impl Iterator<Item = &str> {
    let is_model =
        |path: &&str| path.rsplit_once('.').is_some_and(|(_, end)| Files::BINARY.contains(&end));
    files.paths().filter(is_model)
}
