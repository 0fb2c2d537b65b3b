//! How peers agree on who is still playing, and on who leads.
//!
//! The leader watches every player, and every player watches the leader. Whoever misses someone
//! calls the roll under a new *term*. To answer is to promise to confirm no more ticks until that
//! term, or a later one, has a roster; so the inputs that come with the answers are all that any
//! survivor can have used, and the dropped player's last tick is the same for all. The caller
//! publishes a roster only if those who answered may go on, and two sides of a partition never both
//! may.

use std::collections::{BTreeMap, BTreeSet};

use midlane_world::Setup;

use super::roster::{Epoch, Place, Roster};
use crate::{
    mesh::{Member, Mesh},
    time::{MS, Micros, micros},
};

/// How long a caller waits for a member that it does not already miss.
const ANSWER_TIME: Micros = 1000 * MS;
/// The same for one whose link has been silent for as long as a player may be. It may only be idle.
const LAST_CHANCE: Micros = 400 * MS;
/// How long a call stands before another is made.
const CALL_TIME: Micros = 2000 * MS;
/// How much longer each player waits to call than the one before it in the succession.
const HEAD_START: Micros = 700 * MS;
/// When a partition heals, how long one answer waits for the next.
const STRAGGLE_TIME: Micros = 400 * MS;

/// What the council needs done.
pub(super) enum Move {
    /// Call the roll under this term.
    Call(u32),
    /// Answer this member's call.
    Answer(Member, u32),
    /// This member's roster is out of date: send it ours.
    Inform(Member),
    /// Take up this roster, and publish it.
    Publish(Roster),
}

struct Call {
    term: u32,
    since: Micros,
    /// Who has answered, and when the last did.
    present: Vec<Member>,
    answered_at: Micros,
}

struct Summons {
    term: u32,
    epoch: Epoch,
    at: Micros,
}

pub(super) struct Council {
    pub(super) me: Member,
    /// The newest that this peer knows of. It need not be in it.
    pub(super) roster: Roster,
    drop_after: Micros,
    heard: BTreeMap<Member, Micros>,
    /// Those in the roster that have said goodbye, each with the epoch of its place.
    gone: BTreeMap<Member, Epoch>,
    /// All who have ever had a seat. No one else has a say.
    players: BTreeSet<Member>,
    /// The highest term that this peer has called or answered, and that any other says it has.
    promised: u32,
    rumoured: u32,
    frozen_since: Option<Micros>,
    call: Option<Call>,
    /// The others' calls, each until this peer too misses the leader. When a partition heals they
    /// come together, and a stale one must not take the place of the leader's.
    summonses: BTreeMap<Member, Summons>,
    /// Until then, the call that it has answered is left to succeed.
    deferring_until: Micros,
}

impl Council {
    pub(super) fn new(me: Member, roster: Roster, drop_after: Micros, now: Micros) -> Self {
        Self {
            me,
            drop_after,
            heard: roster.members().map(|member| (member, now)).collect(),
            gone: BTreeMap::new(),
            players: roster.members().collect(),
            roster,
            promised: 0,
            rumoured: 0,
            frozen_since: None,
            call: None,
            summonses: BTreeMap::new(),
            deferring_until: now,
        }
    }

    /// This peer's place, unless it has none or has given it up.
    pub(super) fn place(&self) -> Option<Place> {
        self.roster.place(self.me).filter(|_| !self.is_gone(self.me))
    }

    pub(super) fn is_leader(&self) -> bool {
        self.roster.leader() == self.me && !self.is_gone(self.me)
    }

    /// The other players who have not said goodbye.
    pub(super) fn others(&self) -> impl Iterator<Item = Member> {
        self.roster.members().filter(|&member| member != self.me && !self.is_gone(member))
    }

    pub(super) fn promised(&self) -> u32 {
        self.promised
    }

    /// Whether a promise keeps this peer from taking inputs and confirming ticks.
    pub(super) fn is_frozen(&self) -> bool {
        self.frozen_since.is_some()
    }

    /// Whether a roll call has gone on for so long that this may be the side that has to stop.
    pub(super) fn is_adrift(&self, now: Micros) -> bool {
        self.frozen_since.is_some_and(|since| now - since > ANSWER_TIME)
    }

    pub(super) fn silence(&self, member: Member, now: Micros) -> Micros {
        self.heard.get(&member).filter(|_| member != self.me).map_or(0, |heard| now - heard)
    }

    pub(super) fn misses(&self, member: Member, now: Micros) -> bool {
        self.silence(member, now) >= self.drop_after
    }

    pub(super) fn hear(&mut self, member: Member, now: Micros) {
        if !self.is_gone(member) {
            self.heard.insert(member, now);
        }
    }

    /// Forgives everyone's silence, since it was this peer that slept.
    pub(super) fn wake(&mut self, now: Micros) {
        let present = self.heard.iter_mut().filter(|(member, _)| !self.gone.contains_key(member));
        present.for_each(|(_, heard)| *heard = now);
    }

    /// Notes that `member` gave up the place that it had in `epoch`. It no longer counts as a vote.
    pub(super) fn excuse(&mut self, member: Member, epoch: Epoch, now: Micros) {
        if let Some(place) = self.roster.place(member).filter(|place| place.since <= epoch) {
            self.gone.insert(member, place.since);
            self.heard.insert(member, now - self.drop_after);
        }
    }

    /// Notes the term that `member` says it has promised. If that call came to nothing, only a
    /// newer one frees it.
    pub(super) fn note_promise(&mut self, member: Member, term: u32) {
        if self.roster.place(member).is_some() {
            self.rumoured = self.rumoured.max(term);
        }
    }

    pub(super) fn note_call(&mut self, from: Member, term: u32, epoch: Epoch, at: Micros) {
        if self.players.contains(&from) {
            self.summonses.insert(from, Summons { term, epoch, at });
        }
    }

    /// False if it answers no open call.
    pub(super) fn note_answer(&mut self, from: Member, term: u32, now: Micros) -> bool {
        let is_new = |call: &&mut Call| call.term == term && !call.present.contains(&from);
        let call = self.call.as_mut().filter(is_new).filter(|_| self.roster.place(from).is_some());
        let Some(call) = call else { return false };
        call.present.push(from);
        call.answered_at = now;
        true
    }

    /// Whether to take up a roster that `from` has sent. One that a promise has overtaken is refused.
    pub(super) fn accepts(&self, from: Member, new: &Roster) -> bool {
        let keeps_promise = new.epoch.term == self.roster.epoch.term
            || new.epoch.term >= self.promised
            || new.place(self.me).is_none()
            || self.call.is_some();
        new.epoch > self.roster.epoch
            && (self.place().is_none() || (self.players.contains(&from) && keeps_promise))
    }

    pub(super) fn adopt(&mut self, new: Roster, now: Micros) {
        self.gone.retain(|&member, since| new.place(member).is_some_and(|its| its.since == *since));
        for member in new.members() {
            if new.leader() != self.roster.leader() || self.roster.place(member).is_none() {
                self.hear(member, now);
            }
        }
        self.players.extend(new.members());
        (self.roster, self.call) = (new, None);
        let term = self.roster.epoch.term;
        if self.place().is_none() || term >= self.promised {
            (self.promised, self.rumoured, self.frozen_since) = (term, term, None);
            self.deferring_until = now;
        }
    }

    /// The next thing to do. A peer that lacks the match's state may not lead.
    pub(super) fn poll(&mut self, now: Micros, mesh: &Mesh, may_lead: bool) -> Option<Move> {
        let (seat, leader) = (self.place()?.seat, self.roster.leader());
        let doubts_leader = self.silence(leader, now) >= self.drop_after / 2;
        if let Some(reply) = self.heed_summonses(now, doubts_leader) {
            return Some(reply);
        }
        self.call.take_if(|_| leader != self.me && !doubts_leader);
        let is_due = match &self.call {
            Some(call) if self.is_carried(call, now, mesh) => {
                return Some(Move::Publish(self.roster.regrouped(
                    call.term,
                    self.me,
                    &call.present,
                )));
            }
            Some(call) => now - call.since >= CALL_TIME || self.rumoured > call.term,
            None if leader == self.me => {
                self.rumoured > self.roster.epoch.term
                    || self.roster.members().any(|member| self.misses(member, now))
            }
            None => {
                let ahead = self.roster.members().skip(1).take_while(|&member| member != self.me);
                let may_call = |&member: &_| !self.is_gone(member) && !self.is_mute(member, mesh);
                let wait = ahead.filter(may_call).count() as i64 * HEAD_START;
                may_lead && self.misses(leader, now - wait) && now >= self.deferring_until
            }
        };
        is_due.then(|| {
            // Each seat has terms of its own, so that no two callers share one.
            let round = self.promised.max(self.rumoured) | u32::from(Setup::MAX_SEATS - 1);
            let term = round.saturating_add(1 + u32::from(seat.0));
            self.promise(term, now);
            self.call = Some(Call { term, since: now, present: vec![self.me], answered_at: now });
            Move::Call(term)
        })
    }

    /// Informs a caller who is out of date, or answers the highest rightful call.
    fn heed_summonses(&mut self, now: Micros, doubts_leader: bool) -> Option<Move> {
        let (epoch, leader) = (self.roster.epoch, self.roster.leader());
        if let Some((from, _)) = self.summonses.extract_if(.., |_, it| it.epoch < epoch).next() {
            return Some(Move::Inform(from));
        }
        // A later term proves that the leader has been replaced, however well it is heard.
        let is_rightful = |(from, it): &(&Member, &Summons)| {
            **from == leader || doubts_leader || it.epoch.term > epoch.term
        };
        let rightful = self.summonses.iter().filter(is_rightful).map(|(&from, it)| (it.term, from));
        let answer = rightful.max().filter(|&(term, _)| term > self.promised);
        if let Some((term, _)) = answer {
            self.promise(term, now);
            (self.call, self.deferring_until) = (None, now + CALL_TIME);
        }
        self.summonses.retain(|_, it| it.term > self.promised && now - it.at < CALL_TIME);
        answer.map(|(term, from)| Move::Answer(from, term))
    }

    fn promise(&mut self, term: u32, now: Micros) {
        self.promised = term;
        self.frozen_since.get_or_insert(now);
    }

    fn is_gone(&self, member: Member) -> bool {
        self.gone.contains_key(&member)
    }

    /// Whether nothing at all has come from `member` for as long as a player may be silent.
    pub(super) fn is_mute(&self, member: Member, mesh: &Mesh) -> bool {
        mesh.stats(member).is_none_or(|link| micros(link.silence) >= self.drop_after)
    }

    /// Whether no more answers are worth waiting for, and those who gave one may go on.
    fn is_carried(&self, call: &Call, now: Micros, mesh: &Mesh) -> bool {
        let mut absent = self.others().filter(|member| !call.present.contains(member)).peekable();
        if absent.peek().is_none() {
            return true;
        }
        let absent: Vec<_> = absent.collect();
        // Only the leader hears everyone, so the others' silence tells a successor little.
        let is_watched = |member| self.is_leader() || member == self.roster.leader();
        let patience = |&member: &Member| match self.is_mute(member, mesh) {
            _ if is_watched(member) && self.misses(member, now) => 0,
            true => LAST_CHANCE,
            false => ANSWER_TIME,
        };
        let is_healing = self.is_adrift(now) && now - call.answered_at < STRAGGLE_TIME;
        if is_healing || absent.iter().any(|member| now - call.since < patience(member)) {
            return false;
        }
        if let Some(am_there) = mesh.verdict(self.me) {
            return am_there && absent.iter().all(|&member| mesh.verdict(member) == Some(false));
        }
        let voters = self.roster.places.iter().filter(|place| !self.is_gone(place.member));
        let lowest = voters.clone().min_by_key(|place| place.seat);
        let has_lowest = lowest.is_some_and(|place| call.present.contains(&place.member));
        (voters.count() - absent.len(), has_lowest) > (absent.len(), false)
    }
}
