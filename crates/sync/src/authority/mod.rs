//! The side that decides a match: inputs in, snapshots out, all in plain text.

mod broadcast;
mod feed;
mod gallery;
mod input_buffer;
mod revise;
mod stream;
mod timeline;

use core::time::Duration;
use std::sync::Arc;

use midlane_link::Channel;
use midlane_world::{
    Command, Frame, Game, Outcome, Seat, Setup, Simulation, State, Tick, World,
    internal::{BitReader, Malformed, Record},
};

pub use self::broadcast::Broadcast;
use self::{
    gallery::Gallery,
    input_buffer::{InputBuffer, Patience, Taken},
    timeline::{Applied, Timeline},
};
use crate::{
    Disconnect, LateInput, RoomOptions,
    internal::InputCounts,
    message::{Control, InputHeader, Welcome},
    replay::Recorder,
    revision::Bulletin,
    time::{MS, Micros, duration, micros, ticks_in},
};

/// How far behind its schedule a server may be and still catch up. Beyond it, the time is lost.
pub(crate) const MOST_BEHIND: Micros = 1000 * MS;
/// The most by which a fair client's buffers, of inputs and of snapshots, add to its round trip
/// in its view delay, in snapshot intervals and in ticks.
const FAIR_BUFFERS: (u32, u32) = (3, 3);

/// The owner's name for one client.
pub type Peer = usize;
/// Takes the messages that an authority sends.
pub type Outlet<'a> = &'a mut dyn FnMut(Peer, Channel, &[u8]);
/// Takes a final frame, and the match just after it.
type Witness<'a, G> = &'a mut dyn FnMut(&Frame<<G as Game>::Input>, &Simulation<G>);

/// One match on a dedicated server.
pub struct Authority<G: Game> {
    options: RoomOptions,
    timeline: Timeline<G>,
    /// When the next tick is due.
    due: Micros,
    inputs: Vec<InputBuffer<G::Input>>,
    record: Record<G::Input>,
    /// The frame of the last confirmed tick, whose memory the next one takes over.
    spare: Option<Frame<G::Input>>,
    players: Broadcast<G>,
    gallery: Option<Gallery<G>>,
    outcome: Option<Outcome>,
    counts: InputCounts,
    bulletin: Bulletin,
    recorder: Option<Recorder<G>>,
}

impl<G: Game> Authority<G> {
    /// Sets a match up, and starts its clock.
    pub fn new(game: &Arc<G>, setup: Setup, options: RoomOptions, now: Duration) -> Self {
        Self::resume(Simulation::new(game.clone(), setup), options, now)
    }

    /// Goes on with a match from where `state` stands.
    pub(crate) fn resume(state: Simulation<G>, options: RoomOptions, now: Duration) -> Self {
        let setup = *state.setup();
        let rewinds = matches!(options.late_input, LateInput::Rewind(_));
        let window = if rewinds { ticks_in(options.late_input.window(), &setup) } else { 0 };
        let timeline = Timeline::new(state, window);
        let start = &timeline.confirmed;
        let gallery = |delay| Gallery::new(start, ticks_in(delay, &setup), &options);
        Self {
            due: micros(now + setup.tick_length()),
            inputs: (0..setup.seats()).map(|_| InputBuffer::new()).collect(),
            record: Record::new(start.world().entities().slots()),
            spare: None,
            players: Broadcast::to_players(start, &options),
            gallery: options.spectator_delay.map(gallery),
            outcome: None,
            counts: InputCounts::default(),
            bulletin: Bulletin::default(),
            recorder: options.record.then(|| Recorder::new(start)),
            timeline,
            options,
        }
    }

    /// Gives `peer` a seat, in place of whoever had it, or lets it watch. `most_bytes` is the
    /// largest unreliable message that reaches it.
    pub fn join(
        &mut self,
        now: Duration,
        peer: Peer,
        seat: Option<Seat>,
        most_bytes: usize,
        outlet: Outlet,
    ) -> Result<(), Disconnect> {
        let setup = *self.simulation().setup();
        if self.outcome.is_some() {
            return Err(Disconnect::NoMatch);
        }
        let broadcast = match seat {
            Some(seat) if seat.0 >= setup.seats() => return Err(Disconnect::NoSeat),
            Some(_) => {
                let holder = self.players.peers().find(|(_, held)| *held == seat);
                holder.into_iter().for_each(|(holder, _)| self.leave(holder));
                &mut self.players
            }
            None => &mut self.gallery.as_mut().ok_or(Disconnect::NoSpectators)?.broadcast,
        };
        broadcast.join(micros(now), peer, seat, most_bytes);
        let late_ticks = ticks_in(self.options.late_input.window(), &setup) as u8;
        let rewinds = matches!(self.options.late_input, LateInput::Rewind(_));
        let welcome = Control::Welcome(Welcome { setup, seat, late_ticks, rewinds });
        outlet(peer, Channel::Ordered, &welcome.to_bytes());
        self.bulletin.messages().for_each(|message| outlet(peer, Channel::Bulk, message));
        Ok(())
    }

    /// Forgets `peer`. A bot plays its seat until someone joins it.
    pub fn leave(&mut self, peer: Peer) {
        if let Some(seat) = self.players.leave(peer) {
            self.inputs[usize::from(seat.0)] = InputBuffer::new();
        } else if let Some(gallery) = &mut self.gallery {
            gallery.broadcast.leave(peer);
        }
    }

    /// Takes a message from `peer`, whose link has a measured round trip of up to `rtt`. A message
    /// names no seat, so it can speak only for its sender's.
    pub fn handle_message(
        &mut self,
        now: Duration,
        peer: Peer,
        rtt: Duration,
        bytes: &[u8],
    ) -> Result<(), Malformed> {
        let (now, present, setup) =
            (micros(now), self.simulation().tick(), *self.simulation().setup());
        let input = &mut BitReader::new(bytes);
        let header = InputHeader::read(input, present)?;
        let Some(seat) = self.players.acknowledge(now, peer, header.acknowledged) else {
            if let Some(gallery) = &mut self.gallery {
                gallery.broadcast.acknowledge(now, peer, header.acknowledged);
            }
            return Ok(());
        };
        let (intervals, ticks) = FAIR_BUFFERS;
        let fair = rtt + self.options.snapshot_interval * intervals + setup.tick_length() * ticks;
        let most_delay =
            ticks_in(fair.min(self.options.max_view_delay), &setup).min(u8::MAX.into()) as u8;

        let mut command = Command::<G::Input>::default();
        command.view_delay = header.view_delay.min(most_delay.into()) as u8;
        command.occupied = true;
        for index in 0..header.count {
            command.input = self.record.read(input, command.input)?;
            self.accept(seat, header.first + index, command, most_delay);
        }
        if header.count > 0 {
            let (due, tick_length) = (self.due, micros(setup.tick_length()));
            let slack_ms = |tick: Tick| {
                ((due - now + i64::from(tick.since(present + 1)) * tick_length) / MS) as i32
            };
            self.inputs[usize::from(seat.0)].measure(
                header.first + (header.count - 1),
                present,
                slack_ms,
            );
        }
        Ok(())
    }

    fn accept(&mut self, seat: Seat, tick: Tick, mut command: Command<G::Input>, most_delay: u8) {
        let (present, setup) = (self.simulation().tick(), self.simulation().setup());
        let window = ticks_in(self.options.late_input.window(), setup) as i32;
        let buffer = &mut self.inputs[usize::from(seat.0)];
        // Most inputs in a message are repeats, and are spared the work below.
        if !buffer.lacks(tick, present) {
            return;
        }
        command.input =
            self.record.forget(command.input, |target| self.players.has_shown(seat, target));
        buffer.insert(tick, command);
        if !(0..window).contains(&present.since(tick)) {
            return;
        }
        buffer.hold(tick, command, &self.record);
        if self.options.late_input == LateInput::Carry {
            // By the tick that it lands on, the picture that it was aimed at is that much older.
            let lateness = present.since(tick) as u8 + 1;
            command.view_delay = command.view_delay.saturating_add(lateness).min(most_delay);
            buffer.carry(command, &self.record);
        } else {
            let mut held = command;
            held.input = self.record.with_presses(command.input, &State::zeroed());
            self.timeline.amend(seat, tick, command, held);
        }
    }

    /// Simulates the ticks that are due, and sends their snapshots.
    pub fn advance(&mut self, now: Duration, outlet: Outlet) {
        self.advance_witnessed(now, outlet, &mut |_, _| {});
    }

    /// As [`advance`](Self::advance), and shows `witness` each frame that becomes final.
    pub(crate) fn advance_witnessed(&mut self, now: Duration, outlet: Outlet, witness: Witness<G>) {
        let now = micros(now);
        self.due = self.due.max(now - MOST_BEHIND);
        while self.due <= now && !self.is_over() {
            self.due += micros(self.simulation().setup().tick_length());
            if self.outcome.is_none() {
                self.tick(now, outlet, witness);
            }
            if let Some(gallery) = &mut self.gallery {
                gallery.tick(now, outlet);
            }
        }
    }

    fn tick(&mut self, now: Micros, outlet: Outlet, witness: Witness<G>) {
        self.timeline.replay();
        let next = self.next_frame();
        if let Some(Applied { frame, guessed }) = self.timeline.advance(next) {
            for seat in frame.seats() {
                self.counts.needed += u64::from(frame[seat].occupied);
                if guessed >> seat.0 & 1 == 1 {
                    self.counts.missed += 1;
                    self.inputs[usize::from(seat.0)].count_missed();
                }
            }
            self.players.witness(&self.timeline.confirmed);
            self.gallery.iter_mut().for_each(|gallery| gallery.record(&frame));
            self.recorder.iter_mut().for_each(|each| each.record(&frame, &self.timeline.confirmed));
            witness(&frame, &self.timeline.confirmed);
            self.outcome = self.timeline.confirmed.outcome();
            self.spare = Some(frame);
        }
        let feedback = |seat: Seat| self.inputs[usize::from(seat.0)].report();
        match self.outcome {
            None => self.players.tick(now, self.timeline.present(), feedback, outlet),
            Some(_) => self.players.finish(now, self.timeline.present(), feedback, outlet),
        }
    }

    fn next_frame(&mut self) -> Applied<G::Input> {
        let present = self.timeline.present();
        let patience = Patience {
            hold: ticks_in(self.options.hold_input, present.setup()),
            away: ticks_in(self.options.bot_after, present.setup()),
        };
        let mut frame = self.spare.take().unwrap_or_else(|| Frame::new(present.setup().seats()));
        let mut guessed = 0;
        for (seat, buffer) in frame.seats().zip(&mut self.inputs) {
            frame[seat] = match buffer.take(present.tick() + 1, patience, &self.record) {
                Taken::Real(command) => command,
                Taken::Guessed(command) => {
                    guessed |= 1 << seat.0;
                    command
                }
                Taken::Away => {
                    let mut command = Command::default();
                    command.input = present.bot(seat);
                    command
                }
            };
        }
        Applied { frame, guessed }
    }

    /// When the next tick is due.
    pub fn next_wake(&self) -> Duration {
        duration(self.due)
    }

    /// The match as it stands.
    pub fn simulation(&self) -> &Simulation<G> {
        self.timeline.present()
    }

    /// The match after its last final tick.
    pub(crate) fn confirmed(&self) -> &Simulation<G> {
        &self.timeline.confirmed
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Whether the match has ended, for its spectators too.
    pub fn is_over(&self) -> bool {
        self.outcome.is_some() && !self.gallery.as_ref().is_some_and(Gallery::is_showing)
    }

    /// Everyone who has joined, with their seats.
    pub fn peers(&self) -> impl Iterator<Item = (Peer, Option<Seat>)> {
        self.players
            .peers()
            .chain(self.gallery.iter().flat_map(|gallery| gallery.broadcast.peers()))
    }

    pub(crate) fn input_counts(&self) -> InputCounts {
        self.counts
    }

    /// Changes the world, from outside the rules.
    pub fn arrange(&mut self, change: impl FnOnce(&mut G::World)) {
        self.timeline.arrange(change);
        self.recorder.iter_mut().for_each(|recorder| recorder.restart(&self.timeline.confirmed));
    }

    /// The next part of the replay, if it records one.
    pub fn poll_replay(&mut self) -> Option<Vec<u8>> {
        self.recorder.as_mut()?.poll_bytes()
    }

    /// Ends the replay at the last confirmed tick.
    pub fn finish_replay(&mut self) {
        self.recorder.iter_mut().for_each(|recorder| recorder.finish(&self.timeline.confirmed));
    }
}
