//! One member's end of a match that the members of a room play among themselves.
//!
//! All these models share a [`Council`], which agrees on who plays, and a way in by snapshot. They
//! differ in how a tick is decided: by one [host](Hosted), or by [everyone alike](Stepped).

mod admission;
mod checks;
mod chronicle;
mod council;
mod hosted;
mod inbox;
mod message;
mod party;
mod post;
mod roster;
mod state;
mod stepped;

use core::time::Duration;
use std::{collections::BTreeMap, sync::Arc};

use midlane_link::Channel;
use midlane_world::{Game, Outcome, Seat, Setup, Simulation, Tick, World, wire::most_image_bytes};

use self::{
    admission::{Guest, Knock},
    chronicle::Chronicle,
    council::Council,
    hosted::Hosted,
    message::Message,
    party::Wish,
    post::Post,
    roster::Roster,
    stepped::Stepped,
};
pub use self::{checks::Divergence, party::Party};
use crate::{
    Disconnect, Model, Notice, Stats, Status, Unplayable,
    mesh::{Member, Mesh},
    replica::Replica,
    session::{Ask, STALL},
    time::{MS, Micros, duration, micros},
};

/// The longest that a peer leaves its silences and deadlines unexamined.
const POLL_INTERVAL: Micros = 50 * MS;
/// The longest that it says nothing to one who watches it.
const BEAT_INTERVAL: Micros = 200 * MS;
/// After this long without an update, the silence was this peer's own.
const SLEEP: Micros = 500 * MS;
/// How long it tries to find its way back. The links give up a little later, and no side of a
/// partition may take that for the others' goodbye.
const PATIENCE: Micros = 80_000 * MS;
/// Stands for this peer until the room has given it a number.
const NO_ONE: Member = Member(u16::MAX);

pub(crate) struct Peer<G: Game> {
    pub(crate) game: Arc<G>,
    party: Party,
    common: Common<G>,
    play: Play<G>,
    /// None while it has a place.
    knock: Option<Knock>,
    attempts: u32,
    /// As the leader, those who have asked it for the match.
    guests: BTreeMap<Member, Guest>,
    is_hidden: bool,
    /// None before the first update.
    updated_at: Option<Micros>,
    /// When it last told every player of its promise.
    beaten_at: Micros,
    /// When it was last playing, or asleep.
    well_at: Micros,
    closed: Option<Disconnect>,
    pub(crate) malformed: u64,
}

/// What every model works with.
struct Common<G: Game> {
    post: Post<G::Input>,
    council: Council,
    chronicle: Chronicle<G>,
    stats: Stats,
}

enum Play<G: Game> {
    Hosted(Box<Hosted<G>>),
    Stepped(Box<Stepped<G>>),
}

impl<G: Game> Peer<G> {
    pub(crate) fn new(game: Arc<G>, mesh: Mesh, party: Party) -> Result<Self, Unplayable> {
        party.check(&*game, &mesh)?;
        let (slots, me, now) =
            (game.slots(&party.setup), mesh.me().unwrap_or(NO_ONE), micros(mesh.now()));
        // Deflate can grow what does not shrink, and a state comes with its setup and a frame.
        let most_bytes = 2 * most_image_bytes(&G::World::new(slots)) + (1 << 20);
        let roster = Roster::founding(&party.founders, party.setup.start());
        let mut common = Common {
            post: Post::new(mesh, slots, most_bytes, now),
            council: Council::new(me, roster, micros(party.drop_after), now),
            chronicle: Chronicle::new(&game, &party),
            stats: Stats::default(),
        };
        let play = match party.model.is_hosted() {
            true => Play::Hosted(Box::new(Hosted::new(&game, &party, &mut common))),
            false => Play::Stepped(Box::new(Stepped::new(&game, &party, &mut common))),
        };
        let wish = if party.founders.contains(&(me, None)) { Wish::Watch } else { party.wish };
        Ok(Self {
            game,
            knock: common.council.place().is_none().then(|| Knock::new(wish, now)),
            party,
            common,
            play,
            attempts: 0,
            guests: BTreeMap::new(),
            is_hidden: false,
            updated_at: None,
            beaten_at: now,
            well_at: now,
            closed: None,
            malformed: 0,
        })
    }

    pub(crate) fn update(&mut self, now: Duration, input: Ask<G>) {
        let now = micros(now);
        self.common.post.now = now;
        if self.updated_at.replace(now).is_none_or(|last| now - last > SLEEP) {
            self.common.council.wake(now);
            self.well_at = now;
        }
        self.listen();
        if self.closed.is_some() {
            return;
        }
        self.govern();
        let hurries = self.wants_seat();
        match &mut self.play {
            Play::Hosted(hosted) => {
                self.malformed += u64::from(hosted.update(&mut self.common, input).is_err());
            }
            Play::Stepped(stepped) => stepped.update(hurries, &mut self.common, input),
        }
        self.knock();
        self.report();
        self.beat();
        self.common.post.flush();
        if self.is_hidden || !matches!(self.status(), Status::Connecting | Status::Stalled) {
            self.well_at = now;
        } else if now - self.well_at > PATIENCE {
            self.close(Disconnect::Stranded);
        }
    }

    /// Passes on the confirmed ticks as the leader, or checks them against the leader's.
    fn report(&mut self) {
        let Common { post, council, chronicle, stats } = &mut self.common;
        if council.is_leader() {
            chronicle.feed(post);
            let audience: Vec<_> = match self.play {
                Play::Hosted(_) => chronicle.followers.iter().copied().collect(),
                Play::Stepped(_) => {
                    council.others().chain(admission::watching(&self.guests)).collect()
                }
            };
            chronicle.checks.announce(&audience, post);
        } else {
            stats.desyncs += chronicle.checks.compare(council.roster.leader(), post);
        }
        if let Play::Hosted(hosted) = &mut self.play {
            hosted.replica.iter_mut().for_each(|replica| replica.stats.desyncs = stats.desyncs);
        }
    }

    /// Lets those who watch this peer hear it. A frozen one tells every player what it has promised.
    fn beat(&mut self) {
        let Common { post, council, .. } = &mut self.common;
        let listeners: Vec<_> = match council.is_leader() || council.is_frozen() {
            true => council.others().chain(admission::watching(&self.guests)).collect(),
            false if self.is_hidden && council.place().is_none() => return,
            false => vec![council.roster.leader()],
        };
        let is_urgent = council.is_frozen() && post.now - self.beaten_at >= BEAT_INTERVAL;
        for member in listeners {
            if is_urgent || post.has_neglected(member, BEAT_INTERVAL) {
                post.send_on(member, Channel::Unreliable, &Message::Beat(council.promised()));
            }
        }
        if is_urgent {
            self.beaten_at = post.now;
        }
    }

    pub(crate) fn set_hidden(&mut self, is_hidden: bool) {
        let was_hidden = core::mem::replace(&mut self.is_hidden, is_hidden);
        // The last player has no one to hand the match to, and keeps it.
        if is_hidden && !was_hidden && self.common.council.others().next().is_some() {
            self.resign();
        }
    }

    pub(crate) fn close(&mut self, reason: Disconnect) {
        if self.closed.is_none() {
            let last = self.play.confirmed();
            last.into_iter().for_each(|last| self.common.chronicle.finish(last));
            self.say_goodbye();
            self.common.post.mesh.close();
            self.closed = Some(reason);
        }
    }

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

    fn outcome(&self) -> Option<Outcome> {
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

    /// The match as its snapshots show it, on the host.
    pub(crate) fn hosted(&self) -> Option<&Simulation<G>> {
        if let Play::Hosted(hosted) = &self.play { hosted.shown() } else { None }
    }

    pub(crate) fn mesh(&self) -> &Mesh {
        &self.common.post.mesh
    }

    pub(crate) fn mesh_mut(&mut self) -> &mut Mesh {
        &mut self.common.post.mesh
    }
}

impl<G: Game> Play<G> {
    /// The whole match after its last final tick, if this peer holds it.
    fn confirmed(&self) -> Option<&Simulation<G>> {
        match self {
            Self::Hosted(hosted) => hosted.confirmed(),
            Self::Stepped(stepped) => stepped.confirmed(),
        }
    }

    /// Whether the present leader has given it the match.
    fn is_admitted(&self) -> bool {
        match self {
            Self::Hosted(hosted) => hosted.is_welcomed(),
            Self::Stepped(stepped) => stepped.is_following(),
        }
    }

    fn suspend(&mut self) {
        match self {
            Self::Hosted(hosted) => hosted.suspend(),
            Self::Stepped(stepped) => stepped.suspend(),
        }
    }

    fn tails(&self) -> message::Tails<G::Input> {
        match self {
            Self::Hosted(_) => message::Tails::default(),
            Self::Stepped(stepped) => stepped.tails(),
        }
    }
}
