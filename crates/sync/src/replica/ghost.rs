//! A player that is only traffic, so that one core can load a server with thousands.

use core::time::Duration;
use std::collections::VecDeque;

use midlane_world::{
    Game, Seat, Setup, Tick,
    internal::{BitReader, BitWriter, Malformed},
};

use super::{
    clock::{Clock, Due},
    outbox::{Made, Outbox},
};
use crate::{
    SessionOptions,
    message::{Control, KEPT_SNAPSHOTS, SnapshotHeader},
    time::{MS, duration, micros},
};

/// Keeps time, repeats inputs and acknowledges snapshots as a real client does, with the same code.
/// But it reads only a snapshot's header, and so has no world, and claims no view delay.
pub struct Ghost<G: Game> {
    setup: Setup,
    seat: Seat,
    outbox: Outbox<G::Input>,
    /// Oldest first.
    headers: VecDeque<SnapshotHeader>,
    /// It starts with the first snapshot.
    clock: Option<Clock>,
    out: BitWriter,
    bytes: Vec<u8>,
}

impl<G: Game> Ghost<G> {
    /// Takes the seat that `welcome`, the server's first ordered message, gives.
    pub fn new(game: &G, welcome: &[u8]) -> Result<Self, Malformed> {
        let Control::Welcome(welcome) = Control::read(welcome)? else { return Err(Malformed) };
        Ok(Self {
            setup: welcome.setup,
            seat: welcome.seat.ok_or(Malformed)?,
            outbox: Outbox::new(game.slots(&welcome.setup), &welcome),
            headers: VecDeque::new(),
            clock: None,
            out: BitWriter::default(),
            bytes: Vec::new(),
        })
    }

    /// Takes a snapshot that has come over a link of `rtt`. False if a newer one has overtaken it.
    pub fn handle_snapshot(
        &mut self,
        now: Duration,
        rtt: Duration,
        bytes: &[u8],
    ) -> Result<bool, Malformed> {
        let input = &mut BitReader::new(bytes);
        let (number, base) = SnapshotHeader::read_numbers(input)?;
        if self.headers.back().is_some_and(|last| number.wrapping_sub(last.number) as i16 <= 0) {
            return Ok(false);
        }
        let find = |number| self.headers.iter().rfind(|header| header.number == number);
        let base = base.map(|number| find(number).ok_or(Malformed)).transpose()?;
        let header = SnapshotHeader::read(input, number, base)?;
        if self.headers.len() == KEPT_SNAPSHOTS {
            self.headers.pop_front();
        }
        self.headers.push_back(header);

        let clock = self.clock.get_or_insert_with(|| {
            let dilation_percent = SessionOptions::default().dilation_percent;
            let tick_length = micros(self.setup.tick_length());
            Clock::new(tick_length, dilation_percent, (micros(now), header.tick), micros(rtt))
        });
        header.feedback.newest.into_iter().for_each(|tick| self.outbox.acknowledge(tick));
        if let Some(slack) = header.feedback.tightest
            && let Some(offset) = self.outbox.get_mut(slack.tick).and_then(|made| made.offset)
        {
            clock.report(offset, i64::from(slack.ms) * MS);
        }
        Ok(true)
    }

    /// Asks for the input of each tick that is due, and returns the message to send, if any.
    pub fn update(
        &mut self,
        now: Duration,
        mut input: impl FnMut(Seat, Tick) -> G::Input,
    ) -> Option<&[u8]> {
        let (clock, newest) = self.clock.as_mut().zip(self.headers.back())?;
        while let Some(Due { tick, offset, .. }) = clock.poll(micros(now)) {
            let made = Made { input: input(self.seat, tick), offset: Some(offset), fingerprint: 0 };
            self.outbox.push(tick, made);
        }
        self.out.clear();
        self.outbox.write(&mut self.out, clock.depth_ticks(), newest.number, 0).then_some(())?;
        self.out.finish(&mut self.bytes);
        Some(&self.bytes)
    }

    /// When its next tick is due; none before the first snapshot.
    pub fn next_wake(&self) -> Option<Duration> {
        self.clock.as_ref().map(|clock| duration(clock.due()))
    }

    /// The match's setup, without its secret seed.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }
}
