//! The content that the server plays with, so that the menu offers heroes who came after this build.

use std::sync::Arc;

use journey_rules::Journey;
use midlane::client::Lobby;
use midlane::client::protocol::Download;
use midlane::content::Files;

use super::account::Answer;

/// Until the server has answered, or if it cannot, the offer is what the client was started with.
#[derive(Default)]
pub(super) struct Offer {
    bundle: Answer<Option<Download>>,
    files: Answer<Files>,
}

impl Offer {
    /// Returns the game to show, when that has just become known.
    pub(super) fn update(&mut self, lobby: &Lobby, own: &Arc<Journey>) -> Option<Arc<Journey>> {
        if let Answer::Unasked = self.bundle {
            self.bundle = Answer::Awaited(lobby.newest_bundle());
        }
        if self.bundle.poll() {
            let Some(&Some(bundle)) = self.bundle.given() else { return Some(own.clone()) };
            self.files = Answer::Awaited(lobby.content(bundle));
        }
        let files = self.files.poll().then(|| self.files.given().cloned())??;
        Journey::load(files).ok().map(Arc::new)
    }
}
