//! Follows each event's notices: a device hears it once, and every prediction gets one verdict.

use core::time::Duration;
use std::collections::{BTreeMap, BTreeSet};

use midlane_sync::{EventId, Fate, Notice};
use midlane_world::{Game, Slots, internal::Record};

use crate::{Promise, failure::Verdict, stage::Stage};

pub(super) struct Events<G: Game> {
    /// Only for comparing events, which need not be `Eq`.
    record: Record<G::Event>,
    /// By device.
    ears: BTreeMap<usize, Ear<G::Event>>,
}

struct Ear<E> {
    announced: BTreeSet<EventId>,
    /// The predictions that lack a verdict, with when each was made.
    open: BTreeMap<EventId, Duration>,
    names: BTreeSet<u32>,
    /// By tick and source, what has come to pass, and in which frame it was heard.
    heard: BTreeMap<(u32, u32), Vec<(E, Duration)>>,
}

impl<G: Game> Events<G> {
    pub(super) fn new(slots: Slots) -> Self {
        Self { record: Record::new(slots), ears: BTreeMap::new() }
    }

    pub(super) fn hear(
        &mut self,
        device: usize,
        Notice { id, fate, tick, source, event, .. }: Notice<G::Event>,
        name: Option<u32>,
        now: Duration,
    ) -> Verdict {
        let ear = self.ears.entry(device).or_insert_with(|| {
            let (announced, open, names, heard) = Default::default();
            Ear { announced, open, names, heard }
        });
        let breach = |how: &str| {
            let what = format!("{fate:?} of {source:?} at tick {tick}");
            Err(Promise::AtMostOnce.broken(format!("device {device} hears {what}, {how}")))
        };
        match fate {
            Fate::Predicted | Fate::Happened if !ear.announced.insert(id) => {
                return breach("under an id that it knows");
            }
            Fate::Confirmed | Fate::Cancelled if ear.open.remove(&id).is_none() => {
                return breach("with no open prediction");
            }
            Fate::Predicted => _ = ear.open.insert(id, now),
            _ => {}
        }
        if matches!(fate, Fate::Predicted | Fate::Cancelled) {
            return Ok(());
        }
        // Rules may emit the like twice in a tick, but then both come in one frame.
        let alike = ear.heard.entry((tick.0, source.to_bits())).or_default();
        let is_echo = alike.iter().any(|(old, at)| *at != now && self.record.same(old, &event));
        alike.push((event, now));
        match is_echo || name.is_some_and(|name| !ear.names.insert(name)) {
            true => breach("for the second time"),
            false => Ok(()),
        }
    }

    /// By the end of a calm, nothing that was predicted before it may be left open.
    pub(super) fn settle(
        &self,
        stage: &Stage<G>,
        calm_since: impl Fn(usize) -> Duration,
    ) -> Verdict {
        for device in stage.running() {
            let mut open = self.ears.get(&device).into_iter().flat_map(|ear| ear.open.values());
            if let Some(at) = open.find(|&&at| at + Duration::from_millis(500) < calm_since(device))
            {
                let how = format!("device {device} has no verdict on its prediction of {at:.2?}");
                return Err(Promise::AtMostOnce.broken(how));
            }
        }
        Ok(())
    }
}
