//! Shows one simulation to its clients: a match to its players, or its past to spectators.

use midlane_link::Channel;
use midlane_world::{
    Emitted, Entity, Game, Seat, Simulation, Team, Tick, World,
    internal::{BitWriter, Codec, Mask, Record, Sight, Viewer},
};

use super::{
    Outlet, Peer,
    feed::Feed,
    stream::{Piece, Round, Stream},
};
use crate::{
    RoomOptions,
    message::{Control, Feedback, SnapshotHeader},
    time::{Micros, micros},
};

/// The snapshots and events of one simulation, for all who are shown it.
pub struct Broadcast<G: Game> {
    codec: Codec<G::World>,
    events: Record<G::Event>,
    empty: G::World,
    /// One for each team, or the spectators' one.
    feeds: Vec<Feed<G>>,
    owners: Option<Feed<G>>,
    streams: Vec<Stream>,
    /// What was seen after the last confirmed tick, and after the one before.
    witnessed: [Sight; 2],
    confirmed: Tick,
    /// What the last snapshot showed.
    shown: Sight,
    number: u16,
    interval: Micros,
    /// Simulated time since a snapshot was last due.
    since_due: Micros,
    allowance_bytes: usize,
    out: BitWriter,
    bytes: Vec<u8>,
    due: Mask,
    waiting: Mask,
    pieces: Vec<Piece>,
}

impl<G: Game> Broadcast<G> {
    /// Shows each player what their team sees.
    pub fn to_players(simulation: &Simulation<G>, options: &RoomOptions) -> Self {
        let teams = (0..simulation.world().entities().slots().teams()).map(Team).map(Viewer::Team);
        let mut broadcast = Self::new(simulation, options, teams);
        broadcast.owners = Some(Feed::new(&broadcast.codec, &broadcast.empty, Viewer::Owners));
        broadcast
    }

    pub(super) fn to_spectators(simulation: &Simulation<G>, options: &RoomOptions) -> Self {
        Self::new(simulation, options, [Viewer::Spectators].into_iter())
    }

    fn new(
        simulation: &Simulation<G>,
        options: &RoomOptions,
        viewers: impl Iterator<Item = Viewer>,
    ) -> Self {
        let slots = simulation.world().entities().slots();
        let (codec, empty) = (Codec::new(slots), G::World::new(slots));
        let interval = micros(options.snapshot_interval.max(simulation.setup().tick_length()));
        let mut witnessed = [Sight::new(slots), Sight::new(slots)];
        witnessed[0].look(&**simulation.game(), simulation.world());
        Self {
            feeds: viewers.map(|viewer| Feed::new(&codec, &empty, viewer)).collect(),
            owners: None,
            codec,
            events: Record::new(slots),
            empty,
            streams: Vec::new(),
            witnessed,
            confirmed: simulation.tick(),
            shown: Sight::new(slots),
            // Starts where the ticks do, so that a match begun before one wrap tries both.
            number: simulation.tick().0 as u16,
            interval,
            since_due: 0,
            allowance_bytes: (i64::from(options.budget_bytes_per_s).saturating_mul(interval)
                / 1_000_000) as usize,
            out: BitWriter::default(),
            bytes: Vec::new(),
            due: Mask::new(slots.len()),
            waiting: Mask::new(slots.len()),
            pieces: Vec::new(),
        }
    }

    /// Starts sending to `peer`, in unreliable messages of up to `most_bytes`.
    pub fn join(&mut self, now: Micros, peer: Peer, seat: Option<Seat>, most_bytes: usize) {
        let slots = self.empty.entities().slots();
        self.streams.push(Stream::new(peer, seat, slots, most_bytes, (now, self.confirmed)));
    }

    /// Stops sending to `peer`, and returns its seat if it had one.
    pub(super) fn leave(&mut self, peer: Peer) -> Option<Seat> {
        let index = self.streams.iter().position(|stream| stream.peer == peer)?;
        self.streams.remove(index).seat
    }

    /// Notes that `peer` holds snapshot `number`, and returns its seat if it has one.
    pub fn acknowledge(&mut self, now: Micros, peer: Peer, number: u16) -> Option<Seat> {
        let stream = self.streams.iter_mut().find(|stream| stream.peer == peer)?;
        stream.acknowledge(now, number);
        stream.seat
    }

    pub(super) fn peers(&self) -> impl Iterator<Item = (Peer, Option<Seat>)> {
        self.streams.iter().map(|stream| (stream.peer, stream.seat))
    }

    /// Whether the last snapshot showed `entity` to `seat`'s team.
    pub(super) fn has_shown(&self, seat: Seat, entity: Entity) -> bool {
        self.shown.sees(Some(self.empty.entities().slots().team_of(seat)), entity)
    }

    /// Logs the events of the tick that `confirmed` has just simulated, for those who saw them.
    pub fn witness(&mut self, confirmed: &Simulation<G>) {
        self.confirmed = confirmed.tick();
        self.witnessed.swap(0, 1);
        self.witnessed[0].look(&**confirmed.game(), confirmed.world());
        let [after, before] = &self.witnessed;
        for feed in &mut self.feeds {
            let team = if let Viewer::Team(team) = feed.viewer { Some(team) } else { None };
            // What lives is judged by where it is now, and what the tick removed by where it was.
            let saw = |entity| match after.sees(None, entity) {
                true => after.sees(team, entity),
                false => before.sees(team, entity),
            };
            let is_witness = |source: Entity| {
                source.is_none()
                    || team.is_none()
                    || self.empty.entities().team(source) == team
                    || saw(source)
            };
            for event in confirmed.events().iter().filter(|event| is_witness(event.source)) {
                let known = self.events.forget(event.event, saw);
                feed.log(Emitted::new(event.tick, event.source, known));
            }
        }
    }

    /// Sends a round of snapshots of `present`, which has just advanced a tick, if one is due.
    pub fn tick(
        &mut self,
        now: Micros,
        present: &Simulation<G>,
        feedback: impl FnMut(Seat) -> Feedback,
        outlet: Outlet,
    ) {
        self.since_due += micros(present.setup().tick_length());
        if self.since_due >= self.interval {
            self.since_due -= self.interval;
            self.send(now, present, feedback, Channel::Unreliable, outlet);
        }
    }

    /// Sends the last snapshot and the outcome of a match that has ended, both reliably.
    pub(super) fn finish(
        &mut self,
        now: Micros,
        last: &Simulation<G>,
        feedback: impl FnMut(Seat) -> Feedback,
        outlet: Outlet,
    ) {
        self.send(now, last, feedback, Channel::Unordered, outlet);
        if let Some(outcome) = last.outcome() {
            let over = Control::Over(outcome, last.tick()).to_bytes();
            self.streams.iter().for_each(|stream| outlet(stream.peer, Channel::Ordered, &over));
        }
    }

    fn send(
        &mut self,
        now: Micros,
        present: &Simulation<G>,
        mut feedback: impl FnMut(Seat) -> Feedback,
        channel: Channel,
        outlet: Outlet,
    ) {
        let Self { codec, feeds, owners, streams, shown, number, bytes, .. } = self;
        if streams.is_empty() {
            return;
        }
        let (game, world) = (&**present.game(), present.world());
        let slots = world.entities().slots();
        let feed_of = |stream: &Stream| stream.seat.map_or(0, |seat| slots.team_of(seat).0.into());
        *number = number.wrapping_add(1);
        shown.look(game, world);
        let watched = feeds.iter_mut().enumerate();
        let watched =
            watched.filter(|(index, _)| streams.iter().any(|each| feed_of(each) == *index));
        for feed in watched.map(|(_, feed)| feed).chain(owners.as_mut()) {
            feed.capture(codec, world, shown, *number);
        }

        let mut round = Round {
            game,
            empty: &self.empty,
            codec,
            events: &self.events,
            tick_length: micros(present.setup().tick_length()),
            allowance_bytes: self.allowance_bytes,
            is_last: channel != Channel::Unreliable,
            out: &mut self.out,
            due: &mut self.due,
            waiting: &mut self.waiting,
            pieces: &mut self.pieces,
        };
        for stream in streams {
            if channel == Channel::Unreliable && !stream.takes_turn(now) {
                continue;
            }
            let header = SnapshotHeader {
                number: *number,
                tick: present.tick(),
                confirmed: self.confirmed,
                feedback: stream.seat.map(&mut feedback).unwrap_or_default(),
            };
            let feed = &mut feeds[feed_of(stream)];
            stream.write(&mut round, header, feed, owners.as_mut());
            round.out.finish(bytes);
            // What may not wait can outgrow a datagram. It then goes in several, reliably.
            let fits = bytes.len() <= stream.most_bytes;
            outlet(stream.peer, if fits { channel } else { Channel::Unordered }, bytes);
        }
    }
}
