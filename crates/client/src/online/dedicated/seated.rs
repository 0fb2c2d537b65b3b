//! A session on its wire: what one ticket gives.

use std::sync::Arc;
use std::time::Duration;

use midlane_link::{Client, SecretKey, Ticket};
use midlane_net::{
    Carrier, Lobby,
    internal::{Route, random_bytes},
};
use midlane_sync::{Session, Status, link_config};
use midlane_world::Game;

use crate::online::Join;
use crate::online::stage::Hands;
use crate::online::wire::Wire;

/// What fits one WebRTC packet beside SCTP's and DTLS's headers. A datagram in two packets would be
/// lost twice as often.
const WEBRTC_DATAGRAM_BYTES: usize = 1050;

/// Time to find a carrier that works, even on a device that is busy loading.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

pub(in crate::online) struct Seated<G: Game> {
    pub session: Session<G>,
    /// `None` once the link has closed.
    pub wire: Option<Wire<Route>>,
    /// The carrier in use, or the last that was.
    pub carrier: Carrier,
}

impl<G: Game> Seated<G> {
    pub(super) fn new(
        now: Duration,
        game: Arc<G>,
        (lobby, join): (&Lobby, &Join),
        key: SecretKey,
        ticket: &Ticket,
    ) -> Self {
        let mut config = link_config(&*game).connect_timeout(CONNECT_TIMEOUT);
        if Carrier::WebRtc.is_available() {
            config = config.max_datagram_bytes(WEBRTC_DATAGRAM_BYTES);
        }
        let link = Client::new(config, key, ticket, random_bytes());
        let route = Route::open(lobby, ticket.node_address(), join.carrier);
        let session = Session::new(game, link, join.options.clone());
        Self { session, carrier: route.carrier(), wire: Some(Wire::new(now, join, route)) }
    }

    /// Receives, predicts, and sends.
    pub(super) fn pump(&mut self, now: Duration, hands: Hands<G>) {
        let Self { session, wire: Some(wire), carrier } = self else {
            return hands.play(now, &mut self.session);
        };
        if wire.receive(now, |(), datagram| session.handle_datagram(now, datagram)) {
            session.path_changed();
            *carrier = wire.way.carrier();
        }
        hands.play(now, session);
        while let Some(datagram) = session.poll_datagram(now) {
            wire.send(now, (), datagram);
        }
        let has_ended = matches!(session.status(), Status::Finished(_) | Status::Closed(_));
        if has_ended && !session.is_connected() {
            self.wire = None;
        }
    }
}

/// Tells the server, past any simulated delay, so that a bot takes over at once.
impl<G: Game> Drop for Seated<G> {
    fn drop(&mut self) {
        let Some(wire) = &mut self.wire else { return };
        self.session.close();
        let now = midlane_net::internal::now();
        while let Some(datagram) = self.session.poll_datagram(now) {
            wire.way.send(datagram);
        }
    }
}
