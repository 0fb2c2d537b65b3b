//! The match that is being played.

use std::fmt;

use bevy_ecs::prelude::*;
use midlane_client::{Connection, Online};
use midlane_world::{Game, Seat};

use crate::PlayerInput;

/// The match that the app plays, if any. Take it as `NonSendMut<Match<G>>`: its sockets stay on the
/// main thread.
///
/// What is asked of it shows in the app the next time that [`MidlaneSystems`](crate::MidlaneSystems) run.
pub struct Match<G: Game> {
    online: Option<Online<G>>,
    starts: u64,
}

/// One player's stay in one match. The ids of entities and events mean nothing in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Visit {
    /// Two replays may have the same seed.
    start: u64,
    seed: u64,
    pub(crate) seat: Option<Seat>,
}

impl<G: Game> Match<G> {
    pub(crate) fn none() -> Self {
        Self { online: None, starts: 0 }
    }

    /// Leaves any match, and plays this one: on a server, against bots, among peers or from a replay,
    /// as its [`Join`](midlane_client::Join) says. Whatever goes wrong shows in
    /// [`MatchStatus`](crate::MatchStatus).
    pub fn start(&mut self, online: Online<G>) {
        self.leave();
        self.online = Some(online);
        self.starts += 1;
    }

    /// Gives up the match, over or not, for another of its kind. Without one it does nothing.
    pub fn play_again(&mut self) {
        self.online.iter_mut().for_each(Online::play_again);
        self.starts += 1;
    }

    /// Leaves the match, if there is one. Telling a room of peers may block for 250 ms.
    pub fn leave(&mut self) {
        self.online.take().into_iter().for_each(Online::leave);
    }

    /// The connection, to ask for its room, its players' names or its figures.
    pub fn online(&self) -> Option<&Online<G>> {
        self.online.as_ref()
    }

    /// The same, to start a room's match or seek in a replay. The plugin updates it, and takes its
    /// picture and its events.
    pub fn online_mut(&mut self) -> Option<&mut Online<G>> {
        self.online.as_mut()
    }

    /// None while there is no world: before a match, and for a moment of a rejoin.
    pub(crate) fn visit(&self) -> Option<Visit> {
        let online = self.online().filter(|online| online.world().is_some())?;
        Some(Visit { start: self.starts, seed: online.setup()?.seed(), seat: online.seat() })
    }

    /// Whether `visit` has only lost its connection, and has not been left.
    pub(crate) fn is_interrupted(&self, visit: Visit) -> bool {
        let status = self.online().filter(|_| self.starts == visit.start).map(Online::status);
        matches!(status, Some(Connection::Reconnecting | Connection::Failed(_)))
    }
}

/// Serves the network, and gives an input to each tick that is due.
pub(crate) fn advance<G: Game>(mut game: NonSendMut<Match<G>>, mut input: ResMut<PlayerInput<G>>) {
    let status = game.online().map(Online::status);
    if !matches!(status, Some(Connection::Playing | Connection::Reconnecting)) {
        input.forget_presses();
    }
    if let Some(online) = game.online_mut() {
        online.update(|_, _| input.next_tick());
    }
}

impl<G: Game> fmt::Debug for Match<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Match").field(&self.online).finish()
    }
}
