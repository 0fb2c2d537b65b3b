//! What has come of a lab's match.

use core::time::Duration;

use midlane_world::{Game, Outcome, Simulation};

use super::{Device, Hub, Lab, NO_SERVER, Player};
use crate::{
    Room,
    time::{duration, micros},
};

impl<G: Game> Lab<G> {
    /// The match as it has been decided: by the server or, among peers, by the
    /// [leader](Self::leader). It is there after the match has ended, too.
    pub fn server(&self) -> &Simulation<G> {
        match &self.hub {
            Hub::Server(server) => server.room().simulation(),
            _ => {
                self.leader().and_then(|it| self.session(it).confirmed()).unwrap_or(&self.unstarted)
            }
        }
    }

    /// The peer that has most lately come to lead the match or, until it has a successor, that was
    /// furthest into it. None on a server.
    pub fn leader(&self) -> Option<Player> {
        let claim = |(index, device): (usize, &Device<G>)| {
            let peer = device.session.peer()?;
            let ticks = peer.confirmed()?.tick().since(self.setup.start());
            Some((peer.term_as_leader(), ticks, core::cmp::Reverse(index)))
        };
        let claims = self.devices.iter().enumerate().filter_map(claim);
        claims.max().map(|(.., index)| Player(index.0))
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        match &self.hub {
            Hub::Server(server) => server.room().outcome(),
            _ => self.session(self.leader()?).confirmed()?.outcome(),
        }
    }

    /// A dedicated server's room, also after it has closed.
    pub fn room(&self) -> &Room<G> {
        let Hub::Server(server) = &self.hub else { panic!("{NO_SERVER}") };
        server.room()
    }

    /// Ends the match where it stands, and gives the replay of its server or leader, if the plan's
    /// [`RoomOptions::record`](crate::RoomOptions::record) asked for one.
    pub fn finish_replay(&mut self) -> Option<Vec<u8>> {
        let replay = match (self.leader(), &mut self.hub) {
            (_, Hub::Server(server)) => {
                server.close();
                let rest = server.room_mut().poll_replay().unwrap_or_default();
                [&server.replay[..], &rest].concat()
            }
            (leader, _) => self.finish_replay_of(leader?)?,
        };
        Some(replay).filter(|replay| !replay.is_empty())
    }

    /// Closes a peer's session, and gives what it has recorded.
    pub fn finish_replay_of(&mut self, player: Player) -> Option<Vec<u8>> {
        self.session_mut(player).close();
        let Device { session, replay, .. } = &mut self.devices[player.0];
        replay.extend(session.poll_replay().unwrap_or_default());
        Some(replay.clone()).filter(|replay| !replay.is_empty())
    }

    /// Exactly how far `player`'s simulation is ahead of a dedicated server's now, which a real client
    /// can only estimate. None before its first snapshot, and among peers.
    pub fn lead(&self, player: Player) -> Option<Duration> {
        let Hub::Server(server) = &self.hub else { return None };
        let next = self.server().tick() + 1;
        let server_lead = micros(self.now) - micros(server.room().0.next_wake());
        let device = &self.devices[player.0];
        let lead = device.session.replica()?.lead_over(next, device.clock.read(self.now))?;
        Some(duration(lead - server_lead))
    }

    /// How many entities, fields, references and events players have decoded from snapshots and had
    /// no right to know. Input sync has no snapshots, and no secrets.
    pub fn hidden_leaks(&self) -> u64 {
        self.auditor.as_ref().map_or(0, |auditor| auditor.leaks)
    }

    /// How many copies of the world the lab keeps for its own checks, which no device would.
    #[doc(hidden)]
    pub fn audited_worlds(&self) -> usize {
        self.auditor.as_ref().map_or(0, |auditor| auditor.past_worlds())
    }

    /// How many snapshots, as players decoded them, did not hash to their sender's view of that tick,
    /// and how many of the hashes that peers compared were different.
    pub fn desyncs(&self) -> u64 {
        let peers = self.devices.iter().filter_map(|device| device.session.stats());
        peers.map(|stats| stats.desyncs).sum::<u64>()
            + self.auditor.as_ref().map_or(0, |it| it.desyncs)
    }
}
