//! Relayed lockstep, as a peer plays it: parcels of inputs go up to the relay, and turns come down.

use midlane_link::Channel;
use midlane_world::{
    Frame, Game, Seat, State, Tick,
    internal::{BitReader, BitWriter, Malformed},
};

use super::{course::Course, log::command, reel::Reel};
use crate::{
    peer::{Ask, Common, Party, post::Post},
    relay::turns::{Down, Share, Terms, Turn, Up},
    time::{MS, Micros, micros},
};

/// The relay's backlog of this player's parcels is judged by its least over this long.
const BACKLOG_PERIOD: Micros = 1000 * MS;
/// How often a peer that sends no parcels says that it is there.
const BEAT_INTERVAL: Micros = 200 * MS;
/// Inputs for a longer pause than this would all be too late.
const MOST_OVERDUE: Micros = 100 * MS;
/// With no turn for this long, parcels would only pile up in the link.
const MOST_SILENCE: Micros = 500 * MS;

pub(super) struct Turns<I> {
    pub(super) reel: Reel<I>,
    start: Tick,
    turn_ticks: u32,
    tick_length: Micros,
    /// The number of the next turn, and the last frame of the one before.
    next: u32,
    last: Frame<I>,
    heard_at: Micros,
    sent_at: Micros,
    sender: Option<Sender<I>>,
}

struct Sender<I> {
    seat: Seat,
    /// When the next input is read.
    due: Micros,
    parcel: Vec<I>,
    /// The number of that parcel, and by number when each was begun.
    number: u8,
    begun_at: Box<[Micros; 256]>,
    /// The least backlog, and since when.
    backlog: (u8, Micros),
}

impl<I: State> Turns<I> {
    /// Asks the relay for the turns after `tick`, whose frame was `last`.
    pub(super) fn new(party: &Party, tick: Tick, last: Frame<I>, post: &mut Post<I>) -> Self {
        let (setup, turn_ticks) = (&party.setup, party.turn_ticks());
        let mut turns = Self {
            reel: Reel::new(setup, tick, true, post.now),
            start: setup.start(),
            turn_ticks,
            tick_length: micros(setup.tick_length()),
            next: tick.since(setup.start()) as u32 / turn_ticks,
            last,
            heard_at: post.now,
            sent_at: post.now,
            sender: None,
        };
        let terms = Terms { turn: setup.tick_length() * turn_ticks, drop_after: party.drop_after };
        turns.send(&Up::Follow(terms, turns.next), post);
        turns
    }

    pub(super) fn sit(&mut self, seat: Seat, now: Micros) {
        let (parcel, begun_at) = (Vec::new(), Box::new([now; 256]));
        self.sender =
            Some(Sender { seat, due: now, parcel, number: 0, begun_at, backlog: (0, now) });
    }

    /// Takes a message from the relay. False if turns are lost, so that only a snapshot can help.
    pub(super) fn receive<G: Game<Input = I>>(
        &mut self,
        bytes: &[u8],
        course: &mut Course<G>,
        common: &mut Common<G>,
    ) -> Result<bool, Malformed> {
        let (backlog, turn) = match Down::read(bytes)? {
            Down::Turn(backlog, turn) if turn.number == self.next => (backlog, turn),
            // What was on its way before this peer asked again.
            Down::Turn(..) => return Ok(true),
            Down::Forgotten(oldest) => return Ok(oldest <= self.next),
        };
        let (now, first) =
            (common.post.now, self.start + 1 + turn.number.wrapping_mul(self.turn_ticks));
        if let Some(sender) = &mut self.sender {
            match turn.shares.get(usize::from(sender.seat.0)) {
                Some(Share::Parcel(parcel)) if !parcel.is_empty() => {
                    course.expect(first, sender.begun_at[usize::from(parcel[0])]);
                }
                _ => common.stats.late_inputs += u64::from(self.turn_ticks),
            }
            // A backlog that never empties is only delay: leave out as many turns.
            let (least, since) = &mut sender.backlog;
            *least = backlog.min(*least);
            if now - *since >= BACKLOG_PERIOD {
                sender.due += i64::from(u32::from(*least) * self.turn_ticks) * self.tick_length;
                sender.backlog = (u8::MAX, now);
            }
        }
        let mut frames = self.unpack(&turn, &common.post);
        // A snapshot may have been taken within a turn.
        frames.drain(..((self.reel.newest + 1).since(first) as usize).min(frames.len()));
        (self.next, self.heard_at) = (self.next.wrapping_add(1), now);
        Ok(self.reel.extend(frames, now))
    }

    /// A parcel that cannot be read counts as doing nothing, on every peer alike.
    fn unpack(&mut self, turn: &Turn, post: &Post<I>) -> Vec<Frame<I>> {
        let mut frames = vec![self.last.clone(); self.turn_ticks as usize];
        for seat in self.last.seats() {
            let (inputs, rest) = match turn.shares.get(usize::from(seat.0)) {
                Some(Share::Parcel(parcel)) => {
                    let input = &mut BitReader::new(parcel.get(1..).unwrap_or_default());
                    (post.format.read_inputs(input).unwrap_or_default(), Some(I::zeroed()))
                }
                Some(Share::Late) => {
                    let held = post.format.record.with_presses(self.last[seat].input, &I::zeroed());
                    (Vec::new(), Some(held))
                }
                Some(Share::Missing) => (Vec::new(), Some(I::zeroed())),
                Some(Share::Vacant) | None => (Vec::new(), None),
            };
            for (nth, frame) in frames.iter_mut().enumerate() {
                frame[seat] = command(inputs.get(nth).copied().or(rest));
            }
        }
        frames.last().into_iter().for_each(|last| self.last.clone_from(last));
        frames
    }

    pub(super) fn update<G: Game<Input = I>>(
        &mut self,
        course: &mut Course<G>,
        common: &mut Common<G>,
        input: Ask<G>,
    ) {
        self.reel.update(false, course, common);
        if course.confirmed().outcome().is_some() {
            self.sender = None;
            return;
        }
        while let Some(parcel) = self.make(course, common, input) {
            self.send(&parcel, &mut common.post);
        }
        if common.post.now - self.sent_at >= BEAT_INTERVAL {
            self.send(&Up::Beat, &mut common.post);
        }
    }

    /// Reads the inputs that are due, until they fill a parcel.
    fn make<G: Game<Input = I>>(
        &mut self,
        course: &Course<G>,
        common: &mut Common<G>,
        input: Ask<G>,
    ) -> Option<Up> {
        let (now, sender) = (common.post.now, self.sender.as_mut()?);
        sender.due = sender.due.max(now - MOST_OVERDUE);
        if now - self.heard_at > MOST_SILENCE + micros(common.stats.input_delay).min(2000 * MS) {
            sender.due = now + self.tick_length;
        }
        while sender.parcel.len() < self.turn_ticks as usize {
            (sender.due <= now).then_some(())?;
            sender.due += self.tick_length;
            if sender.parcel.is_empty() {
                sender.begun_at[usize::from(sender.number)] = now;
            }
            let ahead = micros(common.stats.input_delay) / self.tick_length;
            let likely = course.present().tick() + 1 + ahead as u32;
            sender.parcel.push(course.ask(input, sender.seat, likely, common));
        }
        let (mut out, mut bytes) = (BitWriter::default(), Vec::new());
        out.bits(sender.number.into(), 8);
        common.post.format.write_inputs(&mut out, &sender.parcel);
        out.finish(&mut bytes);
        sender.parcel.clear();
        sender.number = sender.number.wrapping_add(1);
        Some(Up::Parcel(sender.seat.0, bytes))
    }

    pub(super) fn next_wake(&self) -> Option<Micros> {
        self.sender.iter().map(|sender| sender.due).chain(self.reel.due).min()
    }

    fn send(&mut self, message: &Up, post: &mut Post<I>) {
        let channel = if *message == Up::Beat { Channel::Unreliable } else { Channel::Ordered };
        // A link that is too full for a parcel has been dead for longer than the parcel is good.
        _ = post.mesh.send_to_relay(channel, &message.to_bytes());
        self.sent_at = post.now;
    }
}
