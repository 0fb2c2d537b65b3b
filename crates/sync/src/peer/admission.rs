//! How a member gets into a running match, and out of it.
//!
//! A member without a place says hello until it has what it wishes. A host welcomes it as a server
//! would. Under input sync the leader first sends a snapshot and the frames after it, and gives a
//! seat only once the newcomer has caught up, so that no one waits for a download.

use std::collections::BTreeMap;

use midlane_link::Channel;
use midlane_world::{Game, Seat};

use super::{
    Common, Peer, Play,
    message::{Hello, Message, Tails},
    party::Wish,
};
use crate::{
    Disconnect, Model,
    mesh::Member,
    time::{MS, Micros, micros},
};

const HELLO_INTERVAL: Micros = 100 * MS;
/// The least time between two snapshots for one member, each of which costs the leader a frame.
const SNAPSHOT_INTERVAL: Micros = 500 * MS;
/// For how long a newcomer insists on a seat whose holder is heard. One that is not may be this
/// player's own crashed process.
const INSISTENCE: Micros = 2000 * MS;

/// This peer's request, while it has no place.
pub(super) struct Knock {
    wish: Wish,
    /// Since when the seat that it wishes has been a live player's.
    since: Micros,
    sent_at: Option<Micros>,
}

/// A member whose hello this peer has answered.
pub(super) struct Guest {
    attempt: u32,
    answered_at: Micros,
    /// False once it has a seat, or has been dismissed.
    is_watching: bool,
}

impl Knock {
    pub(super) fn new(wish: Wish, now: Micros) -> Self {
        Self { wish, since: now, sent_at: None }
    }

    /// Has the next hello go at once.
    pub(super) fn hasten(&mut self) {
        self.sent_at = None;
    }
}

pub(super) fn watching(guests: &BTreeMap<Member, Guest>) -> impl Iterator<Item = Member> {
    guests.iter().filter(|(_, guest)| guest.is_watching).map(|(&member, _)| member)
}

impl<G: Game> Peer<G> {
    pub(super) fn wants_seat(&self) -> bool {
        self.knock.as_ref().is_some_and(|knock| knock.wish != Wish::Watch)
    }

    /// Says hello, if this peer still lacks something.
    pub(super) fn knock(&mut self) {
        if self.knock.is_none() || self.is_hidden || self.outcome().is_some() {
            return;
        }
        let wish = self.knock.as_ref().map(|knock| knock.wish);
        if matches!(wish, Some(Wish::Seat(seat)) if seat.0 >= self.party.setup.seats()) {
            return self.close(Disconnect::NoSeat);
        }
        let (council, now) = (&self.common.council, self.common.post.now);
        let misses_leader = council.misses(council.roster.leader(), now);
        if misses_leader && self.play.is_admitted() {
            self.step_outside(None);
        }
        let has_played = self.seat().is_some();
        let (Common { post, council, .. }, Some(knock)) = (&mut self.common, &mut self.knock)
        else {
            return;
        };
        let holder = council.roster.places.iter().find(|it| knock.wish == Wish::Seat(it.seat));
        if misses_leader || holder.is_none_or(|it| council.is_mute(it.member, &post.mesh)) {
            knock.since = now;
        } else if has_played || now - knock.since > INSISTENCE {
            knock.wish = Wish::AnySeat;
        }
        let is_content = knock.wish == Wish::Watch && self.play.is_admitted();
        if is_content || knock.sent_at.is_some_and(|at| now - at < HELLO_INTERVAL) {
            return;
        }
        knock.sent_at = Some(now);
        let is_ready = match &self.play {
            Play::Hosted(_) => true,
            Play::Stepped(stepped) => {
                stepped.is_caught_up() && council.others().all(|it| post.mesh.stats(it).is_some())
            }
        };
        // It asks everyone, since the leader that it knows of may be long gone.
        let hello = Message::Hello(Hello { attempt: self.attempts, wish: knock.wish, is_ready });
        for member in post.mesh.members().collect::<Vec<_>>() {
            post.send_on(member, Channel::Unreliable, &hello);
        }
    }

    /// Answers a hello, if this peer leads and no roll call is open.
    pub(super) fn admit(&mut self, from: Member, Hello { attempt, wish, is_ready }: Hello) {
        let Common { post, council, chronicle, .. } = &mut self.common;
        if !council.is_leader() || council.is_frozen() || council.roster.place(from).is_some() {
            return;
        }
        let guest = self.guests.get(&from);
        let is_new = guest.is_none_or(|guest| attempt > guest.attempt);
        if !is_new && !guest.is_some_and(|guest| guest.is_watching && guest.attempt == attempt) {
            return;
        }
        if is_new {
            if guest.is_some_and(|guest| post.now - guest.answered_at < SNAPSHOT_INTERVAL) {
                return;
            }
            self.guests.insert(from, Guest { attempt, answered_at: post.now, is_watching: true });
            post.send([from], &Message::Roster(council.roster.clone(), Tails::default()));
        }
        let seat = council.roster.free_seat(wish, self.party.setup.seats());
        let outcome = self.play.confirmed().and_then(|it| it.outcome());
        let answer = match &mut self.play {
            _ if wish == Wish::AnySeat && seat.is_none() => Err(Disconnect::Full),
            Play::Hosted(_) if outcome.is_some() => Err(Disconnect::NoMatch),
            Play::Hosted(hosted) if is_new && wish == Wish::Watch => {
                hosted.admit(from, None, council.me, post).map(|()| None)
            }
            Play::Stepped(stepped) if is_new => {
                stepped.confirmed().into_iter().for_each(|last| chronicle.show(from, last, post));
                // A relay waits for no one, so there the newcomer need not catch up first.
                let is_relayed = self.party.model == Model::RelayedLockstep;
                chronicle.followers.extend((!is_relayed).then_some(from));
                Ok(seat.filter(|_| is_relayed))
            }
            _ => Ok(seat.filter(|_| is_ready)),
        };
        match answer {
            Ok(Some(seat)) => self.give_seat(from, seat),
            Ok(None) => {}
            Err(refusal) => {
                post.send([from], &Message::Refusal(refusal.code()));
                self.dismiss(from);
            }
        }
    }

    fn give_seat(&mut self, member: Member, seat: Seat) {
        let Some(has) = self.play.confirmed().map(|confirmed| confirmed.tick()) else { return };
        self.common.chronicle.flush(&mut self.common.post);
        self.dismiss(member);
        let Common { post, council, .. } = &self.common;
        // The roster reaches every player before the leader's input for `from` does, so all agree
        // on that tick. It lies a round trip further, for the newcomer's first input to be in time.
        let horizon =
            if let Play::Stepped(stepped) = &self.play { stepped.horizon(seat) } else { None };
        let rtt = council.others().chain([member]).map(|each| post.rtt(each)).max().unwrap_or(0);
        let trip = (rtt / micros(self.party.setup.tick_length())).min(64) as u32;
        let margin = trip.saturating_sub(self.party.window_ticks() / 2) + 3;
        let from = horizon.unwrap_or(has) + margin;
        self.publish(council.roster.with(member, seat, has, from), self.play.tails());
    }

    /// Stops showing the match to `member`, if it is only watching.
    pub(super) fn dismiss(&mut self, member: Member) {
        let Some(guest) = self.guests.get_mut(&member).filter(|it| it.is_watching) else { return };
        guest.is_watching = false;
        self.common.chronicle.followers.remove(&member);
        if let Play::Hosted(hosted) = &mut self.play {
            hosted.dismiss(member);
        }
    }

    pub(super) fn dismiss_the_silent(&mut self) {
        let Common { post, council, .. } = &mut self.common;
        let silent: Vec<_> =
            watching(&self.guests).filter(|&it| council.misses(it, post.now)).collect();
        post.send(silent.iter().copied(), &Message::Dismissal);
        silent.into_iter().for_each(|member| self.dismiss(member));
    }

    /// Gives up its place, if it has one, and asks for the match anew.
    pub(super) fn resign(&mut self) {
        let seat = self.common.council.place().map(|place| place.seat);
        self.say_goodbye();
        self.step_outside(seat);
    }

    /// Spares the players the wait for this one's silence. A host's successor gets its last frames.
    pub(super) fn say_goodbye(&mut self) {
        let Common { post, council, chronicle, .. } = &mut self.common;
        if council.place().is_some() {
            chronicle.flush(post);
            post.send(council.others(), &Message::Goodbye(council.roster.epoch));
            council.excuse(council.me, council.roster.epoch, post.now);
        }
    }

    /// Stands still and asks for the match anew: for the seat that it has `lost`, or as before.
    pub(super) fn step_outside(&mut self, lost: Option<Seat>) {
        self.attempts += 1;
        self.forget_leader();
        self.stand_by(lost);
    }

    pub(super) fn stand_by(&mut self, lost: Option<Seat>) {
        let before = self.knock.as_ref().map_or(Wish::AnySeat, |knock| knock.wish);
        self.knock = Some(Knock::new(lost.map_or(before, Wish::Seat), self.common.post.now));
        self.play.suspend();
    }

    /// Forgets what the last leader said or, if that was this peer, whom it showed the match.
    pub(super) fn forget_leader(&mut self) {
        self.guests.clear();
        self.common.chronicle.followers.clear();
        self.common.chronicle.checks.forget_claims();
    }
}
