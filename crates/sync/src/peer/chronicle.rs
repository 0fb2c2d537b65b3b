//! All that is done with a confirmed tick: it is recorded, hashed, and passed on to followers.

use std::{collections::BTreeSet, sync::Arc};

use midlane_world::{Frame, Game, Simulation, Tick};

use super::{
    Party,
    checks::Checks,
    message::{MOST_TICKS, Message},
    post::Post,
    state::pack,
};
use crate::{
    mesh::Member,
    replay::Recorder,
    time::{MS, Micros, ticks_in},
};

/// The time between a follower's batches of frames, and so about the most that a host's successor
/// lacks, beside what is on its way.
const BATCH_INTERVAL: Micros = 48 * MS;

pub(super) struct Chronicle<G: Game> {
    pub(super) checks: Checks<G>,
    records: bool,
    recorder: Option<Recorder<G>>,
    /// The last tick recorded before a snapshot brought another past, until the recording goes on.
    broken_at: Option<Tick>,
    /// The last confirmed tick, and its frame.
    tick: Tick,
    frame: Frame<G::Input>,
    /// Those who have been sent the state, and are sent each frame after it.
    pub(super) followers: BTreeSet<Member>,
    unsent: Vec<Frame<G::Input>>,
    sent_at: Micros,
}

impl<G: Game> Chronicle<G> {
    pub(super) fn new(game: &Arc<G>, party: &Party) -> Self {
        Self {
            checks: Checks::new(game, party.setup, ticks_in(party.hash_interval, &party.setup)),
            records: party.records,
            recorder: None,
            broken_at: None,
            tick: party.setup.start(),
            frame: Frame::new(party.setup.seats()),
            followers: BTreeSet::new(),
            unsent: Vec::new(),
            sent_at: 0,
        }
    }

    /// Starts from a new match, or from a snapshot whose tick had this `frame`.
    pub(super) fn start(&mut self, from: &Simulation<G>, frame: &Frame<G::Input>) {
        self.checks.restart(*from.setup());
        self.broken_at = self.broken_at.or(self.recorder.as_ref().map(|_| self.tick));
        (self.tick, self.frame) = (from.tick(), frame.clone());
        self.unsent.clear();
        if self.records && self.recorder.is_none() {
            self.recorder = Some(Recorder::new(from));
        }
    }

    /// Takes a frame that is final, and the match just after it.
    pub(super) fn witness(&mut self, frame: &Frame<G::Input>, after: &Simulation<G>) {
        self.tick = after.tick();
        self.frame.clone_from(frame);
        self.checks.witness(after);
        if let Some(recorder) = &mut self.recorder {
            if self.broken_at.take_if(|last| after.tick().since(*last) > 0).is_some() {
                recorder.restart(after);
            }
            recorder.record(frame, after);
        }
        if !self.followers.is_empty() {
            self.unsent.push(frame.clone());
        }
    }

    /// Sends `member` the match as it was last witnessed.
    pub(super) fn show(&mut self, member: Member, last: &Simulation<G>, post: &mut Post<G::Input>) {
        self.flush(post);
        let state =
            Message::State(*last.setup(), self.tick, self.frame.clone(), pack(last.world()));
        post.send([member], &state);
    }

    /// Sends the followers their frames, if a batch is due.
    pub(super) fn feed(&mut self, post: &mut Post<G::Input>) {
        if post.now - self.sent_at >= BATCH_INTERVAL {
            self.flush(post);
        }
    }

    pub(super) fn flush(&mut self, post: &mut Post<G::Input>) {
        let mut first = self.tick + 1 - self.unsent.len() as u32;
        for batch in self.unsent.chunks(MOST_TICKS) {
            post.send(self.followers.iter().copied(), &Message::Frames(first, batch.into()));
            (first, self.sent_at) = (first + batch.len() as u32, post.now);
        }
        self.unsent.clear();
    }

    /// Ends the recording of a match that is left before its end.
    pub(super) fn finish(&mut self, last: &Simulation<G>) {
        self.recorder.iter_mut().for_each(|recorder| recorder.finish(last));
    }

    pub(super) fn poll_replay(&mut self) -> Option<Vec<u8>> {
        self.recorder.as_mut()?.poll_bytes()
    }
}
