//! What a peer tells its session, whichever the model.

use core::time::Duration;

use midlane_world::{Game, Outcome, Seat, Setup, Simulation, Tick};

use super::{Common, Divergence, POLL_INTERVAL, Peer, Play};
use crate::{
    Model, Notice, Stats, Status,
    authority::Authority,
    mesh::{Member, Mesh},
    replica::Replica,
    session::STALL,
    time::{duration, micros},
};

impl<G: Game> Peer<G> {
    pub(crate) fn status(&self) -> Status {
        let (Common { council, post, .. }, stall) = (&self.common, micros(STALL));
        let is_flowing = match &self.play {
            Play::Hosted(hosted) => {
                hosted.is_following() && council.silence(council.roster.leader(), post.now) <= stall
            }
            Play::Stepped(stepped) => {
                stepped.is_following() && stepped.stalled_for(post.now) <= stall
            }
        };
        match (self.outcome(), self.closed) {
            (Some(outcome), _) => Status::Finished(outcome),
            (_, Some(reason)) => Status::Closed(reason),
            _ if self.present().is_none() => Status::Connecting,
            _ if is_flowing && !self.wants_seat() && !council.is_adrift(post.now) => {
                Status::Playing
            }
            _ => Status::Stalled,
        }
    }

    pub(super) fn outcome(&self) -> Option<Outcome> {
        match &self.play {
            Play::Hosted(hosted) => hosted.outcome(),
            Play::Stepped(stepped) => stepped.confirmed()?.outcome(),
        }
    }

    /// A player is shown nothing before it has a seat, and so a fog.
    fn is_blindfolded(&self) -> bool {
        self.wants_seat() && self.seat().is_none() && self.outcome().is_none()
    }

    pub(crate) fn picture(&mut self, now: Duration) -> Option<&G::World> {
        let is_blindfolded = self.is_blindfolded();
        match &mut self.play {
            _ if is_blindfolded => None,
            Play::Hosted(hosted) => hosted.picture(now),
            Play::Stepped(stepped) => stepped.picture(micros(now)),
        }
    }

    pub(crate) fn present(&self) -> Option<(&G::World, Tick)> {
        match &self.play {
            _ if self.is_blindfolded() => None,
            Play::Hosted(hosted) => hosted.present(),
            Play::Stepped(stepped) => stepped.present().map(|it| (it.world(), it.tick())),
        }
    }

    pub(crate) fn poll_event(&mut self) -> Option<Notice<G::Event>> {
        match &mut self.play {
            Play::Hosted(hosted) => hosted.replica.as_mut()?.poll_event(),
            Play::Stepped(stepped) => stepped.poll_event(),
        }
    }

    pub(crate) fn poll_divergence(&mut self) -> Option<Divergence<G>> {
        self.common.chronicle.checks.found.pop_front()
    }

    pub(crate) fn poll_replay(&mut self) -> Option<Vec<u8>> {
        self.common.chronicle.poll_replay()
    }

    pub(crate) fn next_wake(&self) -> Option<Duration> {
        let tick = match &self.play {
            Play::Hosted(hosted) => hosted.next_wake(&self.common),
            Play::Stepped(stepped) => stepped.next_wake(),
        };
        let poll = self.updated_at.map_or(0, |last| last + POLL_INTERVAL);
        let own = self.closed.is_none().then(|| duration(tick.map_or(poll, |tick| tick.min(poll))));
        own.into_iter().chain(self.mesh().next_wake()).min()
    }

    pub(crate) fn seat(&self) -> Option<Seat> {
        match &self.play {
            Play::Hosted(hosted) => hosted.replica.as_ref()?.seat(),
            Play::Stepped(stepped) => stepped.seat(),
        }
    }

    pub(crate) fn stats(&self) -> Option<&Stats> {
        match &self.play {
            Play::Hosted(hosted) => hosted.replica.as_ref().map(|replica| &replica.stats),
            Play::Stepped(_) => Some(&self.common.stats),
        }
    }

    /// The link on which this peer's play depends most, with the traffic of them all.
    pub(crate) fn link_stats(&self) -> midlane_link::Stats {
        let (mesh, council) = (self.mesh(), &self.common.council);
        let slowest = council.others().filter_map(|it| mesh.stats(it)).max_by_key(|link| link.rtt);
        let mut stats = match self.party.model {
            Model::RelayedLockstep => mesh.relay_stats(),
            model if model.is_hosted() || council.place().is_none() => mesh.stats(self.leader()),
            _ => slowest,
        }
        .unwrap_or_default();
        (stats.sent.bytes, stats.received.bytes) = mesh.traffic();
        stats
    }

    pub(crate) fn model(&self) -> Model {
        self.party.model
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.party.setup
    }

    pub(crate) fn confirmed(&self) -> Option<&Simulation<G>> {
        self.play.confirmed()
    }

    pub(crate) fn leader(&self) -> Member {
        self.common.council.roster.leader()
    }

    /// The leader, once it has given this peer the match.
    pub(crate) fn welcomed_by(&self) -> Option<Member> {
        self.play.is_admitted().then(|| self.leader())
    }

    /// The term in which this peer leads, if it believes that it does.
    pub(crate) fn term_as_leader(&self) -> Option<u32> {
        let council = &self.common.council;
        council.is_leader().then_some(council.roster.epoch.term)
    }

    pub(crate) fn players(&self) -> impl Iterator<Item = (Member, Seat)> {
        self.common.council.roster.places.iter().map(|place| (place.member, place.seat))
    }

    pub(crate) fn replica(&self) -> Option<&Replica<G>> {
        if let Play::Hosted(hosted) = &self.play { hosted.replica.as_ref() } else { None }
    }

    pub(crate) fn inspect(&mut self) -> Option<&crate::internal::Insight> {
        match &mut self.play {
            Play::Hosted(hosted) => hosted.replica.as_mut().map(Replica::inspect),
            Play::Stepped(stepped) => stepped.inspect(),
        }
    }

    /// The server on this device, if it hosts.
    pub(crate) fn hosted(&self) -> Option<&Authority<G>> {
        if let Play::Hosted(hosted) = &self.play { hosted.authority() } else { None }
    }

    pub(crate) fn mesh(&self) -> &Mesh {
        &self.common.post.mesh
    }

    pub(crate) fn mesh_mut(&mut self) -> &mut Mesh {
        &mut self.common.post.mesh
    }
}
