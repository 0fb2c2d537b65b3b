//! Finds where a room meets.

use std::net::SocketAddr;
use std::time::Duration;

use midlane_net::protocol::RelayInfo;
use midlane_net::{JoinError, LanGames, Lobby, Pending, internal::PeerSocket};
use midlane_sync::mesh::{RoomCode, Venue};

use crate::online::Join;

/// How long a room is looked for on the network.
const LOOKING: Duration = Duration::from_secs(10);

pub(super) enum Search {
    /// Asking a server where its relay is.
    Relay(Lobby, Pending<RelayInfo>),
    /// Listening for the room on the network, until then.
    Lan(LanGames, Duration),
    /// A member is at this address.
    Member(SocketAddr),
    /// The room is to be founded at this address.
    Here(SocketAddr),
}

impl Search {
    pub(super) fn start(now: Duration, join: &Join, founds: bool) -> Self {
        match (&join.lobby, join.address) {
            (Some(lobby), _) => Self::Relay(lobby.clone(), lobby.relay()),
            (None, _) if founds => Self::Here(join.own_address()),
            (None, Some(member)) => Self::Member(member),
            (None, None) => Self::Lan(LanGames::start(), now + LOOKING),
        }
    }

    /// The venue and a socket that reaches it. `join` learns what the network has said of the room.
    pub(super) fn poll(
        &mut self,
        now: Duration,
        code: RoomCode,
        join: &mut Join,
    ) -> Result<Option<(Venue, PeerSocket)>, JoinError> {
        let (address, socket) = match self {
            Self::Relay(lobby, call) => {
                let Some(relay) = call.poll().transpose().map_err(no_relay)? else {
                    return Ok(None);
                };
                let socket = PeerSocket::relayed(lobby, relay.udp, join.carrier);
                return Ok(Some((Venue::Relay(relay.udp.into()), socket)));
            }
            Self::Lan(games, until) => {
                let text = code.to_string();
                let is_it = |game: &&midlane_net::LanGame| {
                    !game.id().is_empty() && text.starts_with(game.id())
                };
                if let Some(game) = games.poll().iter().find(is_it) {
                    let (token, start_at) = (join.token.take(), join.start_at);
                    *join = Join { token, start_at, ..join.clone().lan_game(game).code(code) };
                    *self = Self::start(now, join, false);
                } else if let Some(error) = games.error() {
                    return Err(JoinError::Room(error.into()));
                } else if now >= *until && join.has_seat() {
                    return Err(JoinError::SeatGone);
                } else if now >= *until {
                    let advice = "check the code, and that both devices are on one network";
                    return Err(JoinError::Room(format!(
                        "no such room is on this network; {advice}"
                    )));
                }
                return Ok(None);
            }
            Self::Member(member) => (*member, PeerSocket::toward(*member)),
            Self::Here(own) => (*own, PeerSocket::bind(*own)),
        };
        let unusable =
            |error| JoinError::Room(format!("cannot open a UDP socket for {address}: {error}"));
        Ok(Some((Venue::Lan(address), socket.map_err(unusable)?)))
    }
}

fn no_relay(error: JoinError) -> JoinError {
    match error {
        JoinError::Refused(cause) => JoinError::Room(format!("that server runs no relay: {cause}")),
        error => error,
    }
}
