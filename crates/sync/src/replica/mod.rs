//! The side that follows a match: snapshots in, inputs out, all in plain text.

mod clock;
pub(crate) mod events;
pub(crate) mod ghost;
mod history;
mod outbox;
mod picture;
pub(crate) mod playback;
mod predictor;
pub(crate) mod smoothing;

use core::time::Duration;
use std::sync::Arc;

use midlane_math::Fx;
use midlane_world::{
    Emitted, Game, Outcome, Seat, Setup, Tally, Tick,
    internal::{BitWriter, Malformed},
};

pub use self::events::{EventId, Fate, Notice};
pub(crate) use self::history::Snapshot;
use self::{
    clock::{Clock, Due},
    events::Events,
    history::History,
    picture::Picture,
    playback::Playback,
    predictor::Predictor,
};
use crate::{
    SessionOptions, Stats,
    insight::Predictions,
    internal::Insight,
    message::{InputHeader, Welcome},
    session::Ask,
    time::{MS, Micros, duration, micros, share},
};

/// How often a client with no inputs to send speaks while no snapshot comes. That is how the server
/// learns of a new address.
const REMINDER_INTERVAL: Micros = 200 * MS;

/// One client's copy of a match.
pub(crate) struct Replica<G: Game> {
    game: Arc<G>,
    setup: Setup,
    dilation_percent: u8,
    history: History<G>,
    events: Events<G::Event>,
    picture: Picture<G>,
    /// None for a spectator.
    predictor: Option<Predictor<G>>,
    /// Both start with the first snapshot; a spectator has only the playback.
    clock: Option<Clock>,
    playback: Option<Playback>,
    /// Whether the newest snapshot is yet to be reconciled with or, by a spectator, acknowledged.
    is_behind: bool,
    /// When a spectator acknowledges it again.
    remind_at: Micros,
    pub(crate) outcome: Option<Outcome>,
    /// The last tick of a match that has ended, until its snapshot has come.
    last_tick: Option<Tick>,
    pub(crate) stats: Stats,
    /// The ticks and the late inputs that were counted under earlier hosts.
    inherited: (u64, u64),
    insight: Insight,
    out: BitWriter,
    bytes: Vec<u8>,
}

impl<G: Game> Replica<G> {
    pub(crate) fn new(game: &Arc<G>, welcome: &Welcome, options: SessionOptions) -> Self {
        let slots = game.slots(&welcome.setup);
        Self {
            game: game.clone(),
            setup: welcome.setup,
            dilation_percent: options.dilation_percent,
            history: History::new(slots, welcome.seat),
            events: Events::new(welcome.late_ticks),
            picture: Picture::new(slots, &welcome.setup, options),
            predictor: welcome.seat.map(|seat| Predictor::new(game, welcome, seat)),
            clock: None,
            playback: None,
            is_behind: false,
            remind_at: 0,
            outcome: None,
            last_tick: None,
            stats: Stats::default(),
            inherited: (0, 0),
            insight: Insight::default(),
            out: BitWriter::default(),
            bytes: Vec::new(),
        }
    }

    /// Carries on the counts and the events of a replica whose host has been replaced.
    pub(crate) fn inherit(&mut self, former: &mut Self) {
        core::mem::swap(&mut self.events, &mut former.events);
        former.snapshot().into_iter().for_each(|last| self.events.restart(last.header.confirmed));
        self.stats = former.stats.clone();
        self.inherited = (self.stats.ticks, self.stats.late_inputs);
    }

    /// Takes a snapshot that has come over a link of `rtt`.
    pub(crate) fn handle_snapshot(
        &mut self,
        now: Duration,
        rtt: Duration,
        bytes: &[u8],
    ) -> Result<(), Malformed> {
        if !self.history.receive(bytes)? {
            return Ok(());
        }
        let Some(header) = self.snapshot().map(|newest| newest.header) else { return Ok(()) };
        let (now, rtt, tick_length) = (micros(now), micros(rtt), micros(self.setup.tick_length()));
        match &mut self.playback {
            Some(playback) => playback.arrived(now, header.tick),
            none => *none = Some(Playback::new(tick_length, now, header.tick)),
        }
        self.stats.snapshots += 1;
        self.stats.late_inputs = self.inherited.1 + u64::from(header.feedback.missed);
        self.history.waits().for_each(|ticks| self.stats.staleness.count(ticks, &self.setup));
        self.take_events();
        self.events.settle(header.confirmed);
        self.is_behind = true;

        let Some(predictor) = &mut self.predictor else { return Ok(()) };
        let guess = Clock::new(tick_length, self.dilation_percent, (now, header.tick), rtt);
        if self.clock.take_if(|clock| clock.is_outrun(&guess, (now, header.tick))).is_some() {
            predictor.outbox.forget_offsets();
        }
        let clock = self.clock.get_or_insert(guess);
        header.feedback.newest.into_iter().for_each(|tick| predictor.outbox.acknowledge(tick));
        if let Some(slack) = header.feedback.tightest {
            self.stats.input_slack_ms = slack.ms;
            if let Some(offset) = predictor.outbox.get_mut(slack.tick).and_then(|made| made.offset)
            {
                clock.report(offset, i64::from(slack.ms) * MS);
            }
        }
        self.stats.lead = duration(clock.lead_over(header.tick, now) - rtt / 2);
        self.reconcile();
        Ok(())
    }

    /// Predicts no further until the next snapshot, which sets the clock anew.
    pub(crate) fn stop_clock(&mut self) {
        self.clock = None;
        self.predictor.iter_mut().for_each(|own| own.outbox.forget_offsets());
    }

    /// Takes the news that the match has ended after the tick `last`.
    pub(crate) fn finish(&mut self, outcome: Outcome, last: Tick) {
        (self.outcome, self.last_tick) = (Some(outcome), Some(last));
    }

    fn take_events(&mut self) {
        for &emitted @ Emitted { source, event, .. } in &self.history.events {
            let predictor = self.predictor.as_ref().filter(|_| !source.is_none());
            let is_predicted =
                predictor.is_some_and(|own| own.simulation.simulated().contains(source.slot()));
            self.events.confirm(emitted, is_predicted, &self.history.record);
            if predictor.is_some_and(|own| source.slot() == own.seat.0.into()) {
                let tally = self.game.tally(&event);
                self.stats.casts += u64::from(tally == Some(Tally::Cast));
                self.stats.displacements += u64::from(tally == Some(Tally::Displacement));
            }
        }
    }

    /// Reconciles with the newest snapshot, once the prediction has reached it. After a slow frame
    /// that is only when the ticks in between have had their inputs.
    fn reconcile(&mut self) {
        let Some(predictor) = self.predictor.as_mut().filter(|_| self.is_behind) else { return };
        let Some(newest) = self.history.newest() else { return };
        let mut tick = predictor.simulation.tick();
        if self.stats.ticks == self.inherited.0
            || (self.outcome.is_some() && newest.header.tick.since(tick) > 0)
        {
            tick = newest.header.tick;
        } else if newest.header.tick.since(tick) > 0 {
            return;
        }
        if predictor.was_right(&self.history) == Some(false) {
            self.stats.corrections += 1;
            if let Some((tick, fields)) = predictor.mistakes(&self.history) {
                self.insight.note_correction(tick, fields);
            }
        }
        predictor.reconcile(tick, &self.history, &mut self.events);
        self.picture.absorb(predictor);
        self.is_behind = false;
    }

    /// Predicts the ticks that are due, each with what `input` says of the world before it, and
    /// returns the message to send, if there is one.
    pub(crate) fn update(&mut self, now: Duration, input: Ask<G>) -> Option<&[u8]> {
        let now = micros(now);
        let playback = self.playback.as_mut()?;
        playback.advance(now);
        let shown = playback.moment().tick;
        self.events.release(shown);
        let acknowledged = self.snapshot()?.header.number;
        self.out.clear();

        match (&mut self.predictor, &mut self.clock) {
            _ if self.outcome.is_some() => {
                self.reconcile();
                // What was predicted beyond the end will never happen.
                let newest = self.snapshot()?.header.tick;
                if self.last_tick.take_if(|last| *last == newest).is_some() {
                    self.events.restart(newest);
                }
                return None;
            }
            (Some(predictor), Some(clock)) => {
                while let Some(Due { tick, offset, is_overdue }) = clock.poll(now) {
                    if tick != predictor.simulation.tick() + 1 {
                        predictor.reconcile(tick - 1, &self.history, &mut self.events);
                    }
                    let input = match is_overdue {
                        true => predictor.outbox.held(),
                        false => input(&predictor.simulation, predictor.seat, tick),
                    };
                    predictor.advance(input, offset, &self.history, &mut self.events);
                    self.stats.ticks += 1;
                }
                let view_delay = predictor.simulation.tick().since(shown).max(0) as u32;
                self.stats.frame = duration(clock.frame());
                self.stats.view_delay = self.setup.tick_length() * view_delay;
                let is_new = predictor.outbox.write(
                    &mut self.out,
                    clock.depth_ticks(),
                    acknowledged,
                    view_delay,
                );
                self.reconcile();
                is_new.then_some(())?;
            }
            _ => {
                (core::mem::take(&mut self.is_behind) || now >= self.remind_at).then_some(())?;
                self.remind_at = now + REMINDER_INTERVAL;
                InputHeader { acknowledged, count: 0, first: Tick(0), view_delay: 0 }
                    .write(&mut self.out);
            }
        }
        self.out.finish(&mut self.bytes);
        Some(&self.bytes)
    }

    pub(crate) fn picture(&mut self, now: Duration) -> Option<&G::World> {
        let now = micros(now);
        let playback = self.playback.as_mut()?;
        playback.advance(now);
        let passed =
            |clock: &Clock| share(clock.frame() - (clock.due() - now), clock.frame()).min(Fx::ONE);
        let predicted = self.predictor.as_ref().zip(self.clock.as_ref().map(passed));
        Some(self.picture.draw(now, &self.history, playback.moment(), predicted))
    }

    pub(crate) fn inspect(&mut self) -> &Insight {
        self.predictor
            .iter_mut()
            .for_each(|own| _ = own.predictions.get_or_insert_with(Predictions::new));
        self.insight.bits = self.history.spending();
        &self.insight
    }

    pub(crate) fn swap_content(&mut self, first: Tick, game: &Arc<G>) {
        self.game = game.clone();
        self.predictor.iter_mut().for_each(|own| own.simulation.swap_content(first, game.clone()));
    }

    pub(crate) fn poll_event(&mut self) -> Option<Notice<G::Event>> {
        self.events.poll()
    }

    pub(crate) fn snapshot(&self) -> Option<&Snapshot<G::World>> {
        self.history.newest()
    }

    /// The events that the newest snapshot was the first to bring.
    pub(crate) fn new_events(&self) -> &[Emitted<G::Event>] {
        &self.history.events
    }

    /// The predicted world and its tick; for a spectator, the newest snapshot's.
    pub(crate) fn present(&self) -> Option<(&G::World, Tick)> {
        let newest = self.snapshot()?;
        let predicted =
            self.predictor.as_ref().map(|own| (own.simulation.world(), own.simulation.tick()));
        predicted.or(Some((&newest.world, newest.header.tick)))
    }

    /// How long after `tick` the prediction's clock is at `now`.
    pub(crate) fn lead_over(&self, tick: Tick, now: Duration) -> Option<Micros> {
        Some(self.clock.as_ref()?.lead_over(tick, micros(now)))
    }

    pub(crate) fn next_wake(&self) -> Option<Duration> {
        self.snapshot().filter(|_| self.outcome.is_none())?;
        Some(duration(self.clock.as_ref().map_or(self.remind_at, Clock::due)))
    }

    pub(crate) fn seat(&self) -> Option<Seat> {
        self.predictor.as_ref().map(|predictor| predictor.seat)
    }

    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }
}
