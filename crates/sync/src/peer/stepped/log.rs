//! Every player's inputs around the present, by tick.

use midlane_world::{Command, Frame, Seat, State, Tick, internal::Record};

use crate::peer::{
    message::{MOST_TICKS, Tails},
    roster::Roster,
};

/// How far either side of the confirmed tick inputs are kept. No player's are ever that far from
/// another's: the longest delay and the widest window come to less.
pub(super) const REACH: u32 = MOST_TICKS as u32 / 2 - 1;

pub(super) struct Log<I> {
    seats: u8,
    /// A ring for each seat.
    entries: Box<[Option<(Tick, I)>]>,
}

impl<I: State> Log<I> {
    pub(super) fn new(seats: u8) -> Self {
        Self { seats, entries: vec![None; usize::from(seats) * MOST_TICKS].into() }
    }

    pub(super) fn get(&self, seat: Seat, tick: Tick) -> Option<I> {
        self.entries[index(seat, tick)]
            .filter(|(stored, _)| *stored == tick)
            .map(|(_, input)| input)
    }

    pub(super) fn set(&mut self, seat: Seat, tick: Tick, input: I) {
        self.entries[index(seat, tick)] = Some((tick, input));
    }

    /// Stores an input, unless there is one already, or its tick is out of reach of `confirmed`.
    pub(super) fn offer(&mut self, seat: Seat, tick: Tick, input: I, confirmed: Tick) {
        if tick.since(confirmed).unsigned_abs() <= REACH && self.get(seat, tick).is_none() {
            self.set(seat, tick, input);
        }
    }

    /// The last tick that has an input for `seat`, or `confirmed` if that is later.
    pub(super) fn newest(&self, seat: Seat, confirmed: Tick) -> Tick {
        let mut ticks = (1..=REACH).rev().map(|ahead| confirmed + ahead);
        ticks.find(|&tick| self.get(seat, tick).is_some()).unwrap_or(confirmed)
    }

    /// Makes `frame` that of `tick`, and says whether it is final. A player whose input has not come
    /// is taken to hold the last one. The seats of bots are left empty.
    pub(super) fn fill(
        &self,
        frame: &mut Frame<I>,
        tick: Tick,
        roster: &Roster,
        record: &Record<I>,
    ) -> bool {
        let mut is_final = true;
        for seat in frame.seats() {
            let guess = || {
                is_final = false;
                let last = (1..REACH).find_map(|back| self.get(seat, tick - back));
                record.with_presses(last.unwrap_or_else(I::zeroed), &I::zeroed())
            };
            let input = self.get(seat, tick).or_else(|| roster.is_held(seat, tick).then(guess));
            frame[seat] = command(input);
        }
        is_final
    }

    /// All inputs from `first` on, as far as they are within reach of `confirmed`.
    pub(super) fn tails(&self, first: Tick, confirmed: Tick) -> Tails<I> {
        let first = confirmed + first.since(confirmed).clamp(-(REACH as i32), 1) as u32;
        let frame_of = |tick| {
            let mut frame = Frame::new(self.seats);
            frame.seats().for_each(|seat| frame[seat] = command(self.get(seat, tick)));
            frame
        };
        let count = (confirmed + REACH).since(first) as u32 + 1;
        let has_any =
            |nth: &u32| (0..self.seats).any(|seat| self.get(Seat(seat), first + *nth).is_some());
        let count = (0..count).rfind(has_any).map_or(0, |last| last + 1);
        Tails { first, frames: (0..count).map(|nth| frame_of(first + nth)).collect() }
    }

    /// Adds the inputs of `tails` for which `is_wanted`.
    pub(super) fn merge(
        &mut self,
        tails: &Tails<I>,
        confirmed: Tick,
        is_wanted: impl Fn(Seat, Tick) -> bool,
    ) {
        for (frame, tick) in tails.frames.iter().zip((0..).map(|nth| tails.first + nth)) {
            for seat in frame.seats().filter(|&seat| frame[seat].occupied && is_wanted(seat, tick))
            {
                self.offer(seat, tick, frame[seat].input, confirmed);
            }
        }
    }

    /// Takes the inputs that came with a new `roster`. They alone say where a dropped player's end:
    /// any others were gathered for a roll call that failed.
    pub(super) fn settle(&mut self, tails: &Tails<I>, confirmed: Tick, roster: &Roster) {
        let unconfirmed = (1..=REACH).map(|ahead| confirmed + ahead);
        for tick in unconfirmed.filter(|tick| tick.since(tails.first) >= 0) {
            for seat in (0..self.seats).map(Seat).filter(|&seat| !roster.is_held(seat, tick)) {
                self.entries[index(seat, tick)].take_if(|(stored, _)| *stored == tick);
            }
        }
        self.merge(tails, confirmed, |_, _| true);
    }
}

/// A player's command, or an empty seat's.
pub(super) fn command<I: State>(input: Option<I>) -> Command<I> {
    let mut command = Command::default();
    command.occupied = input.is_some();
    command.input = input.unwrap_or_else(I::zeroed);
    command
}

fn index(seat: Seat, tick: Tick) -> usize {
    usize::from(seat.0) * MOST_TICKS + tick.0 as usize % MOST_TICKS
}
