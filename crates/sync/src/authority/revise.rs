//! Takes new content into a running match.

use midlane_link::Channel;
use midlane_world::Game;

use super::{Authority, Outlet};
use crate::{Revision, revision::NOTICE, time::ticks_in};

const OTHER_SLOTS: &str = "this edit changes how many entities a match holds: start a new match";

impl<G: Game> Authority<G> {
    /// Sets a tick from which new content rules, or says why it will not, and tells every client.
    pub(crate) fn revise(&mut self, revision: &Revision<G>, outlet: Outlet) {
        let peers: Vec<_> = self.peers().map(|(peer, _)| peer).collect();
        let (present, setup) = (self.simulation(), *self.simulation().setup());
        let message = match revision {
            Revision::Broken(cause) => self.bulletin.post_error(cause),
            Revision::Loaded(game) if game.slots(&setup) != present.game().slots(&setup) => {
                self.bulletin.post_error(OTHER_SLOTS)
            }
            Revision::Loaded(game) => {
                let first = present.tick() + ticks_in(NOTICE, &setup);
                let gallery = self.gallery.as_mut().map(|gallery| &mut gallery.simulation);
                for simulation in self.timeline.simulations().chain(gallery) {
                    simulation.swap_content(first, game.clone());
                }
                self.bulletin.post_swap(first, &game.client_files().unwrap_or_default())
            }
        };
        peers.into_iter().for_each(|peer| outlet(peer, Channel::Bulk, message));
    }
}
