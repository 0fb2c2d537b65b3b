//! A meeting place for the members of rooms, which knows nothing of their game.

mod options;
mod room;
pub(crate) mod turns;

use core::fmt;
use core::time::Duration;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use midlane_link::limits::{IP_UDP_BYTES, MAX_DATAGRAM_BYTES};
use midlane_link::{Address, Channel, ConnectionId, Server, ServerEvent};

pub use self::options::{RelayCounts, RelayOptions};
use self::room::Room;
use crate::mesh::wire::{Envelope, Note, relay_config};
use crate::mesh::{ENTRY_TIMEOUT, Member, MeshError};

/// The most datagrams that wait to be forwarded.
const QUEUE_DATAGRAMS: usize = 4096;
/// The largest bulk message that a member may send to the relay itself.
const BULK_BYTES: usize = 64 << 10;

#[derive(Clone, Copy)]
struct Caller {
    id: ConnectionId,
    /// Its room's id and its number there, once it has entered.
    place: Option<(u32, Member)>,
}

/// Passes datagrams among the members of each [room](crate::mesh), without being able to read them.
///
/// It forwards only within a room and under a quota, tells each member where it is seen from and who
/// is absent, and closes the turns of relayed lockstep. Hand it the datagrams that arrive, and send
/// what [`poll_datagram`](Self::poll_datagram) gives.
pub struct Relay {
    options: RelayOptions,
    link: Server,
    /// By connection index, which is also the pass on a member's datagrams.
    callers: Vec<Option<Caller>>,
    /// Links in order of arrival, each with the time by which it must have entered a room.
    arrivals: VecDeque<(Duration, ConnectionId)>,
    rooms: BTreeMap<u32, Room>,
    /// When each room next has work.
    agenda: BTreeSet<(Duration, u32)>,
    queue: VecDeque<(Address, Vec<u8>)>,
    /// Buffers that have been through the queue, so that forwarding allocates nothing.
    spare: Vec<Vec<u8>>,
    counts: RelayCounts,
    buffer: Vec<u8>,
}

impl Relay {
    /// A relay with no rooms. Keys are drawn from `seed`, which outside a simulation must be secret
    /// and never used again.
    pub fn new(options: RelayOptions, seed: [u8; 32]) -> Self {
        Self {
            options,
            link: Server::with_code(relay_config().max_bulk_bytes(BULK_BYTES), "", seed),
            callers: Vec::new(),
            arrivals: VecDeque::new(),
            rooms: BTreeMap::new(),
            agenda: BTreeSet::new(),
            queue: VecDeque::new(),
            spare: Vec::new(),
            counts: RelayCounts::default(),
            buffer: Vec::new(),
        }
    }

    /// Takes a datagram from anyone. A bad one is dropped and counted.
    pub fn handle_datagram(&mut self, now: Duration, from: Address, datagram: &[u8]) {
        match Envelope::open(datagram).filter(|_| datagram.len() <= MAX_DATAGRAM_BYTES) {
            Some((Envelope::Knock, inner)) => {
                self.link.handle_datagram(now, from, inner);
                self.drain(now);
            }
            Some((Envelope::Forward { pass, to }, inner)) => {
                let is_stray = self.forward(now, from, pass, to, inner).is_none();
                self.counts.strays += u64::from(is_stray);
            }
            _ => self.counts.strays += 1,
        }
    }

    /// Runs the timers, and gives the next datagram with its destination. Call it until it gives
    /// none: after handling datagrams, and at [`next_wake`](Self::next_wake).
    pub fn poll_datagram(&mut self, now: Duration) -> Option<(Address, &[u8])> {
        if let Some((to, datagram)) = self.queue.pop_front() {
            self.spare.push(core::mem::replace(&mut self.buffer, datagram));
            return Some((to, &self.buffer));
        }
        self.advance(now);
        let Some((to, datagram)) = self.link.poll_datagram(now) else {
            self.drain(now);
            return None;
        };
        Envelope::Answer.seal(datagram, &mut self.buffer);
        Some((to, &self.buffer))
    }

    /// When [`poll_datagram`](Self::poll_datagram) next has work, which may be already.
    pub fn next_wake(&self) -> Option<Duration> {
        let room = self.agenda.first().map(|&(at, _)| at);
        let arrival = self.arrivals.front().map(|&(at, _)| at);
        let queued = self.queue.front().map(|_| Duration::ZERO);
        [queued, room, arrival, self.link.next_wake()].into_iter().flatten().min()
    }

    /// Closes every room. Poll the datagrams once more, to tell the members.
    pub fn close(&mut self) {
        for caller in self.callers.drain(..).flatten() {
            self.link.close(caller.id, MeshError::RelayStopped.code());
        }
        self.rooms.clear();
        self.agenda.clear();
    }

    /// What it holds, and has done.
    pub fn counts(&self) -> RelayCounts {
        RelayCounts { rooms: self.rooms.len(), members: self.link.connections(), ..self.counts }
    }

    /// A pass counts only from the address that its link has proved.
    fn forward(
        &mut self,
        now: Duration,
        source: Address,
        pass: u16,
        to: Member,
        datagram: &[u8],
    ) -> Option<()> {
        let caller = (*self.callers.get(usize::from(pass))?)?;
        let (room, from) = caller.place.filter(|_| self.link.address(caller.id) == Some(source))?;
        let room = self.rooms.get_mut(&room)?;
        let address = self.link.address(room.route(from, to)?)?;
        let bytes = datagram.len() + IP_UDP_BYTES;
        let is_within = room.charge(now, from, bytes, self.options.quota_bytes_per_s);
        if is_within && self.queue.len() < QUEUE_DATAGRAMS {
            let mut sealed = self.spare.pop().unwrap_or_default();
            Envelope::Forwarded { from }.seal(datagram, &mut sealed);
            self.queue.push_back((address, sealed));
            self.counts.forwarded += 1;
            self.counts.forwarded_bytes += bytes as u64;
        } else {
            self.counts.over_quota += 1;
        }
        Some(())
    }

    fn advance(&mut self, now: Duration) {
        while let Some((_, id)) = self.arrivals.pop_front_if(|(until, _)| now >= *until) {
            if self.caller(id).is_some_and(|caller| caller.place.is_none()) {
                self.link.close(id, MeshError::Unreachable.code());
            }
        }
        let due: Vec<_> = self.agenda.range(..=(now, u32::MAX)).map(|&(_, room)| room).collect();
        for room in due {
            self.in_room(room, |room, link| room.advance(now, link));
        }
        self.drain(now);
    }

    fn drain(&mut self, now: Duration) {
        while let Some(event) = self.link.poll_event() {
            match event {
                ServerEvent::Connected { id, .. } => {
                    self.callers.resize(self.callers.len().max(id.index() + 1), None);
                    self.callers[id.index()] = Some(Caller { id, place: None });
                    self.arrivals.push_back((now + ENTRY_TIMEOUT, id));
                }
                ServerEvent::Message { id, channel, bytes } => {
                    // A copy, since the event borrows the link, through which it is answered.
                    let mut message = self.spare.pop().unwrap_or_default();
                    bytes.clone_into(&mut message);
                    self.handle_message(now, id, channel, &message);
                    self.spare.push(message);
                }
                ServerEvent::Closed { id, .. } => {
                    let caller = self.callers.get_mut(id.index()).and_then(Option::take);
                    if let Some((room, member)) = caller.and_then(|caller| caller.place) {
                        self.in_room(room, |room, link| room.leave(member, link));
                    }
                }
                _ => {}
            }
        }
    }

    fn handle_message(&mut self, now: Duration, id: ConnectionId, channel: Channel, bytes: &[u8]) {
        let Some(caller) = self.caller(id) else { return };
        if let Some((room, from)) = caller.place {
            let quota = self.options.quota_bytes_per_s;
            let is_within = self.in_room(room, |room, link| {
                let is_within = room.charge(now, from, bytes.len() + IP_UDP_BYTES, quota);
                is_within.then(|| room.handle_message(now, from, (channel, bytes), link))
            });
            self.counts.over_quota += u64::from(is_within.flatten().is_none());
        } else if let Some(Note::Enter { room, founds }) = Note::read(bytes) {
            match self.enter(now, id, room, founds) {
                Ok(member) => {
                    self.callers[id.index()] = Some(Caller { id, place: Some((room, member)) })
                }
                Err(error) => self.link.close(id, error.code()),
            }
        }
    }

    fn enter(
        &mut self,
        now: Duration,
        id: ConnectionId,
        room: u32,
        founds: bool,
    ) -> Result<Member, MeshError> {
        let options = self.options;
        match founds {
            true if self.rooms.contains_key(&room) => return Err(MeshError::RoomTaken),
            true if self.rooms.len() >= options.max_rooms => return Err(MeshError::RelayFull),
            true => drop(self.rooms.insert(room, Room::default())),
            false => {}
        }
        self.in_room(room, |room, link| room.enter(now, id, link, &options))
            .ok_or(MeshError::NoRoom)?
    }

    /// Acts on a room, and then reschedules it, or forgets it if it is empty.
    fn in_room<T>(&mut self, id: u32, act: impl FnOnce(&mut Room, &mut Server) -> T) -> Option<T> {
        let room = self.rooms.get_mut(&id)?;
        let result = act(room, &mut self.link);
        let wake = room.next_wake().filter(|_| !room.is_empty());
        let scheduled = core::mem::replace(&mut room.scheduled_at, wake);
        if scheduled != wake {
            scheduled.map(|at| self.agenda.remove(&(at, id)));
            self.agenda.extend(wake.map(|at| (at, id)));
        }
        if room.is_empty() {
            self.rooms.remove(&id);
        }
        Some(result)
    }

    fn caller(&self, id: ConnectionId) -> Option<Caller> {
        self.callers.get(id.index()).copied().flatten().filter(|caller| caller.id == id)
    }
}

/// Notes are few and small, so a link that cannot take one is already dead.
fn tell(link: &mut Server, id: ConnectionId, note: &Note) {
    _ = link.send(id, Channel::Ordered, &note.to_bytes());
}

impl fmt::Debug for Relay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Relay").field("counts", &self.counts()).finish_non_exhaustive()
    }
}
