//! `--content`: other content than the game's own, for any command.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use midlane_content::{Bundle, PublisherKey};
use midlane_net::internal::random_bytes;
use midlane_sync::Revision;
use midlane_world::Game;

use super::watch::Watch;
use super::{folder, pack};
use crate::disk;
use crate::failure::Failure;

const LOOK_INTERVAL: Duration = Duration::from_millis(100);

/// Content that was given on the command line.
pub(crate) struct Source {
    /// What clients fetch.
    pub(crate) bundle: Bundle,
    watch: Option<Watch>,
}

impl Source {
    /// Reads a folder or a bundle, and gives `game` with that content.
    pub(crate) fn open<G: Game>(game: &G, path: &Path) -> Result<(G, Self), Failure> {
        if !path.is_dir() {
            let unreadable = |cause| Failure::call(format!("{}: {cause}", path.display()));
            let bytes =
                disk::read(path, Bundle::MAX_BYTES).map_err(|it| unreadable(it.to_string()))?;
            let bundle = Bundle::open(&bytes).map_err(|error| unreadable(error.to_string()))?;
            let files = bundle.files().map_err(|error| unreadable(error.to_string()))?;
            let game = game.with_files(files).map_err(|errors| unreadable(errors.to_string()))?;
            return Ok((game, Self { bundle, watch: None }));
        }
        let entries = folder::list(path).map_err(Failure::call)?;
        let game = folder::load(game, path, &entries)
            .map_err(|errors| Failure::call(super::describe(path, &errors)))?;
        let bundle = Self::pack_for_now(&game).map_err(Failure::call)?;
        Ok((game, Self { bundle, watch: Some(Watch::new(path, entries)) }))
    }

    /// A bundle of `game`'s content that is not for publishing: its signing key is thrown away.
    pub(crate) fn pack_for_now<G: Game>(game: &G) -> io::Result<Bundle> {
        pack(game, &PublisherKey::from_seed(random_bytes()))
    }

    /// If this is a folder, tells `revise` of each saved edit, for as long as the process runs.
    pub(crate) fn follow<G: Game>(
        &self,
        game: Arc<G>,
        revise: impl Fn(Revision<G>) + Send + 'static,
    ) {
        let Some(mut watch) = self.watch.clone() else { return };
        thread::spawn(move || {
            loop {
                thread::sleep(LOOK_INTERVAL);
                match watch.poll(&*game) {
                    Some(Ok(edited)) => {
                        eprintln!("Content reloaded; its hash is {:016x}", edited.content_hash());
                        revise(Revision::Loaded(Arc::new(edited)));
                    }
                    Some(Err(faults)) => {
                        eprintln!(
                            "error: the edit does not load, so the old content stays:\n{faults}"
                        );
                        revise(Revision::Broken(faults));
                    }
                    None => {}
                }
            }
        });
    }
}
