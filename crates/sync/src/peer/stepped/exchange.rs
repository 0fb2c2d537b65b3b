//! Lockstep and rollback: each player sends its inputs to every other.
//!
//! The two differ only in the *window*, the number of ticks that may be simulated on a guess.
//! Whatever part of the trip to the farthest peer the window does not cover becomes input delay.

use std::collections::BTreeMap;

use midlane_world::{Frame, Game, Seat, State, Tick};

use super::{
    MOST_CATCH_UP,
    course::Course,
    log::{Log, REACH},
    pace::Pace,
};
use crate::{
    Model,
    mesh::Member,
    peer::{
        Ask, Common, Party,
        message::{Inputs, Message, Tails},
        roster::{Epoch, Place, Roster},
    },
    time::{MS, Micros, Samples, duration, micros},
};

/// About four seconds of a peer's messages under lockstep.
const REMEMBERED: usize = 128;
const MOST_DELAY_TICKS: u32 = 96;
/// The delay falls by one tick in this many, since each step down skips the reading of an input.
const EASING_TICKS: u32 = 8;
/// With this much more delay than is needed, it falls on every other tick.
const GROSS_EXCESS: Micros = 250 * MS;
/// What a trip may take beyond a round trip, in which a lost message is repeated. Anything longer
/// was an outage, or a clock that stood still, and no delay outlasts those.
const MOST_EXTRA_LAG: Micros = 60 * MS;

pub(super) struct Exchange<I> {
    seat: Seat,
    is_naive: bool,
    turn_ticks: u32,
    window_ticks: u32,
    delay_ticks: u32,
    log: Log<I>,
    pub(super) pace: Pace,
    /// The first tick that takes this player's input, and the last that has one.
    from: Tick,
    made: Tick,
    others: BTreeMap<Member, Other>,
    frame: Frame<I>,
}

struct Other {
    since: Epoch,
    /// The last input that it has been sent, and the last tick that it says it has confirmed.
    sent: Tick,
    confirmed: Tick,
    /// How many ticks its messages have taken to come, by the clock that both keep.
    lags: Samples<REMEMBERED>,
    /// What it says of the other direction.
    lag: u32,
}

impl<I: State> Exchange<I> {
    /// Starts to play from `place`, with the inputs that came with it.
    pub(super) fn new<G: Game<Input = I>>(
        party: &Party,
        place: Place,
        tails: &Tails<I>,
        common: &Common<G>,
    ) -> Self {
        let mut exchange = Self {
            seat: place.seat,
            is_naive: party.model == Model::Naive,
            turn_ticks: party.turn_ticks(),
            window_ticks: party.window_ticks(),
            delay_ticks: 0,
            log: Log::new(party.setup.seats()),
            pace: Pace::new(&party.setup, party.session.dilation_percent, common.post.now),
            from: place.from,
            made: place.from - 1,
            others: BTreeMap::new(),
            frame: Frame::new(party.setup.seats()),
        };
        exchange.log.merge(tails, place.has, |_, _| true);
        exchange.meet(common, micros(party.setup.tick_length()));
        exchange
    }

    /// Starts sending to the players who are new in the roster, and forgets those who are not in it.
    pub(super) fn meet<G: Game>(&mut self, common: &Common<G>, tick_length: Micros) {
        let Common { council, post, .. } = common;
        let roster = &council.roster;
        self.others
            .retain(|&member, it| roster.place(member).is_some_and(|now| now.since == it.since));
        for place in roster.places.iter().filter(|place| place.member != council.me) {
            self.others.entry(place.member).or_insert_with(|| Other {
                since: place.since,
                sent: if place.has.since(self.from) < 0 { self.from - 1 } else { place.has },
                confirmed: place.has,
                lags: Samples::default(),
                lag: (post.rtt(place.member) / 2 / tick_length) as u32 + 1,
            });
        }
    }

    /// The last tick that is spoken for in `seat`: anyone may confirm it without hearing more from
    /// this peer, or the seat's last player has left an input for it.
    pub(super) fn horizon(&self, seat: Seat, confirmed: Tick) -> Tick {
        let left = self.log.newest(seat, confirmed);
        if left.since(self.made) > 0 { left } else { self.made }
    }

    /// The inputs that any player may still lack.
    pub(super) fn tails(&self, confirmed: Tick) -> Tails<I> {
        let all = self.others.values().map(|other| other.confirmed).chain([confirmed]);
        let oldest = all.min_by_key(|tick| tick.since(confirmed)).unwrap_or(confirmed);
        self.log.tails(oldest + 1, confirmed)
    }

    /// Takes the inputs that came with an answer to this peer's roll call.
    pub(super) fn gather(&mut self, tails: &Tails<I>, confirmed: Tick, roster: &Roster) {
        self.log.merge(tails, confirmed, |seat, tick| roster.is_held(seat, tick));
    }

    /// Takes the inputs that came with the roster of a new term.
    pub(super) fn settle(&mut self, tails: &Tails<I>, confirmed: Tick, roster: &Roster) {
        self.log.settle(tails, confirmed, roster);
        self.pace.forget_leader();
    }

    /// Takes a message that came at the time `at`, and whose epoch this peer has reached.
    pub(super) fn receive<G: Game<Input = I>>(
        &mut self,
        (from, at, message): (Member, Micros, &Inputs<I>),
        course: &Course<G>,
        common: &Common<G>,
    ) {
        let (roster, confirmed) = (&common.council.roster, course.confirmed().tick());
        let place = roster.place(from).filter(|place| place.since <= message.epoch);
        let Some((place, other)) = place.zip(self.others.get_mut(&from)) else { return };
        for (&input, tick) in message.inputs.iter().zip((0..).map(|nth| message.first + nth)) {
            if self.is_naive {
                self.log.set(place.seat, confirmed + 1, input);
            } else if tick.since(place.from) >= 0 {
                self.log.offer(place.seat, tick, input, confirmed);
            }
        }
        (other.confirmed, other.lag) = (message.confirmed, message.lag.min(REACH));
        other.lags.push(course.present().tick().since(message.present).max(0).into());
        if from == roster.leader() {
            self.pace.note_leader(message.present, at - common.post.rtt(from) / 2);
        }
    }

    pub(super) fn update<G: Game<Input = I>>(
        &mut self,
        course: &mut Course<G>,
        common: &mut Common<G>,
        input: Ask<G>,
    ) {
        let now = common.post.now;
        self.pace.align(course.present().tick() + 1, now);
        for _ in 0..MOST_CATCH_UP {
            if now < self.pace.due || course.confirmed().outcome().is_some() {
                break;
            }
            let next = course.present().tick() + 1;
            self.make(next, course, common, input);
            if !self.advance(next, course, common) {
                self.pace.wait(now);
                break;
            }
            self.pace.advance(next);
        }
        course.note_stall(self.pace.is_waiting() && course.confirmed().outcome().is_none(), common);
        let guessed = course.present().tick().since(course.confirmed().tick());
        common.stats.frame = duration(self.pace.frame);
        common.stats.lead = course.present().setup().tick_length() * guessed.max(0) as u32;
        self.send(course, common);
    }

    /// Makes the inputs that are due when `next` is. A delay that grows repeats the held part of one.
    fn make<G: Game<Input = I>>(
        &mut self,
        next: Tick,
        course: &mut Course<G>,
        common: &mut Common<G>,
        input: Ask<G>,
    ) {
        let tick_length = micros(course.present().setup().tick_length());
        let most = |member| ((common.post.rtt(member) + MOST_EXTRA_LAG) / tick_length) as u32 + 1;
        let lags = self.others.iter().map(|(&member, other)| other.lag.min(most(member)));
        let lag = lags.max().map(|lag| lag + self.turn_ticks);
        let needed = lag.filter(|_| !self.is_naive).unwrap_or(0).saturating_sub(self.window_ticks);
        let excess = i64::from(self.delay_ticks.saturating_sub(needed)) * tick_length;
        let period = if excess > GROSS_EXCESS { 2 } else { EASING_TICKS };
        let eases = next.0.is_multiple_of(period) && !self.pace.is_waiting();
        self.delay_ticks =
            needed.max(self.delay_ticks.saturating_sub(eases.into())).min(MOST_DELAY_TICKS);

        let last = next + self.delay_ticks;
        if last.since(self.made) > 0 {
            let mut made = course.ask(input, self.seat, self.made + 1, common);
            course.expect(self.made + 1, common.post.now);
            while last.since(self.made) > 0 {
                self.made = self.made + 1;
                self.log.set(self.seat, self.made, made);
                made = common.post.format.record.with_presses(made, &I::zeroed());
            }
        }
    }

    /// Simulates `next`, unless it has to wait for inputs.
    fn advance<G: Game<Input = I>>(
        &mut self,
        next: Tick,
        course: &mut Course<G>,
        common: &mut Common<G>,
    ) -> bool {
        // With a window, ticks are confirmed only once they have been shown.
        let limit = if self.window_ticks == 0 { next } else { next - 1 };
        while limit.since(course.confirmed().tick()) > 0 && course.confirmed().outcome().is_none() {
            let (tick, roster) = (course.confirmed().tick() + 1, &common.council.roster);
            let is_final = self.log.fill(&mut self.frame, tick, roster, &common.post.format.record);
            if common.council.is_frozen() || !(is_final || self.is_naive) {
                break;
            }
            course.confirm_with_bots(&mut self.frame, common);
        }
        let guessed = next.since(course.confirmed().tick());
        if guessed > self.window_ticks as i32 {
            return false;
        }
        if guessed > 0 {
            let Common { council, post, stats, .. } = common;
            let record = &post.format.record;
            let guess = |frame: &mut Frame<I>, tick| {
                _ = self.log.fill(frame, tick, &council.roster, record)
            };
            course.guess(guess, record, post.now, stats);
        }
        true
    }

    /// Sends each player a turn of inputs once there is one, or whatever there is while this peer
    /// can go no further.
    fn send<G: Game<Input = I>>(&mut self, course: &Course<G>, common: &mut Common<G>) {
        let is_held_up = self.pace.is_waiting() || course.confirmed().outcome().is_some();
        let least = if is_held_up { 1 } else { self.turn_ticks as i32 };
        for (&member, other) in &mut self.others {
            let count = self.made.since(other.sent).min(REACH as i32);
            if count < least {
                continue;
            }
            let first = self.made + 1 - count as u32;
            let message = Message::Inputs(Inputs {
                epoch: common.council.roster.epoch,
                first,
                inputs: (0..count as u32)
                    .map_while(|nth| self.log.get(self.seat, first + nth))
                    .collect(),
                present: course.present().tick(),
                confirmed: course.confirmed().tick(),
                lag: other.lags.percentile(99, REMEMBERED) as u32,
            });
            common.post.send([member], &message);
            other.sent = self.made;
        }
    }
}
