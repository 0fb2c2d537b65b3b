//! How the match stands.

use bevy_ecs::prelude::*;
use midlane_client::{Connection, Online};
use midlane_world::{Game, Outcome, Seat};

use crate::Match;

/// How the [`Match`] stands. It counts as changed only when it has, so a menu can run on
/// `resource_changed::<MatchStatus>`.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq)]
pub struct MatchStatus {
    connection: Option<Connection>,
    seat: Option<Seat>,
    outcome: Option<Outcome>,
}

impl MatchStatus {
    /// The connection, or why it has [failed](Connection::Failed); none without a match. As text it
    /// is a line for the screen.
    pub fn connection(&self) -> Option<&Connection> {
        self.connection.as_ref()
    }

    /// The player's seat; none before the match, and for a spectator.
    pub fn seat(&self) -> Option<Seat> {
        self.seat
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }
}

pub(crate) fn report<G: Game>(game: NonSend<Match<G>>, mut status: ResMut<MatchStatus>) {
    let online = game.online();
    status.set_if_neq(MatchStatus {
        connection: online.map(Online::status),
        seat: online.and_then(Online::seat),
        outcome: online.and_then(Online::outcome),
    });
}
