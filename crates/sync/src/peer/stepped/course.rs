//! The whole match, as one peer simulates it.

use std::collections::VecDeque;

use midlane_math::Fx;
use midlane_world::{Frame, Game, Seat, Simulation, Tally, Tick, World, internal::Record};

use super::{cast_bots, forecast::Forecast, screen::Screen};
use crate::{
    SessionOptions, Stats,
    peer::{Ask, Common},
    time::{Micros, duration, micros},
};

pub(super) struct Course<G: Game> {
    confirmed: Simulation<G>,
    /// None unless ticks are being guessed.
    pub(super) forecast: Option<Forecast<G>>,
    pub(super) screen: Screen<G>,
    /// The ticks of this player's inputs that are yet to be shown, with when each was made.
    expected: VecDeque<(Tick, Micros)>,
    /// Since when the next tick has been waiting for inputs, and up to when that has been counted.
    stall: Option<(Micros, Micros)>,
    /// When a tick was last simulated.
    moved_at: Micros,
}

impl<G: Game> Course<G> {
    pub(super) fn new(confirmed: Simulation<G>, options: SessionOptions) -> Self {
        let screen = Screen::new(confirmed.world().entities().slots(), options);
        Self {
            confirmed,
            forecast: None,
            screen,
            expected: VecDeque::new(),
            stall: None,
            moved_at: 0,
        }
    }

    /// Goes on from a snapshot, whose past is not this peer's.
    pub(super) fn restart(&mut self, state: Simulation<G>) {
        self.screen.events.restart(self.confirmed.tick());
        self.screen.cut();
        self.expected.clear();
        (self.confirmed, self.forecast) = (state, None);
    }

    pub(super) fn confirmed(&self) -> &Simulation<G> {
        &self.confirmed
    }

    /// The match at the last tick that the player has been shown.
    pub(super) fn present(&self) -> &Simulation<G> {
        self.forecast.as_ref().map_or(&self.confirmed, |forecast| &forecast.simulation)
    }

    /// Reads the player's input for `tick`. It leaves out a target that does not exist, which could
    /// not be written.
    pub(super) fn ask(
        &self,
        input: Ask<G>,
        seat: Seat,
        tick: Tick,
        common: &mut Common<G>,
    ) -> G::Input {
        let (made, entities) =
            (input(self.present(), seat, tick), self.present().world().entities());
        common.stats.ticks += 1;
        common.post.format.record.forget(made, |target| entities.contains(target))
    }

    /// Notes that `tick` has an input that this player made at the time `at`.
    pub(super) fn expect(&mut self, tick: Tick, at: Micros) {
        self.expected.push_back((tick, at));
    }

    /// Simulates a final frame, once the bots of its empty seats have made their inputs.
    pub(super) fn confirm_with_bots(
        &mut self,
        frame: &mut Frame<G::Input>,
        common: &mut Common<G>,
    ) {
        cast_bots(&self.confirmed, frame);
        self.confirm(frame, common);
    }

    /// Simulates a final frame.
    pub(super) fn confirm(&mut self, frame: &Frame<G::Input>, common: &mut Common<G>) {
        match &mut self.forecast {
            Some(forecast) => forecast.confirm(frame, &common.post.format.record),
            None => self.screen.keep(self.confirmed.world()),
        }
        self.confirmed.advance(frame);
        common.chronicle.witness(frame, &self.confirmed);
        self.screen.confirm(&self.confirmed);
        if self.forecast.take_if(|_| self.confirmed.outcome().is_some()).is_some() {
            self.screen.cut();
        }
        let avatar = self.screen.seat.map(|seat| usize::from(seat.0));
        let events = self.confirmed.events().iter().filter(|event| !event.source.is_none());
        for own in events.filter(|event| Some(event.source.slot()) == avatar) {
            let tally = self.confirmed.game().tally(&own.event);
            common.stats.casts += u64::from(tally == Some(Tally::Cast));
            common.stats.displacements += u64::from(tally == Some(Tally::Displacement));
        }
        self.note_shown(common.post.now, &mut common.stats);
    }

    /// Simulates the tick after the present, on the frames that `guess` makes.
    pub(super) fn guess(
        &mut self,
        guess: impl Fn(&mut Frame<G::Input>, Tick),
        record: &Record<G::Input>,
        now: Micros,
        stats: &mut Stats,
    ) {
        if self.confirmed.outcome().is_none() {
            let forecast = self.forecast.get_or_insert_with(|| Forecast::new(&self.confirmed));
            forecast.advance(&self.confirmed, guess, record, &mut self.screen, stats);
            self.note_shown(now, stats);
        }
    }

    /// Counts the time for which the picture stands still. A wait within one tick is not seen.
    pub(super) fn note_stall(&mut self, is_waiting: bool, common: &mut Common<G>) {
        let (now, tick_length) = (common.post.now, micros(self.confirmed.setup().tick_length()));
        if let Some((since, counted)) =
            self.stall.as_mut().filter(|(since, _)| now - since > tick_length)
        {
            common.stats.stalls += u64::from(counted == since);
            common.stats.stalled += duration(now - core::mem::replace(counted, now));
        }
        self.stall = self.stall.or(Some((now, now))).filter(|_| is_waiting);
    }

    /// How long the picture has been standing still. One that plays each frame as it comes is always
    /// waiting, and yet moves.
    pub(super) fn stalled_for(&self, now: Micros) -> Micros {
        self.stall.map_or(0, |(since, _)| now - since.max(self.moved_at))
    }

    pub(super) fn picture(&mut self, now: Micros, passed: Fx) -> &G::World {
        let present = self.forecast.as_ref().map_or(&self.confirmed, |it| &it.simulation);
        self.screen.draw(now, present, passed)
    }

    fn note_shown(&mut self, now: Micros, stats: &mut Stats) {
        self.moved_at = now;
        let shown = self.present().tick();
        while let Some((_, at)) = self.expected.pop_front_if(|(tick, _)| shown.since(*tick) >= 0) {
            stats.input_delay = duration(now - at);
        }
    }
}
