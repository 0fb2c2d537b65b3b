//! Notices when a designer saves a file.

use std::path::{Path, PathBuf};

use midlane_world::Game;

use super::folder::{self, Entry};

/// Looks at a folder when asked. That works alike on every system, in containers and on network
/// drives, and for editors that save by renaming.
#[derive(Clone)]
pub(super) struct Watch {
    dir: PathBuf,
    loaded: Listing,
    seen: Listing,
}

type Listing = Result<Vec<Entry>, String>;

impl Watch {
    /// `loaded` is the listing that the running content came from.
    pub(super) fn new(dir: &Path, loaded: Vec<Entry>) -> Self {
        Self { dir: dir.into(), loaded: Ok(loaded), seen: Ok(Vec::new()) }
    }

    /// The edited game or its faults, once a change has stood for two looks: a file that is still
    /// being written is not a broken one.
    pub(super) fn poll<G: Game>(&mut self, game: &G) -> Option<Result<G, String>> {
        let listing = folder::list(&self.dir);
        if listing == self.loaded || listing != self.seen {
            self.seen = listing;
            return None;
        }
        self.loaded = listing;
        Some(self.loaded.as_ref().map_err(String::clone).and_then(|entries| {
            folder::load(game, &self.dir, entries).map_err(|errors| errors.to_string())
        }))
    }
}
