//! Hands each event to the presentation once, however often its tick is replayed.

use std::collections::VecDeque;

use midlane_world::{Emitted, Entity, State, Tick, internal::Record};

/// The most events that wait in each queue. Past it the oldest go.
const MOST_WAITING: usize = 1024;

/// Names one event on one client, through all its [`Notice`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EventId(u64);

/// What a client knows of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// This client expects it. Exactly one of `Confirmed` and `Cancelled` will follow.
    Predicted,
    /// The server agrees with an earlier prediction.
    Confirmed,
    /// An earlier prediction was wrong: stop its sound, fade its effect.
    Cancelled,
    /// The server reports it, and the picture has reached its tick. It was not predicted.
    Happened,
}

impl Fate {
    /// Whether this is the first notice of the event, and so the one on which to play it.
    pub fn is_first(self) -> bool {
        matches!(self, Self::Predicted | Self::Happened)
    }
}

/// News of an event, for the presentation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice<E> {
    /// The same for a prediction and for its confirmation or cancellation.
    pub id: EventId,
    /// What is known of it.
    pub fate: Fate,
    /// The step that emitted it.
    pub tick: Tick,
    /// The entity that it belongs to, or none.
    pub source: Entity,
    /// What happened.
    pub event: E,
}

impl<E> Notice<E> {
    /// The notice of the `nth` event of a match in which nothing is predicted.
    pub(crate) fn happened(nth: u64, Emitted { tick, source, event, .. }: Emitted<E>) -> Self {
        Self { id: EventId(nth), fate: Fate::Happened, tick, source, event }
    }
}

struct Prediction<E> {
    id: EventId,
    emitted: Emitted<E>,
    /// Whether the current replay has emitted it again.
    is_replayed: bool,
}

pub(crate) struct Events<E> {
    /// By how many ticks an event may shift and still be the same: a late press moves it.
    tolerance: u32,
    predictions: VecDeque<Prediction<E>>,
    /// Others' events, until the picture reaches them.
    early: VecDeque<Emitted<E>>,
    notices: VecDeque<Notice<E>>,
    last_id: u64,
    /// Up to this tick the events of another past have been shown, and no more are.
    shown_until: Option<Tick>,
}

impl<E: State> Events<E> {
    pub(crate) fn new(late_ticks: u8) -> Self {
        Self {
            tolerance: u32::from(late_ticks) + 1,
            predictions: VecDeque::new(),
            early: VecDeque::new(),
            notices: VecDeque::new(),
            last_id: 0,
            shown_until: None,
        }
    }

    /// Cancels every prediction, since the match ends at `confirmed` or goes on from a snapshot.
    pub(crate) fn restart(&mut self, confirmed: Tick) {
        for Prediction { id, emitted, .. } in core::mem::take(&mut self.predictions) {
            self.notify(id, Fate::Cancelled, emitted);
        }
        self.shown_until =
            self.shown_until.filter(|old| old.since(confirmed) > 0).or(Some(confirmed));
    }

    /// Takes an event of a tick that is predicted for the first time.
    pub(crate) fn predict(&mut self, emitted: Emitted<E>) {
        if self.predictions.len() < MOST_WAITING && !self.was_shown(emitted.tick) {
            let id = self.announce(Fate::Predicted, emitted);
            self.predictions.push_back(Prediction { id, emitted, is_replayed: true });
        }
    }

    pub(crate) fn begin_replay(&mut self) {
        self.predictions.iter_mut().for_each(|prediction| prediction.is_replayed = false);
    }

    /// Takes an event of a tick that is predicted again.
    pub(crate) fn replay(&mut self, emitted: Emitted<E>, record: &Record<E>) {
        match self.find(&emitted, record, |prediction| !prediction.is_replayed) {
            Some(index) => {
                let prediction = &mut self.predictions[index];
                (prediction.emitted, prediction.is_replayed) = (emitted, true);
            }
            None => self.predict(emitted),
        }
    }

    /// Takes an event from the server. One that belongs to a predicted entity is shown at once, as
    /// that entity's time is already past it.
    pub(crate) fn confirm(&mut self, emitted: Emitted<E>, is_predicted: bool, record: &Record<E>) {
        if self.was_shown(emitted.tick) {
            return;
        }
        let found = self.find(&emitted, record, |_| true);
        if let Some(prediction) = found.and_then(|index| self.predictions.remove(index)) {
            self.notify(prediction.id, Fate::Confirmed, emitted);
        } else if is_predicted {
            self.announce(Fate::Happened, emitted);
        } else {
            push_bounded(&mut self.early, emitted);
        }
    }

    /// Cancels the predictions that the server can no longer confirm, once it has reported all its
    /// events up to `confirmed`.
    pub(crate) fn settle(&mut self, confirmed: Tick) {
        self.shown_until.take_if(|until| confirmed.since(*until) >= 0);
        let tolerance = self.tolerance as i32;
        let is_past = |each: &Prediction<E>| confirmed.since(each.emitted.tick) >= tolerance;
        while let Some(index) = self.predictions.iter().position(is_past) {
            let Some(Prediction { id, emitted, .. }) = self.predictions.remove(index) else {
                break;
            };
            self.notify(id, Fate::Cancelled, emitted);
        }
    }

    /// Releases others' events up to the tick that the picture shows.
    pub(crate) fn release(&mut self, shown: Tick) {
        while let Some(emitted) = self.early.pop_front_if(|event| shown.since(event.tick) >= 0) {
            self.announce(Fate::Happened, emitted);
        }
    }

    pub(crate) fn poll(&mut self) -> Option<Notice<E>> {
        self.notices.pop_front()
    }

    /// Whether the events of `tick` were shown before the match went back.
    fn was_shown(&self, tick: Tick) -> bool {
        self.shown_until.is_some_and(|until| until.since(tick) >= 0)
    }

    /// The open prediction, among those that are `eligible`, that is closest in time to `emitted`.
    fn find(
        &self,
        emitted: &Emitted<E>,
        record: &Record<E>,
        eligible: impl Fn(&Prediction<E>) -> bool,
    ) -> Option<usize> {
        let alike = self.predictions.iter().enumerate().filter(|(_, each)| {
            eligible(each)
                && each.emitted.source == emitted.source
                && record.alike(&each.emitted.event, &emitted.event)
        });
        let apart = alike
            .map(|(index, each)| (each.emitted.tick.since(emitted.tick).unsigned_abs(), index));
        apart.min().filter(|&(ticks, _)| ticks <= self.tolerance).map(|(_, index)| index)
    }

    fn announce(&mut self, fate: Fate, emitted: Emitted<E>) -> EventId {
        self.last_id += 1;
        self.notify(EventId(self.last_id), fate, emitted);
        EventId(self.last_id)
    }

    fn notify(&mut self, id: EventId, fate: Fate, Emitted { tick, source, event, .. }: Emitted<E>) {
        push_bounded(&mut self.notices, Notice { id, fate, tick, source, event });
    }
}

fn push_bounded<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MOST_WAITING {
        queue.pop_front();
    }
    queue.push_back(item);
}

#[cfg(test)]
mod tests {
    use midlane_world::Slots;

    use super::*;

    #[test]
    fn ticks_that_were_shown_before_the_match_went_back_give_no_notices() {
        let (mut events, record) = (Events::<u8>::new(0), Record::new(Slots::new(1)));
        let blow = |tick| Emitted::new(Tick(tick), Entity::NONE, 7);
        events.restart(Tick(10));
        for tick in [9, 10, 11] {
            events.predict(blow(tick));
        }
        for tick in [9, 10, 11] {
            events.confirm(blow(tick), true, &record);
        }
        let notices = core::iter::from_fn(|| events.poll()).map(|it| (it.fate, it.tick));
        let expected = [(Fate::Predicted, Tick(11)), (Fate::Confirmed, Tick(11))];
        assert_eq!(notices.collect::<Vec<_>>(), expected);
    }
}
