//! Content that changes under a running match, while a designer works on it.

use core::time::Duration;
use std::sync::Arc;

use midlane_content::Files;
use midlane_world::{Game, Setup, Tick, internal::Malformed};

/// How far ahead a swap is set: time for the files to arrive before a client predicts that tick.
/// One that gets them later is corrected like any other wrong prediction.
pub(crate) const NOTICE: Duration = Duration::from_millis(400);
/// The most bytes of an error that are sent.
const MOST_ERROR_BYTES: usize = 2048;

/// What came of an edit to a game's content.
#[non_exhaustive]
pub enum Revision<G> {
    /// The game as it is now.
    Loaded(Arc<G>),
    /// It does not load, for this reason. The old content stays, and players are shown why.
    Broken(String),
}

impl<G> Clone for Revision<G> {
    fn clone(&self) -> Self {
        match self {
            Self::Loaded(game) => Self::Loaded(game.clone()),
            Self::Broken(cause) => Self::Broken(cause.clone()),
        }
    }
}

/// The messages that tell a room's clients, and those who join later, of its revisions.
#[derive(Default)]
pub(crate) struct Bulletin {
    swap: Option<Vec<u8>>,
    error: Option<Vec<u8>>,
}

impl Bulletin {
    const SWAP: u8 = 0;
    const ERROR: u8 = 1;

    pub(crate) fn post_swap(&mut self, first: Tick, files: &Files) -> &[u8] {
        self.error = None;
        self.swap.insert([&[Self::SWAP][..], &first.0.to_le_bytes(), &files.to_bytes()].concat())
    }

    pub(crate) fn post_error(&mut self, cause: &str) -> &[u8] {
        let cause = &cause[..cause.floor_char_boundary(MOST_ERROR_BYTES)];
        self.error.insert([&[Self::ERROR], cause.as_bytes()].concat())
    }

    /// What a joiner has missed, in order.
    pub(crate) fn messages(&self) -> impl Iterator<Item = &[u8]> {
        self.swap.iter().chain(&self.error).map(Vec::as_slice)
    }
}

/// What a client has heard of revisions.
pub(crate) struct Heard<G> {
    /// It waits here if it has overtaken the welcome.
    swap: Option<(Tick, Arc<G>)>,
    pub(crate) error: Option<String>,
}

impl<G: Game> Heard<G> {
    pub(crate) fn new() -> Self {
        Self { swap: None, error: None }
    }

    pub(crate) fn read(&mut self, game: &G, message: &[u8]) -> Result<(), Malformed> {
        self.error = match message.split_first() {
            Some((&Bulletin::SWAP, rest)) => {
                let (first, files) = rest.split_first_chunk().ok_or(Malformed)?;
                let loaded = game.with_files(Files::from_bytes(files).map_err(|_| Malformed)?);
                let first = Tick(u32::from_le_bytes(*first));
                let taken = loaded.map(|game| self.swap = Some((first, Arc::new(game))));
                taken.err().map(|errors| errors.to_string())
            }
            Some((&Bulletin::ERROR, cause)) => Some(String::from_utf8_lossy(cause).into()),
            _ => return Err(Malformed),
        };
        Ok(())
    }

    /// The new content and its first tick, if they can follow `old` in this match.
    pub(crate) fn take_swap(&mut self, old: &G, setup: &Setup) -> Option<(Tick, Arc<G>)> {
        self.swap.take().filter(|(_, new)| new.slots(setup) == old.slots(setup))
    }
}
