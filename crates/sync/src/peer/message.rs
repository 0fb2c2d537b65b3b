//! What peers say to each other. The first byte of a message gives its kind.

use midlane_world::{
    Command, Frame, Seat, Setup, Slots, State, Tick,
    internal::{BitReader, BitWriter, Malformed, Record},
};

use super::{
    party::Wish,
    roster::{Epoch, Place, Roster},
};
use crate::{
    mesh::Member,
    message::{optional, read_optional},
};

/// The most ticks in one message.
pub(super) const MOST_TICKS: usize = 1024;

#[expect(clippy::large_enum_variant, reason = "each lives only until it is written or handled")]
pub(super) enum Message<I> {
    /// The sender is alive, and has promised this term.
    Beat(u32),
    /// Repeated by a member without a place, until it has what it wishes.
    Hello(Hello),
    /// The leader's no, as the code of a [`Disconnect`](crate::Disconnect).
    Refusal(u8),
    /// The leader has stopped showing the match to a member that fell silent.
    Dismissal,
    /// The sender gives up the place that it has in this epoch.
    Goodbye(Epoch),
    /// A roll call under this term, by a member whose roster has this epoch.
    Call(u32, Epoch),
    /// To the call under this term, with whether the sender has the match from the caller.
    Answer(u32, bool, Tails<I>),
    Roster(Roster, Tails<I>),
    Inputs(Inputs<I>),
    /// The match after a tick, with that tick's frame and the packed world.
    State(Setup, Tick, Frame<I>, Vec<u8>),
    /// Confirmed frames, from this tick on.
    Frames(Tick, Vec<Frame<I>>),
    Hash(Tick, u64),
    /// The sender's packed world after a tick whose hash is disputed.
    Evidence(Tick, Vec<u8>),
    /// A message of the dedicated model.
    ToHost(Vec<u8>),
    FromHost(Vec<u8>),
}

#[derive(Clone, Copy)]
pub(super) struct Hello {
    /// Grows each time that the sender needs the match anew.
    pub(super) attempt: u32,
    pub(super) wish: Wish,
    /// Whether it could play from the next tick.
    pub(super) is_ready: bool,
}

/// A player's own inputs, for consecutive ticks.
pub(super) struct Inputs<I> {
    pub(super) epoch: Epoch,
    pub(super) first: Tick,
    pub(super) inputs: Vec<I>,
    /// The last ticks that the sender has simulated, and has confirmed.
    pub(super) present: Tick,
    pub(super) confirmed: Tick,
    /// How many ticks the receiver's inputs take to reach the sender, at worst.
    pub(super) lag: u32,
}

/// Everyone's inputs that some player may still lack, from the tick `first` on. A command that is
/// not occupied stands for none.
pub(super) struct Tails<I> {
    pub(super) first: Tick,
    pub(super) frames: Vec<Frame<I>>,
}

impl<I: State> Clone for Tails<I> {
    fn clone(&self) -> Self {
        Self { first: self.first, frames: self.frames.clone() }
    }
}

impl<I> Default for Tails<I> {
    fn default() -> Self {
        Self { first: Tick(0), frames: Vec::new() }
    }
}

/// Writes and reads the messages of one match.
pub(super) struct Format<I> {
    pub(super) record: Record<I>,
    seats: u8,
}

impl<I: State> Format<I> {
    pub(super) fn new(slots: Slots) -> Self {
        Self { record: Record::new(slots), seats: slots.seats() }
    }

    pub(super) fn write(&self, message: &Message<I>) -> Vec<u8> {
        let out = &mut BitWriter::default();
        let mut rest = Vec::new();
        match message {
            Message::Beat(promised) => kind(out, 0).number(*promised, 7),
            Message::Hello(Hello { attempt, wish, is_ready }) => {
                kind(out, 1).number(*attempt, 2);
                out.flag(*is_ready);
                if out.flag(*wish != Wish::Watch) {
                    let seat = if let Wish::Seat(seat) = wish { Some(seat) } else { None };
                    optional(out, seat, |out, seat| out.number(seat.0.into(), 3));
                }
            }
            Message::Refusal(code) => kind(out, 2).bits((*code).into(), 8),
            Message::Goodbye(epoch) => write_epoch(kind(out, 3), *epoch),
            Message::Call(term, epoch) => {
                kind(out, 4).number(*term, 7);
                write_epoch(out, *epoch);
            }
            Message::Answer(term, follows, tails) => {
                kind(out, 5).number(*term, 7);
                out.flag(*follows);
                self.write_frames(out, tails.first, &tails.frames);
            }
            Message::Roster(roster, tails) => {
                write_roster(kind(out, 6), roster);
                self.write_frames(out, tails.first, &tails.frames);
            }
            Message::Inputs(Inputs { epoch, first, inputs, present, confirmed, lag }) => {
                write_epoch(kind(out, 7), *epoch);
                out.number(first.0, 12);
                out.signed(first.since(*present), 2);
                out.signed(present.since(*confirmed), 1);
                out.number(*lag, 2);
                self.write_inputs(out, inputs);
            }
            Message::State(setup, tick, frame, world) => {
                self.write_frames(kind(out, 8), *tick, core::slice::from_ref(frame));
                rest = [setup.to_bytes(), world.clone()].concat();
            }
            Message::Frames(first, frames) => self.write_frames(kind(out, 9), *first, frames),
            Message::Hash(tick, hash) => {
                kind(out, 10).bits(tick.0.into(), 32);
                out.bits(*hash, 64);
            }
            Message::Evidence(tick, world) => {
                kind(out, 11).bits(tick.0.into(), 32);
                rest.clone_from(world);
            }
            Message::Dismissal => _ = kind(out, 14),
            Message::ToHost(bytes) => return [&[12], &bytes[..]].concat(),
            Message::FromHost(bytes) => return [&[13], &bytes[..]].concat(),
        }
        let mut bytes = Vec::new();
        out.finish(&mut bytes);
        bytes.append(&mut rest);
        bytes
    }

    pub(super) fn read(&self, bytes: &[u8]) -> Result<Message<I>, Malformed> {
        let input = &mut BitReader::new(bytes);
        Ok(match input.bits(8)? {
            0 => Message::Beat(input.number(7)?),
            1 => {
                let (attempt, is_ready) = (input.number(2)?, input.flag()?);
                let seat = |input: &mut BitReader| read_optional(input, |it| self.read_seat(it));
                let wish = read_optional(input, seat)?
                    .map_or(Wish::Watch, |seat| seat.map_or(Wish::AnySeat, Wish::Seat));
                Message::Hello(Hello { attempt, wish, is_ready })
            }
            2 => Message::Refusal(input.bits(8)? as u8),
            3 => Message::Goodbye(read_epoch(input)?),
            4 => Message::Call(input.number(7)?, read_epoch(input)?),
            5 => Message::Answer(input.number(7)?, input.flag()?, self.read_frames(input)?),
            6 => Message::Roster(self.read_roster(input)?, self.read_frames(input)?),
            7 => {
                let (epoch, first) = (read_epoch(input)?, Tick(input.number(12)?));
                let present = first - input.signed(2)? as u32;
                let (confirmed, lag) = (present - input.signed(1)? as u32, input.number(2)?);
                let inputs = self.read_inputs(input)?;
                Message::Inputs(Inputs { epoch, first, inputs, present, confirmed, lag })
            }
            8 => {
                let Tails { first, mut frames } = self.read_frames(input)?;
                let (setup, world) = Setup::from_bytes(input.rest()).map_err(|_| Malformed)?;
                Message::State(setup, first, frames.pop().ok_or(Malformed)?, world.into())
            }
            9 => self.read_frames(input).map(|run| Message::Frames(run.first, run.frames))?,
            10 => Message::Hash(Tick(input.bits(32)?), read_u64(input)?),
            11 => Message::Evidence(Tick(input.bits(32)?), input.rest().into()),
            12 => Message::ToHost(input.rest().into()),
            13 => Message::FromHost(input.rest().into()),
            14 => Message::Dismissal,
            _ => return Err(Malformed),
        })
    }

    /// Writes a run of inputs, each against the one before.
    pub(super) fn write_inputs(&self, out: &mut BitWriter, inputs: &[I]) {
        out.number(inputs.len() as u32, 1);
        let mut before = I::zeroed();
        for input in inputs {
            self.record.write(out, &before, input);
            before = *input;
        }
    }

    pub(super) fn read_inputs(&self, input: &mut BitReader) -> Result<Vec<I>, Malformed> {
        let (count, mut last) = (read_count(input, MOST_TICKS)?, I::zeroed());
        let next = |_| self.record.read(input, last).inspect(|read| last = *read);
        (0..count).map(next).collect()
    }

    fn write_frames(&self, out: &mut BitWriter, first: Tick, frames: &[Frame<I>]) {
        out.number(first.0, 12);
        out.number(frames.len() as u32, 1);
        let mut before = &Frame::new(self.seats);
        for frame in frames {
            for seat in frame.seats() {
                let (old, new) = (&before[seat], &frame[seat]);
                if out.flag((old.occupied, old.view_delay) != (new.occupied, new.view_delay)) {
                    out.flag(new.occupied);
                    out.number(new.view_delay.into(), 2);
                }
                self.record.write(out, &old.input, &new.input);
            }
            before = frame;
        }
    }

    fn read_frames(&self, input: &mut BitReader) -> Result<Tails<I>, Malformed> {
        let (first, mut frames) = (Tick(input.number(12)?), Vec::new());
        let mut frame = Frame::new(self.seats);
        for _ in 0..read_count(input, MOST_TICKS)? {
            for seat in frame.seats() {
                let command: &mut Command<I> = &mut frame[seat];
                if input.flag()? {
                    command.occupied = input.flag()?;
                    command.view_delay = input.number(2)?.try_into().map_err(|_| Malformed)?;
                }
                command.input = self.record.read(input, command.input)?;
            }
            frames.push(frame.clone());
        }
        Ok(Tails { first, frames })
    }

    fn read_seat(&self, input: &mut BitReader) -> Result<Seat, Malformed> {
        let seat = input.number(3)?;
        (seat < self.seats.into()).then_some(Seat(seat as u8)).ok_or(Malformed)
    }

    fn read_roster(&self, input: &mut BitReader) -> Result<Roster, Malformed> {
        let (epoch, vacated) = (read_epoch(input)?, read_u64(input)?);
        let mut places: Vec<Place> = Vec::new();
        for _ in 0..read_count(input, self.seats.into())? {
            let (member, seat) = (Member(input.bits(16)? as u16), self.read_seat(input)?);
            if places.iter().any(|other| other.member == member || other.seat == seat) {
                return Err(Malformed);
            }
            let (since, has) = (read_epoch(input)?, Tick(input.bits(32)?));
            places.push(Place { member, seat, since, has, from: has + input.number(4)? });
        }
        (!places.is_empty()).then_some(Roster { epoch, places, vacated }).ok_or(Malformed)
    }
}

fn kind(out: &mut BitWriter, kind: u8) -> &mut BitWriter {
    out.bits(kind.into(), 8);
    out
}

fn write_roster(out: &mut BitWriter, roster: &Roster) {
    write_epoch(out, roster.epoch);
    out.bits(roster.vacated, 64);
    out.number(roster.places.len() as u32, 1);
    for place in &roster.places {
        out.bits(place.member.0.into(), 16);
        out.number(place.seat.0.into(), 3);
        write_epoch(out, place.since);
        out.bits(place.has.0.into(), 32);
        out.number(place.from.since(place.has) as u32, 4);
    }
}

fn write_epoch(out: &mut BitWriter, epoch: Epoch) {
    out.number(epoch.term, 0);
    out.number(epoch.number, 0);
}

fn read_epoch(input: &mut BitReader) -> Result<Epoch, Malformed> {
    Ok(Epoch { term: input.number(0)?, number: input.number(0)? })
}

fn read_u64(input: &mut BitReader) -> Result<u64, Malformed> {
    Ok(u64::from(input.bits(32)?) | u64::from(input.bits(32)?) << 32)
}

fn read_count(input: &mut BitReader, most: usize) -> Result<usize, Malformed> {
    Some(input.number(1)? as usize).filter(|&count| count <= most).ok_or(Malformed)
}
