//! Players with accounts, who use the lobby as a game's menus do.

use midlane_client::{Connection, Join};
use midlane_net::protocol::{Activity, MatchRecord, MatchState, Profile};
use midlane_net::{Lobby, Pending};

use crate::support::*;

pub(crate) struct Person {
    pub lobby: Lobby,
    pub id: String,
    pub token: String,
}

impl Person {
    pub(crate) fn new(url: &str, name: &str) -> Self {
        let lobby = Lobby::new(url).unwrap();
        let account = ok(lobby.create_guest(name));
        Self {
            lobby: lobby.with_token(&account.token),
            id: account.profile.id,
            token: account.token,
        }
    }

    /// The same account, through another lobby.
    pub(crate) fn at(&self, url: &str) -> Self {
        let lobby = Lobby::new(url).unwrap().with_token(&self.token);
        Self { lobby, id: self.id.clone(), token: self.token.clone() }
    }

    pub(crate) fn profile(&self) -> Profile {
        ok(self.lobby.profile(&self.id))
    }

    pub(crate) fn activity(&self) -> Activity {
        ok(self.lobby.status()).activity
    }

    /// Waits for a match, and gives its id and the way to the seat.
    #[track_caller]
    pub(crate) fn matched(&self) -> (String, Join) {
        eventually("there is a match", || match self.lobby.status().wait().ok()?.activity {
            Activity::Matched { id, pass, .. } => {
                Some((id, Join::new(&self.lobby.to_string()).unwrap().rejoin(pass)))
            }
            _ => None,
        })
    }

    #[track_caller]
    pub(crate) fn result(&self, id: &str) -> MatchRecord {
        let ended = || {
            self.lobby.record(id).wait().ok().filter(|record| record.state != MatchState::Running)
        };
        eventually("the result is stored", ended)
    }
}

/// Asks a few times a second, as a menu would.
#[track_caller]
pub(crate) fn eventually<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let mut found = None;
    wait_until(what, || {
        found = find();
        found.is_some() || {
            std::thread::sleep(std::time::Duration::from_millis(50));
            false
        }
    });
    found.unwrap()
}

#[track_caller]
pub(crate) fn ok<T>(call: Pending<T>) -> T {
    call.wait().unwrap()
}

#[track_caller]
pub(crate) fn assert_refused<T: std::fmt::Debug>(call: Pending<T>, cause: &str) {
    let refusal = call.wait().unwrap_err().to_string();
    assert!(refusal.contains(cause), "{refusal}");
}

/// Plays until every player has had a new snapshot.
#[track_caller]
pub(crate) fn all_play(players: &mut [Player]) {
    let snapshots = |player: &Player| player.stats().map_or(0, |stats| stats.snapshots);
    players.iter_mut().for_each(|player| send(player, 0));
    let before: Vec<_> = players.iter().map(snapshots).collect();
    wait_until("all are playing", || {
        players.iter_mut().for_each(|player| send(player, 0));
        let is_playing = |(player, &before): (&Player, &_)| {
            assert!(!matches!(player.status(), Connection::Failed(_)), "{}", player.status());
            player.status() == Connection::Playing && snapshots(player) > before + 4
        };
        players.iter().zip(&before).all(is_playing)
    });
}

/// Once all are playing, the first wins.
#[track_caller]
pub(crate) fn first_wins(players: &mut [Player]) {
    all_play(players);
    wait_until("the match is over", || {
        (0..)
            .zip(&mut *players)
            .for_each(|(n, player)| send(player, if n == 0 { WINNING } else { 0 }));
        players.iter().all(|player| player.status() == Connection::Finished)
    });
}

/// Queues two for a duel, and seats them. Gives the match's id.
#[track_caller]
pub(crate) fn duel(pair: [&Person; 2]) -> (String, [Player; 2]) {
    for person in pair {
        eventually("the queue takes them", || person.lobby.enqueue("1v1", 0).wait().ok());
    }
    let [(id, one), (same, other)] = pair.map(Person::matched);
    assert_eq!(id, same);
    let mut players = [one, other].map(player);
    all_play(&mut players);
    (id, players)
}
