//! What is kept in the store. A field that is added to any of these needs `#[serde(default)]`.

#[cfg(test)]
mod tests;

use std::net::{IpAddr, SocketAddr};

use midlane_content::BundleName;
use midlane_net::protocol::{Battle, BattleState, MatchRecord, Member, Profile};
use serde::{Deserialize, Serialize};

use crate::clock::ms;
use crate::limits::{PARTY_LIFETIME, QUEUE_LIFETIME};
use crate::store::{Record, Table};

/// By the id in its profile.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Player {
    pub profile: Profile,
    /// The id of its [`Login`].
    pub login: Option<String>,
    /// The hashes of its tokens' secrets, oldest first.
    pub sessions: Vec<String>,
    pub party: Option<String>,
    pub place: Place,
    /// The last battle that it started.
    pub battle: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) enum Place {
    #[default]
    Idle,
    Queued {
        leader: String,
        mode: String,
        since_ms: u64,
    },
    /// True only for as long as the node still holds the seat.
    Seated {
        id: String,
        mode: String,
        pass: String,
    },
}

impl Player {
    pub(crate) const RANKED: &str = "ranked";
}

impl Record for Player {
    const TABLE: Table = Table::PLAYERS;

    fn listed(&self) -> Option<(&str, i64)> {
        let Profile { wins, losses, draws, rating, .. } = self.profile;
        (wins + losses + draws > 0).then_some((Self::RANKED, rating.into()))
    }
}

/// By the login, in its plainest form.
#[derive(Serialize, Deserialize)]
pub(crate) struct Login {
    pub player: String,
    /// Argon2id, with its salt and costs.
    pub password_hash: String,
}

impl Record for Login {
    const TABLE: Table = Table::LOGINS;
}

/// By its code.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Party {
    /// The leader first.
    pub members: Vec<Member>,
    pub changed_at_ms: u64,
}

impl Record for Party {
    const TABLE: Table = Table::PARTIES;

    fn expires_at_ms(&self) -> Option<u64> {
        Some(self.changed_at_ms + ms(PARTY_LIFETIME))
    }
}

/// A player or a party in a queue, by the id of its first member.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub mode: String,
    pub since_ms: u64,
    /// The mean of its members'.
    pub rating: i32,
    pub members: Vec<Member>,
    /// The address that it was made from.
    pub caller: IpAddr,
}

impl Record for Entry {
    const TABLE: Table = Table::QUEUE;

    fn listed(&self) -> Option<(&str, i64)> {
        Some((&self.mode, self.since_ms as i64))
    }

    fn expires_at_ms(&self) -> Option<u64> {
        Some(self.since_ms + ms(QUEUE_LIFETIME))
    }
}

/// By the id in its record.
#[derive(Serialize, Deserialize)]
pub(crate) struct Match {
    pub record: MatchRecord,
    pub expires_at_ms: Option<u64>,
}

impl Match {
    pub(crate) fn replay_name(id: &str) -> String {
        format!("replay/{id}")
    }
}

impl Record for Match {
    const TABLE: Table = Table::MATCHES;

    fn expires_at_ms(&self) -> Option<u64> {
        self.expires_at_ms
    }
}

/// One line of a player's history, by their id and the match's.
#[derive(Serialize, Deserialize)]
pub(crate) struct Played {
    pub player: String,
    pub id: String,
    pub started_at_ms: u64,
}

impl Record for Played {
    const TABLE: Table = Table::HISTORY;

    fn listed(&self) -> Option<(&str, i64)> {
        Some((&self.player, self.started_at_ms as i64))
    }
}

/// A stored team, by [`Garrison::id`].
#[derive(Serialize, Deserialize)]
pub(crate) struct Garrison {
    pub mode: String,
    pub player: String,
    pub picks: Vec<u32>,
    /// Its player's, when it was stored or after their last battle.
    pub rating: i32,
}

impl Garrison {
    pub(crate) fn id(mode: &str, player: &str) -> String {
        format!("{mode}/{player}")
    }
}

impl Record for Garrison {
    const TABLE: Table = Table::DEFENCES;

    fn listed(&self) -> Option<(&str, i64)> {
        Some((&self.mode, self.rating.into()))
    }
}

/// A battle, by the id in its record.
#[derive(Serialize, Deserialize)]
pub(crate) struct Raid {
    pub battle: Battle,
    /// When a verifier should next look at it: at its deadline, at once when it is reported, or
    /// when the verifier that took it must be taken for dead.
    pub due_at_ms: u64,
    /// The name of its report's blob.
    pub report: Option<String>,
}

impl Raid {
    pub(crate) const UNSETTLED: &str = "unsettled";
}

impl Record for Raid {
    const TABLE: Table = Table::BATTLES;

    fn listed(&self) -> Option<(&str, i64)> {
        (self.battle.state != BattleState::Settled)
            .then_some((Self::UNSETTLED, self.due_at_ms as i64))
    }
}

/// A match node's word that it is alive, by its id.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lease {
    pub id: String,
    /// Where lobbies reach it.
    pub address: SocketAddr,
    /// Where clients send UDP, unless it listens on every address.
    pub udp_ip: Option<IpAddr>,
    /// One for each of its loops.
    pub udp_ports: Vec<u16>,
    pub rooms: u32,
    pub most_rooms: u32,
    /// Whether it can be scaled away, for as long as it is left empty.
    #[serde(default)]
    pub is_elastic: bool,
    pub is_draining: bool,
    pub until_ms: u64,
}

impl Lease {
    pub(crate) const ALL: &str = "all";
}

impl Record for Lease {
    const TABLE: Table = Table::NODES;

    fn listed(&self) -> Option<(&str, i64)> {
        Some((Self::ALL, self.until_ms as i64))
    }

    /// Long after it has run out, since that may be the store's fault, and its players still need
    /// the way to it.
    fn expires_at_ms(&self) -> Option<u64> {
        Some(self.until_ms + 3_600_000)
    }
}

/// The bundles that have been published and not rolled back, oldest first.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Releases {
    pub bundles: Vec<BundleName>,
}

impl Releases {
    pub(crate) const ID: &str = "releases";
}

impl Record for Releases {
    const TABLE: Table = Table::SETTINGS;
}

/// Which lobby makes the matches of the queues, and until when.
#[derive(Serialize, Deserialize)]
pub(crate) struct Turn {
    pub lobby: String,
    pub until_ms: u64,
}

impl Record for Turn {
    const TABLE: Table = Table::SETTINGS;
}
