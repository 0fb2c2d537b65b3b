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
mod outlook;
mod party;
mod play;
mod post;
mod roster;
mod state;
mod stepped;

use core::time::Duration;
use std::{collections::BTreeMap, sync::Arc};

use midlane_link::Channel;
use midlane_world::{Game, World, internal::most_image_bytes};

use self::{
    admission::{Guest, Knock},
    chronicle::Chronicle,
    council::Council,
    hosted::Hosted,
    message::Message,
    party::Wish,
    play::Play,
    post::Post,
    roster::Roster,
    stepped::Stepped,
};
pub use self::{checks::Divergence, party::Party};
use crate::{
    Disconnect, Stats, Status, Unplayable,
    mesh::{Member, Mesh},
    session::Ask,
    time::{MS, Micros, micros},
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
    /// When it last took up a roster.
    adopted_at: Micros,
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
            adopted_at: now,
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
        self.step_down_if_hidden();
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
        self.is_hidden = is_hidden;
        self.step_down_if_hidden();
    }

    /// A player with no one to hand the match to keeps it.
    fn step_down_if_hidden(&mut self) {
        let Common { council, chronicle, .. } = &self.common;
        let is_sole_holder = self.party.model.is_hosted() && council.is_leader();
        let can_go_on = |member| !is_sole_holder || chronicle.followers.contains(&member);
        if self.is_hidden && council.place().is_some() && council.others().any(can_go_on) {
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
}
