//! A dedicated server's matches, behind one link.

use core::time::Duration;
use std::{
    collections::{BTreeMap, BTreeSet, VecDeque, btree_map::Entry},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use midlane_link::{Address, Channel, Claims, ConnectionId, Server, ServerEvent};
use midlane_world::{Game, Outcome, Seat, Setup, Simulation};

use crate::{
    Disconnect, Revision, RoomOptions,
    authority::{Authority, Peer},
    internal::InputCounts,
};

/// The most ended matches that wait to be polled. Past it the oldest go.
const MOST_FINISHED: usize = 1024;

/// The rooms of a dedicated server. Each runs one match, and a ticket's claims name it and a seat.
///
/// Hand it the datagrams that arrive, call [`advance`](Self::advance) at
/// [`next_wake`](Self::next_wake), and after either send what
/// [`poll_datagram`](Self::poll_datagram) gives.
pub struct Node<G: Game> {
    game: Arc<G>,
    link: Server,
    rooms: BTreeMap<u64, Room<G>>,
    /// By connection index, which is also the member's name in its room.
    members: Vec<Option<Member>>,
    finished: VecDeque<(u64, Room<G>)>,
    /// When each room's next tick is due, so that no call looks at a room that has nothing to do.
    agenda: BTreeSet<(Duration, u64)>,
    /// The counts of the rooms that have closed.
    past_inputs: InputCounts,
    malformed: u64,
    message: Vec<u8>,
    panics: Panics,
}

/// What becomes of a panic in one room.
#[derive(Default)]
struct Panics {
    are_contained: bool,
    /// The rooms that must not be run again. Each is closed when its next tick is due.
    stricken: Vec<u64>,
    count: u64,
}

impl Panics {
    /// Runs `work` for a room, unless that room has panicked.
    fn guard<T>(&mut self, room: u64, work: impl FnOnce() -> T) -> Option<T> {
        if !self.are_contained {
            return Some(work());
        }
        if self.stricken.contains(&room) {
            return None;
        }
        // What a panic leaves half done is in that room, which is then only read and dropped.
        let done = catch_unwind(AssertUnwindSafe(work)).ok();
        if done.is_none() {
            self.stricken.push(room);
            self.count += 1;
        }
        done
    }
}

#[derive(Clone, Copy)]
struct Member {
    id: ConnectionId,
    room: u64,
}

/// One match on a [`Node`].
pub struct Room<G: Game>(pub(crate) Authority<G>);

impl<G: Game> Room<G> {
    /// The match as it stands: its world, tick and setup.
    pub fn simulation(&self) -> &Simulation<G> {
        self.0.simulation()
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    /// The seats whose players are connected. Bots play the rest.
    pub fn connected(&self) -> impl Iterator<Item = Seat> {
        self.0.peers().filter_map(|(_, seat)| seat)
    }

    /// The rest of the replay of a room that has been closed, if it [recorded](RoomOptions::record).
    pub fn poll_replay(&mut self) -> Option<Vec<u8>> {
        self.0.poll_replay()
    }
}

/// A room of that number is already open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("room {0} is already open")]
pub struct RoomTaken(u64);

impl<G: Game> Node<G> {
    /// A node with no rooms. Make the link from [`link_config`](crate::link_config).
    pub fn new(game: impl Into<Arc<G>>, link: Server) -> Self {
        Self {
            game: game.into(),
            link,
            rooms: BTreeMap::new(),
            members: Vec::new(),
            finished: VecDeque::new(),
            agenda: BTreeSet::new(),
            past_inputs: InputCounts::default(),
            malformed: 0,
            message: Vec::new(),
            panics: Panics::default(),
        }
    }

    /// From now on a panic in a running match ends that match only: it is [polled as
    /// finished](Self::poll_finished), with no outcome. This needs a build whose panics unwind.
    #[doc(hidden)]
    pub fn contain_panics(&mut self) {
        self.panics.are_contained = true;
    }

    /// How many matches have ended that way.
    #[doc(hidden)]
    pub fn panicked_rooms(&self) -> u64 {
        self.panics.count
    }

    /// Starts a match. Bots play each seat until its player joins.
    pub fn open(
        &mut self,
        now: Duration,
        room: u64,
        setup: Setup,
        options: RoomOptions,
    ) -> Result<(), RoomTaken> {
        self.resume(now, room, Simulation::new(self.game.clone(), setup), options)
    }

    /// Goes on with a match from where `state` stands. Its clients must have its content, which
    /// need not be the node's.
    #[doc(hidden)]
    pub fn resume(
        &mut self,
        now: Duration,
        room: u64,
        state: Simulation<G>,
        options: RoomOptions,
    ) -> Result<(), RoomTaken> {
        let Entry::Vacant(vacant) = self.rooms.entry(room) else { return Err(RoomTaken(room)) };
        let content = state.game().content_hash();
        let due = vacant.insert(Room(Authority::resume(state, options, now))).0.next_wake();
        self.agenda.insert((due, room));
        self.link.set_room_content(room, Some(content));
        Ok(())
    }

    /// Ends a match, finished or not, and dismisses its clients.
    pub fn close(&mut self, room: u64) -> Option<Room<G>> {
        let mut closed = self.rooms.remove(&room)?;
        self.agenda.remove(&(closed.0.next_wake(), room));
        self.link.set_room_content(room, None);
        self.panics.guard(room, || closed.0.finish_replay());
        self.panics.stricken.retain(|&other| other != room);
        for member in closed.0.peers().filter_map(|(peer, _)| self.members[peer].take()) {
            self.link.close(member.id, Disconnect::NoMatch.code());
        }
        self.past_inputs = self.past_inputs + closed.0.input_counts();
        Some(closed)
    }

    /// For development: has every running match take up new content 400 ms from now, or show its
    /// players why it cannot.
    pub fn revise(&mut self, revision: &Revision<G>) {
        let Self { link, rooms, members, panics, .. } = self;
        for (&number, room) in rooms.iter_mut() {
            let outlet =
                &mut |peer, channel, bytes: &[u8]| send(link, members, peer, channel, bytes);
            panics.guard(number, || room.0.revise(revision, outlet));
        }
    }

    /// Takes a datagram from anyone. A bad one is dropped and counted.
    pub fn handle_datagram(&mut self, now: Duration, from: Address, datagram: &[u8]) {
        self.link.handle_datagram(now, from, datagram);
        self.drain(now);
    }

    /// Simulates the ticks that are due, and closes the rooms whose matches are over.
    pub fn advance(&mut self, now: Duration) {
        while self.advance_one(now).is_some() {}
    }

    /// As [`advance`](Self::advance), for only the room that has waited longest. It gives the times
    /// at which that room's ticks were due, or none if no room's was.
    #[doc(hidden)]
    pub fn advance_one(
        &mut self,
        now: Duration,
    ) -> Option<impl Iterator<Item = Duration> + use<G>> {
        self.drain(now);
        self.agenda.first().filter(|&&(due, _)| due <= now)?;
        let (due, number) = self.agenda.pop_first()?;
        let Self { link, rooms, members, panics, .. } = self;
        let Room(room) = rooms.get_mut(&number).expect("a room leaves the agenda as it closes");
        let tick_length = room.simulation().setup().tick_length();
        let outlet = &mut |peer, channel, bytes: &[u8]| send(link, members, peer, channel, bytes);
        if panics.guard(number, || room.advance(now, outlet)).is_some() && !room.is_over() {
            self.agenda.insert((room.next_wake(), number));
        } else {
            let closed = self.close(number);
            self.finished.drain(..(self.finished.len() + 1).saturating_sub(MOST_FINISHED));
            self.finished.extend(closed.map(|room| (number, room)));
        }
        Some((0..).map(move |tick| due + tick_length * tick).take_while(move |&due| due <= now))
    }

    /// The next datagram and its destination. Call it until it gives none.
    pub fn poll_datagram(&mut self, now: Duration) -> Option<(Address, &[u8])> {
        self.link.poll_datagram(now)
    }

    /// A room whose match has ended, with its number. It is closed.
    pub fn poll_finished(&mut self) -> Option<(u64, Room<G>)> {
        self.finished.pop_front()
    }

    /// The next part of each open room's replay, to append to its file. A room that
    /// [records](RoomOptions::record) has one every four seconds, so ask about once a second.
    pub fn poll_replays(&mut self) -> impl Iterator<Item = (u64, Vec<u8>)> {
        self.rooms.iter_mut().filter_map(|(&number, room)| Some((number, room.poll_replay()?)))
    }

    /// When [`advance`](Self::advance) or [`poll_datagram`](Self::poll_datagram) next has work.
    pub fn next_wake(&self) -> Option<Duration> {
        self.agenda.first().map(|&(due, _)| due).into_iter().chain(self.link.next_wake()).min()
    }

    /// An open room.
    pub fn room(&self, room: u64) -> Option<&Room<G>> {
        self.rooms.get(&room)
    }

    /// Every open room, with its number.
    pub fn rooms(&self) -> impl ExactSizeIterator<Item = (u64, &Room<G>)> {
        self.rooms.iter().map(|(&number, room)| (number, room))
    }

    /// Where each client in a room is reached.
    #[doc(hidden)]
    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        self.members.iter().flatten().filter_map(|member| self.link.address(member.id))
    }

    /// How many inputs its matches have needed, and missed, since it started.
    #[doc(hidden)]
    pub fn input_counts(&self) -> InputCounts {
        self.rooms.values().fold(self.past_inputs, |sum, room| sum + room.0.input_counts())
    }

    /// How many authentic messages could not be read. The link counts bad datagrams.
    pub fn malformed_messages(&self) -> u64 {
        self.malformed
    }

    /// The link, for its counters.
    pub fn link(&self) -> &Server {
        &self.link
    }

    /// Says what the clock by which tickets expire reads at `now`: across machines, Unix time.
    pub fn set_ticket_clock(&mut self, now: Duration, ticket_time: Duration) {
        self.link.set_ticket_clock(now, ticket_time);
    }

    pub(crate) fn room_mut(&mut self, room: u64) -> Option<&mut Room<G>> {
        self.rooms.get_mut(&room)
    }

    fn drain(&mut self, now: Duration) {
        while let Some(event) = self.link.poll_event() {
            match event {
                ServerEvent::Connected { id, claims } => self.admit(now, id, claims),
                ServerEvent::Message { id, bytes, .. } => {
                    // A copy, since the event borrows the link, whose measurements are needed too.
                    bytes.clone_into(&mut self.message);
                    self.deliver(now, id);
                }
                ServerEvent::Closed { id, .. } => {
                    let member = self
                        .members
                        .get_mut(id.index())
                        .and_then(|each| each.take_if(|m| m.id == id));
                    if let Some(room) = member.and_then(|member| self.rooms.get_mut(&member.room)) {
                        room.0.leave(id.index());
                    }
                }
                _ => {}
            }
        }
    }

    fn admit(&mut self, now: Duration, id: ConnectionId, claims: Claims) {
        let Self { link, rooms, members, panics, .. } = self;
        let peer = id.index();
        members.resize(members.len().max(peer + 1), None);
        members[peer] = Some(Member { id, room: claims.room() });
        let seat = (!claims.is_spectator()).then(|| Seat(claims.seat()));
        let most_bytes = link.max_message_bytes(id, Channel::Unreliable).unwrap_or(0);
        let joined = rooms.get_mut(&claims.room()).ok_or(Disconnect::NoMatch).and_then(|room| {
            let outlet =
                &mut |peer, channel, bytes: &[u8]| send(link, members, peer, channel, bytes);
            let joined =
                panics.guard(claims.room(), || room.0.join(now, peer, seat, most_bytes, outlet));
            joined.unwrap_or(Err(Disconnect::NoMatch))
        });
        if let Err(refusal) = joined {
            members[peer] = None;
            link.close(id, refusal.code());
        }
    }

    fn deliver(&mut self, now: Duration, id: ConnectionId) {
        let member = self.members.get(id.index()).copied().flatten().filter(|each| each.id == id);
        let room = member.and_then(|member| Some((member.room, self.rooms.get_mut(&member.room)?)));
        if let Some(((number, room), link)) = room.zip(self.link.stats(id)) {
            let rtt = link.rtt + 2 * link.jitter;
            let read = self
                .panics
                .guard(number, || room.0.handle_message(now, id.index(), rtt, &self.message));
            self.malformed += u64::from(read.is_some_and(|read| read.is_err()));
        }
    }
}

fn send(link: &mut Server, members: &[Option<Member>], peer: Peer, channel: Channel, bytes: &[u8]) {
    // A snapshot that the link cannot take is as good as lost, and the next one makes up for it.
    if let Some(member) = members[peer] {
        _ = link.send(member.id, channel, bytes);
    }
}
