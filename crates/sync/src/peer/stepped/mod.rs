//! The input-sync models: every peer steps the whole world, through the same frames.

mod course;
mod exchange;
mod forecast;
mod log;
mod pace;
mod reel;
mod screen;
mod turns;

use std::{collections::VecDeque, sync::Arc};

use midlane_math::Fx;
use midlane_world::{Frame, Game, Seat, Simulation, Tick, internal::Malformed};

use self::{course::Course, exchange::Exchange, reel::Reel, turns::Turns};
use super::{
    Ask, Common, Party,
    message::{Inputs, Tails},
    roster::Place,
};
use crate::{
    Model, Notice,
    mesh::Member,
    time::{Micros, micros},
};

/// The most ticks that one update simulates, so that catching up freezes no frame.
const MOST_CATCH_UP: u32 = 64;
/// The most messages of inputs that wait for a roster: more than all players can send before they
/// have to wait too.
const MOST_HELD_BACK: usize = 1 << 14;

pub(super) struct Stepped<G: Game> {
    /// None until a snapshot, on a peer that comes late.
    course: Option<Course<G>>,
    source: Source<G::Input>,
    /// Inputs, with their senders and times of arrival, that wait for a roster.
    held_back: VecDeque<(Member, Micros, Inputs<G::Input>)>,
}

/// Where the frames come from.
enum Source<I> {
    /// Nowhere, until a snapshot.
    None,
    /// The leader, for one who watches, or is about to play.
    Leader(Box<Reel<I>>),
    Players(Box<Exchange<I>>),
    Relay(Box<Turns<I>>),
}

impl<G: Game> Stepped<G> {
    pub(super) fn new(game: &Arc<G>, party: &Party, common: &mut Common<G>) -> Self {
        let mut stepped = Self { course: None, source: Source::None, held_back: VecDeque::new() };
        if let Some(place) = common.council.place() {
            let (new, frame) =
                (Simulation::new(game.clone(), party.setup), Frame::new(party.setup.seats()));
            common.chronicle.start(&new, &frame);
            stepped.follow(new, frame, party, common);
            stepped.sit(place, &Tails::default(), party, common);
        }
        stepped
    }

    /// Watches from `state`, whose last tick had this `frame`.
    pub(super) fn follow(
        &mut self,
        state: Simulation<G>,
        frame: Frame<G::Input>,
        party: &Party,
        common: &mut Common<G>,
    ) {
        let (tick, post) = (state.tick(), &mut common.post);
        self.source = match party.model {
            Model::RelayedLockstep => Source::Relay(Box::new(Turns::new(party, tick, frame, post))),
            _ => Source::Leader(Box::new(Reel::new(&party.setup, tick, false, post.now))),
        };
        match &mut self.course {
            Some(course) => course.restart(state),
            None => self.course = Some(Course::new(state, party.session.clone())),
        }
    }

    /// Goes from watching to playing. False if it has not been shown all that `place` takes for granted.
    pub(super) fn sit(
        &mut self,
        place: Place,
        tails: &Tails<G::Input>,
        party: &Party,
        common: &mut Common<G>,
    ) -> bool {
        let Some(course) = &mut self.course else { return false };
        match &mut self.source {
            Source::Relay(turns) => turns.sit(place.seat, common.post.now),
            Source::Leader(reel) if reel.newest == place.has => {
                while reel.play(course, common) {}
                self.source = Source::Players(Box::new(Exchange::new(party, place, tails, common)));
            }
            _ => return false,
        }
        course.screen.seat = Some(place.seat);
        true
    }

    /// Stands still until the next snapshot.
    pub(super) fn suspend(&mut self) {
        self.source = Source::None;
    }

    /// Acts on a new roster, in which this peer has kept its place. One of a new term has `tails`.
    pub(super) fn regroup(&mut self, tails: Option<&Tails<G::Input>>, common: &Common<G>) {
        if let (Source::Players(exchange), Some(course)) = (&mut self.source, &self.course) {
            let confirmed = course.confirmed();
            if let Some(tails) = tails {
                exchange.settle(tails, confirmed.tick(), &common.council.roster);
            }
            exchange.meet(common, micros(confirmed.setup().tick_length()));
        }
    }

    /// The inputs that any player may still lack.
    pub(super) fn tails(&self) -> Tails<G::Input> {
        match (&self.source, &self.course) {
            (Source::Players(exchange), Some(course)) => exchange.tails(course.confirmed().tick()),
            _ => Tails::default(),
        }
    }

    /// Takes the inputs that came with an answer to this peer's roll call.
    pub(super) fn gather(&mut self, tails: &Tails<G::Input>, common: &Common<G>) {
        if let (Source::Players(exchange), Some(course)) = (&mut self.source, &self.course) {
            exchange.gather(tails, course.confirmed().tick(), &common.council.roster);
        }
    }

    /// The last tick that a new player in `seat` is too late for.
    pub(super) fn horizon(&self, seat: Seat) -> Option<Tick> {
        let Source::Players(exchange) = &self.source else { return None };
        Some(exchange.horizon(seat, self.confirmed()?.tick()))
    }

    pub(super) fn handle_inputs(&mut self, from: Member, now: Micros, inputs: Inputs<G::Input>) {
        if self.held_back.len() < MOST_HELD_BACK && !matches!(self.source, Source::None) {
            self.held_back.push_back((from, now, inputs));
        }
    }

    /// False if they cannot be kept, so that only a snapshot can help.
    pub(super) fn handle_frames(
        &mut self,
        first: Tick,
        frames: Vec<Frame<G::Input>>,
        now: Micros,
    ) -> bool {
        match &mut self.source {
            Source::Leader(reel) if first == reel.newest + 1 => reel.extend(frames, now),
            _ => true,
        }
    }

    /// False if turns are lost, so that only a snapshot can help.
    pub(super) fn handle_turn(
        &mut self,
        bytes: &[u8],
        common: &mut Common<G>,
    ) -> Result<bool, Malformed> {
        match (&mut self.source, &mut self.course) {
            (Source::Relay(turns), Some(course)) => turns.receive(bytes, course, common),
            _ => Ok(true),
        }
    }

    /// One who `hurries` is about to play, and wants the present, not a smooth picture.
    pub(super) fn update(&mut self, hurries: bool, common: &mut Common<G>, input: Ask<G>) {
        let Some(course) = &mut self.course else { return };
        match &mut self.source {
            Source::None => course.note_stall(course.confirmed().outcome().is_none(), common),
            Source::Leader(reel) => reel.update(hurries, course, common),
            Source::Relay(turns) => turns.update(course, common, input),
            Source::Players(exchange) => {
                self.held_back.retain(|(from, at, inputs)| {
                    let waits =
                        common.council.is_frozen() || inputs.epoch > common.council.roster.epoch;
                    if !waits {
                        exchange.receive((*from, *at, inputs), course, common);
                    }
                    waits
                });
                exchange.update(course, common, input);
            }
        }
    }

    pub(super) fn is_following(&self) -> bool {
        !matches!(self.source, Source::None)
    }

    /// Whether it could play without holding anyone up.
    pub(super) fn is_caught_up(&self) -> bool {
        match &self.source {
            Source::None => false,
            Source::Leader(reel) => reel.is_played_out(),
            Source::Players(_) | Source::Relay(_) => true,
        }
    }

    pub(super) fn stalled_for(&self, now: Micros) -> Micros {
        self.course.as_ref().map_or(0, |course| course.stalled_for(now))
    }

    pub(super) fn seat(&self) -> Option<Seat> {
        self.course.as_ref()?.screen.seat
    }

    pub(super) fn confirmed(&self) -> Option<&Simulation<G>> {
        self.course.as_ref().map(Course::confirmed)
    }

    pub(super) fn present(&self) -> Option<&Simulation<G>> {
        self.course.as_ref().map(Course::present)
    }

    pub(super) fn picture(&mut self, now: Micros) -> Option<&G::World> {
        let course = self.course.as_mut()?;
        let passed = match &mut self.source {
            Source::None => Fx::ONE,
            Source::Leader(reel) => reel.passed(course.present().tick(), now),
            Source::Players(exchange) => exchange.pace.passed(now),
            Source::Relay(turns) => turns.reel.passed(course.present().tick(), now),
        };
        Some(course.picture(now, passed))
    }

    pub(super) fn poll_event(&mut self) -> Option<Notice<G::Event>> {
        self.course.as_mut()?.screen.events.poll()
    }

    pub(super) fn next_wake(&self) -> Option<Micros> {
        self.confirmed().filter(|confirmed| confirmed.outcome().is_none())?;
        match &self.source {
            Source::None => None,
            Source::Leader(reel) => reel.due,
            Source::Players(exchange) => {
                Some(exchange.pace.due).filter(|_| !exchange.pace.is_waiting())
            }
            Source::Relay(turns) => turns.next_wake(),
        }
    }

    pub(super) fn inspect(&mut self) -> Option<&crate::internal::Insight> {
        Some(self.course.as_mut()?.forecast.as_mut()?.insight.get_or_insert_default())
    }
}

/// Gives each empty seat of the frame for the next tick its bot's input. Every peer has the same
/// world, so these need not travel.
fn cast_bots<G: Game>(simulation: &Simulation<G>, frame: &mut Frame<G::Input>) {
    for seat in frame.seats() {
        if !frame[seat].occupied {
            frame[seat].input = simulation.bot(seat);
        }
    }
}
