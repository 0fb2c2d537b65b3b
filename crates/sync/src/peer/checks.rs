//! Compares hashes with the leader, and swaps worlds with it when they differ.

use core::fmt;
use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use midlane_world::{Difference, Game, Setup, Simulation, Tick, World, diff, internal::Malformed};

use super::{
    message::Message,
    post::Post,
    state::{pack, unpack},
};
use crate::{mesh::Member, replay::Recorder};

/// How many hashed worlds are kept.
const KEPT: usize = 8;
/// The most of the leader's hashes that wait for this peer to reach their ticks, and the most
/// divergences that wait to be polled.
const MOST_WAITING: usize = 64;

/// Two peers' worlds after the same tick, which should be equal and are not.
///
/// The rules have read something that is not in the world, the content or the frame. The cause lies
/// within one [hash interval](crate::Party::hash_interval) before [`tick`](Self::tick).
pub struct Divergence<G: Game> {
    other: Member,
    states: [Simulation<G>; 2],
    differences: Vec<Difference>,
}

impl<G: Game> Divergence<G> {
    /// The tick after which the worlds were compared.
    pub fn tick(&self) -> Tick {
        self.states[0].tick()
    }

    /// The other peer.
    pub fn member(&self) -> Member {
        self.other
    }

    /// This peer's world, and the other's.
    pub fn worlds(&self) -> [&G::World; 2] {
        self.states.each_ref().map(Simulation::world)
    }

    /// Every field that differs, with this peer's value on the left. There is at least one.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// The two worlds as replays of that one moment, to be saved, viewed and compared.
    pub fn replays(&self) -> [Vec<u8>; 2] {
        self.states.each_ref().map(|state| {
            let mut recorder = Recorder::new(state);
            recorder.finish(state);
            core::iter::from_fn(|| recorder.poll_bytes()).flatten().collect()
        })
    }
}

impl<G: Game> fmt::Display for Divergence<G> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "peers differ after tick {}: {}", self.tick(), self.differences[0])?;
        match self.differences.len() - 1 {
            0 => Ok(()),
            more => write!(f, ", and in {more} more"),
        }
    }
}

impl<G: Game> fmt::Debug for Divergence<G> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

struct Checkpoint<W> {
    tick: Tick,
    hash: u64,
    world: W,
}

pub(super) struct Checks<G: Game> {
    game: Arc<G>,
    setup: Setup,
    interval_ticks: u32,
    /// Oldest first. The last `unannounced` have not been sent to anyone.
    kept: VecDeque<Checkpoint<G::World>>,
    unannounced: usize,
    /// The leader's hashes of ticks that this peer may not have reached.
    claims: VecDeque<(Tick, u64)>,
    /// The first world that the leader's hash contradicted, until the leader's own has come.
    disputed: Option<Checkpoint<G::World>>,
    /// Those who have been sent a world. Peers that differ once go on differing.
    shown_to: BTreeSet<Member>,
    pub(super) found: VecDeque<Divergence<G>>,
}

impl<G: Game> Checks<G> {
    pub(super) fn new(game: &Arc<G>, setup: Setup, interval_ticks: u32) -> Self {
        Self {
            game: game.clone(),
            setup,
            interval_ticks: interval_ticks.max(1),
            kept: VecDeque::new(),
            unannounced: 0,
            claims: VecDeque::new(),
            disputed: None,
            shown_to: BTreeSet::new(),
            found: VecDeque::new(),
        }
    }

    /// Forgets a history that a snapshot has replaced.
    pub(super) fn restart(&mut self, setup: Setup) {
        let found = core::mem::take(&mut self.found);
        *self = Self { found, ..Self::new(&self.game, setup, self.interval_ticks) };
    }

    pub(super) fn witness(&mut self, confirmed: &Simulation<G>) {
        let (tick, world) = (confirmed.tick(), confirmed.world());
        if (tick.since(self.setup.start()) as u32).is_multiple_of(self.interval_ticks) {
            let is_full = self.kept.len() == KEPT;
            let oldest = self.kept.pop_front_if(|_| is_full).map(|oldest| oldest.world);
            let mut saved = oldest.unwrap_or_else(|| World::new(world.entities().slots()));
            let hash = world.save_into(&mut saved);
            self.kept.push_back(Checkpoint { tick, hash, world: saved });
            self.unannounced = KEPT.min(self.unannounced + 1);
        }
    }

    /// As the leader, sends the new hashes to the `audience`.
    pub(super) fn announce(&mut self, audience: &[Member], post: &mut Post<G::Input>) {
        let count = core::mem::take(&mut self.unannounced).min(self.kept.len());
        for new in self.kept.range(self.kept.len() - count..) {
            post.send(audience.iter().copied(), &Message::Hash(new.tick, new.hash));
        }
    }

    /// Forgets the hashes of a leader that has been replaced.
    pub(super) fn forget_claims(&mut self) {
        self.claims.clear();
    }

    pub(super) fn note_claim(&mut self, tick: Tick, hash: u64) {
        if self.claims.len() < MOST_WAITING {
            self.claims.push_back((tick, hash));
        }
    }

    /// Compares the `leader`'s hashes of the ticks that this peer has reached, and counts those that
    /// differ.
    pub(super) fn compare(&mut self, leader: Member, post: &mut Post<G::Input>) -> u64 {
        self.unannounced = 0;
        let Some(newest) = self.kept.back().map(|newest| newest.tick) else { return 0 };
        let mut mismatches = 0;
        while let Some((tick, hash)) = self.claims.pop_front_if(|(at, _)| newest.since(*at) >= 0) {
            let Some(own) = self.kept.iter().find(|own| own.tick == tick && own.hash != hash)
            else {
                continue;
            };
            mismatches += 1;
            if self.shown_to.insert(leader) {
                post.send([leader], &Message::Evidence(tick, pack(&own.world)));
                self.disputed = Some(Checkpoint { world: own.world.snapshot(), ..*own });
            }
        }
        mismatches
    }

    /// Takes the world of a peer that disputes a hash, or that answers this one's dispute.
    pub(super) fn examine(
        &mut self,
        (other, tick, packed): (Member, Tick, &[u8]),
        post: &mut Post<G::Input>,
    ) -> Result<(), Malformed> {
        let is_answer = self.shown_to.contains(&other);
        let disputed = self.disputed.take_if(|own| is_answer && own.tick == tick);
        let kept = self.kept.iter().find(|own| !is_answer && own.tick == tick);
        let Some(own) = disputed.as_ref().or(kept).map(|own| &own.world) else { return Ok(()) };
        let theirs: G::World = unpack(own.entities().slots(), packed)?;
        if self.shown_to.insert(other) {
            post.send([other], &Message::Evidence(tick, pack(own)));
        }
        let differences = diff(own, &theirs);
        if !differences.is_empty() && self.found.len() < MOST_WAITING {
            let states = [own, &theirs]
                .map(|world| Simulation::resume(self.game.clone(), self.setup, world, tick));
            self.found.push_back(Divergence { other, states, differences });
        }
        Ok(())
    }
}
