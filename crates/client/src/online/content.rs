//! Gets the content that a server's match is played with, when it is not this build's.

use std::sync::Arc;

use midlane_content::Files;
use midlane_net::protocol::Download;
use midlane_net::{JoinError, Lobby, Pending};
use midlane_world::Game;

/// Something that waits for its content.
pub(super) struct Fetch<T> {
    files: Option<Pending<Files>>,
    waiting: Option<T>,
}

impl<T> Fetch<T> {
    /// With no bundle to fetch, the game stays as it is, and the match says how the two differ.
    pub(super) fn start(
        lobby: &Lobby,
        game: &impl Game,
        (content, bundle): (u64, Option<Download>),
        waiting: T,
    ) -> Self {
        let bundle = bundle.filter(|_| content != game.content_hash());
        Self { files: bundle.map(|bundle| lobby.content(bundle)), waiting: Some(waiting) }
    }

    /// Gives what waited, once, with the game to play it with.
    pub(super) fn poll<G: Game>(
        &mut self,
        game: &Arc<G>,
    ) -> Result<Option<(T, Arc<G>)>, JoinError> {
        let game = match self.files.as_mut().map(Pending::poll) {
            Some(None) => return Ok(None),
            Some(Some(files)) => Arc::new(game.with_files(files?).map_err(|errors| {
                JoinError::Unreadable(format!("the server's content needs a newer build: {errors}"))
            })?),
            None => game.clone(),
        };
        Ok(self.waiting.take().map(|waiting| (waiting, game)))
    }
}
