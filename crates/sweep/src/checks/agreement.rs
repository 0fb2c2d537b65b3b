//! Compares the confirmed worlds of all peers that hold the whole match, tick by tick.
//!
//! A peer that is about to be dropped may confirm a few ticks that the others never do. No other
//! difference is allowed.

use core::time::Duration;
use std::collections::{BTreeMap, BTreeSet};

use midlane_sync::Model;
use midlane_world::{Game, World};

use crate::{Promise, failure::Verdict, stage::Stage};

/// A host that is cut off takes this long at most to miss the others, call the roll and stop.
const MOST_DISOWNED: Duration = Duration::from_secs(4);

#[derive(Default)]
pub(super) struct Agreement {
    /// For each device, the hash that it had after each tick, counted from the start.
    hashes: Vec<Vec<Option<u64>>>,
    newest: Vec<usize>,
    /// By pair of devices, since the last calm.
    disputes: BTreeMap<[usize; 2], Dispute>,
    dropped: BTreeSet<usize>,
}

struct Dispute {
    first: usize,
    ticks: u32,
}

impl Agreement {
    pub(super) fn observe<G: Game>(&mut self, stage: &Stage<G>) {
        self.hashes.resize(stage.devices.len(), Vec::new());
        self.newest.resize(stage.devices.len(), 0);
        for device in stage.running() {
            let Some(confirmed) = stage.session(device).confirmed() else { continue };
            let tick = confirmed.tick().since(stage.scenario.setup.start()) as usize;
            if core::mem::replace(&mut self.newest[device], tick) != tick {
                self.note(device, tick, confirmed.world().hash());
            }
        }
        for (device, it) in stage.devices.iter().enumerate() {
            let session = stage.session(device);
            let member = session.mesh().and_then(|mesh| mesh.me());
            let lacks_it = |other| stage.session(other).players().all(|it| Some(it.0) != member);
            // A host that has given up the match may be dropped and seated again within one tick.
            let has_resigned = session.host() == member && session.confirmed().is_none();
            if it.is_gone || member.is_some() && (has_resigned || stage.running().any(lacks_it)) {
                self.dropped.insert(device);
            }
        }
    }

    fn note(&mut self, device: usize, tick: usize, hash: u64) {
        for (other, theirs) in self.hashes.iter().enumerate().filter(|&(it, _)| it != device) {
            if theirs.get(tick).copied().flatten().is_some_and(|theirs| theirs != hash) {
                let dispute = self.disputes.entry([device.min(other), device.max(other)]);
                dispute.or_insert(Dispute { first: tick, ticks: 0 }).ticks += 1;
            }
        }
        let own = &mut self.hashes[device];
        // A peer that goes back has taken up another past.
        own.resize(tick, None);
        own.push(Some(hash));
    }

    pub(super) fn settle<G: Game>(&mut self, stage: &Stage<G>) -> Verdict {
        let (dropped, scenario) = (core::mem::take(&mut self.dropped), stage.scenario);
        for (pair, Dispute { first, ticks }) in core::mem::take(&mut self.disputes) {
            let is_brief = scenario.setup.tick_length() * ticks <= MOST_DISOWNED;
            let is_excused = scenario.model != Model::RelayedLockstep
                && pair.iter().any(|device| dropped.contains(device))
                && is_brief;
            if !is_excused {
                let first = scenario.setup.start() + first as u32;
                let how = format!("devices {pair:?} differ after {ticks} ticks, from {first} on");
                return Err(Promise::Agreement.broken(how));
            }
        }
        Ok(())
    }

    /// Whatever has happened, those who play in a calm have the same match.
    pub(super) fn check_united<G: Game>(&self, stage: &Stage<G>) -> Verdict {
        let shared = |[one, other]: [usize; 2]| {
            let pairs = self.hashes[one].iter().zip(&self.hashes[other]).rev();
            pairs.filter_map(|(one, other)| one.zip(*other)).next()
        };
        let holders: Vec<_> =
            stage.running().filter(|&it| stage.session(it).confirmed().is_some()).collect();
        let mut pairs =
            holders.iter().flat_map(|&one| holders.iter().map(move |&other| [one, other]));
        let parted = pairs.find(|&it| shared(it).is_some_and(|(a, b)| a != b));
        parted.map_or(Ok(()), |pair| {
            Err(Promise::Agreement.broken(format!("devices {pair:?} play different matches")))
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{
        examiner::Outsider,
        internal::{Flaw, Maze},
        scenario::Scenario,
    };

    /// In a whole seed the peers' own hashes raise the alarm first.
    #[test]
    fn worlds_that_differ_are_found_without_the_engines_own_alarm() {
        let (scenario, examiner) = (Scenario::cheap(3), Outsider::<Maze>(|_, _| Ok(())));
        assert_eq!(scenario.model, Model::Lockstep);
        let judge = |maze| {
            let mut stage = Stage::new(&Arc::new(maze), &examiner, &scenario);
            let mut agreement = Agreement::default();
            while stage.lab.now() < Duration::from_secs(12) {
                stage.run_until(stage.lab.now() + scenario.setup.tick_length());
                agreement.observe(&stage);
            }
            [agreement.settle(&stage), agreement.check_united(&stage)].map(|it| it.is_ok())
        };
        assert_eq!(judge(Maze::default()), [true; 2]);
        assert_eq!(judge(Maze::flawed(Flaw::StrayState)), [false; 2]);
    }
}
