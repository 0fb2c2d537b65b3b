//! The end that accepts connections.

mod admission;
mod agenda;
mod cookie;
mod path;
mod seats;
mod table;

use core::fmt;
use core::time::Duration;
use std::collections::{BTreeMap, VecDeque};

use self::admission::Policy;
use self::agenda::Agenda;
use self::cookie::Cookies;
use self::seats::{Place, Seats};
pub use self::table::ConnectionId;
use self::table::{Peer, Table};
use crate::bucket::Bucket;
use crate::entropy::Entropy;
use crate::handshake::{Message, Nonce};
use crate::mailbox::Mailbox;
use crate::packet::{Control, Sealed};
use crate::{
    Address, Channel, Claims, CloseReason, Config, DropCause, Drops, IssuerKey, Progress,
    SecretKey, SendError, Stats,
};

/// Something that happened to one of a [`Server`]'s connections. Each has one `Connected`, then its
/// messages, then one `Closed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServerEvent<'a> {
    /// A client has connected. If it takes over a seat, the old holder's `Closed` came first.
    Connected {
        /// The new connection.
        id: ConnectionId,
        /// What its ticket grants. A client with a room code has no ticket: it comes as a spectator
        /// of seat 0 in room 0, and the host gives it a seat.
        claims: Claims,
    },
    /// A message has arrived.
    Message {
        /// The connection that sent it.
        id: ConnectionId,
        /// The channel that it was sent on.
        channel: Channel,
        /// The message.
        bytes: &'a [u8],
    },
    /// A connection has ended.
    Closed {
        /// The connection.
        id: ConnectionId,
        /// Why.
        reason: CloseReason,
    },
}

enum Notice {
    Connected(Claims),
    Message(Channel),
    Closed(CloseReason),
}

/// Many connections behind one port, or any mix of carriers.
///
/// The work for a datagram does not grow with the number of connections, and an open connection's
/// packets allocate nothing once its buffers have grown to fit its traffic.
pub struct Server {
    config: Config,
    policy: Policy,
    entropy: Entropy,
    cookies: Cookies,
    /// Paces the key exchanges.
    exchanges: Bucket,
    /// A moment, and what the ticket clock read then.
    ticket_clock: (Duration, Duration),
    /// The content hashes that stand in for the config's, by room.
    room_contents: BTreeMap<u64, u64>,
    /// The slots of handshakes that have been answered, and the places that they ask for.
    unconfirmed: BTreeMap<(Address, Nonce), (u16, Option<Place>)>,
    replies: VecDeque<(Address, Vec<u8>)>,

    table: Table,
    seats: Seats,
    agenda: Agenda,
    connections: usize,
    events: Mailbox<(ConnectionId, Notice)>,
    drops: Drops,
    /// The latest time that has been passed in.
    now: Duration,
    /// Holds the datagram that is being written, or the one that is being decrypted.
    buffer: Vec<u8>,
}

impl Server {
    /// A dedicated server, which admits the holders of `issuer`'s tickets for the key `node`.
    ///
    /// Session keys are drawn from `seed`. Outside a simulation it must be secret and never used
    /// again: take it from the system's source of randomness.
    pub fn new(config: Config, node: SecretKey, issuer: IssuerKey, seed: [u8; 32]) -> Self {
        Self::start(config, Policy::Tickets { node, issuer }, seed)
    }

    /// A host for LAN or peer play, which admits whoever knows the room code. An empty code admits
    /// anyone; traffic is then hidden from listeners, but not from a relay that poses as the host.
    /// `seed` is as for [`Self::new`].
    pub fn with_code(config: Config, code: &str, seed: [u8; 32]) -> Self {
        Self::start(config, Policy::Code(code.to_owned()), seed)
    }

    fn start(config: Config, policy: Policy, seed: [u8; 32]) -> Self {
        let mut entropy = Entropy::new(seed, "server");
        Self {
            config,
            policy,
            cookies: Cookies::new(entropy.array()),
            entropy,
            exchanges: Bucket::default(),
            ticket_clock: (Duration::ZERO, Duration::ZERO),
            room_contents: BTreeMap::new(),
            unconfirmed: BTreeMap::new(),
            replies: VecDeque::new(),
            table: Table::default(),
            seats: Seats::default(),
            agenda: Agenda::default(),
            connections: 0,
            events: Mailbox::new(),
            drops: Drops::default(),
            now: Duration::ZERO,
            buffer: Vec::new(),
        }
    }

    /// Says that the clock by which tickets expire reads `ticket_time` at `now`. Across machines
    /// that is Unix time. Until this is called, the ticket clock is `now` itself.
    pub fn set_ticket_clock(&mut self, now: Duration, ticket_time: Duration) {
        self.ticket_clock = (now, ticket_time);
    }

    /// Has tickets for `room` need this content hash instead of the config's; with none, no longer.
    #[doc(hidden)]
    pub fn set_room_content(&mut self, room: u64, content: Option<u64>) {
        match content {
            Some(content) => self.room_contents.insert(room, content),
            None => self.room_contents.remove(&room),
        };
    }

    /// Takes a datagram from anyone. One that is not valid is dropped and [counted](Self::drops).
    pub fn handle_datagram(&mut self, now: Duration, from: Address, datagram: &[u8]) {
        self.now = self.now.max(now);
        let outcome = if self.events.is_full() {
            Err(DropCause::Overloaded)
        } else if let Some(sealed) = Sealed::parse(datagram) {
            self.handle_packet(from, &sealed)
        } else {
            Message::parse(datagram)
                .ok_or(DropCause::Malformed)
                .and_then(|request| self.handle_request(from, request))
        };
        if let Err(cause) = outcome {
            self.drops.count(cause);
        }
    }

    /// Runs the timers, and gives the next datagram with its destination. Call it until it gives
    /// `None`: after sending messages, after handling datagrams, and at [`Self::next_wake`].
    pub fn poll_datagram(&mut self, now: Duration) -> Option<(Address, &[u8])> {
        self.now = self.now.max(now);
        if let Some((to, datagram)) = self.replies.pop_front() {
            datagram.clone_into(&mut self.buffer);
            return Some((to, &self.buffer));
        }
        while let Some(slot) = self.agenda.pop(self.now) {
            if let Some(to) = self.poll_slot(slot) {
                return Some((to, &self.buffer));
            }
        }
        None
    }

    /// The oldest event that has not been polled.
    pub fn poll_event(&mut self) -> Option<ServerEvent<'_>> {
        self.events.pop().map(|((id, notice), bytes)| match notice {
            Notice::Connected(claims) => ServerEvent::Connected { id, claims },
            Notice::Message(channel) => ServerEvent::Message { id, channel, bytes },
            Notice::Closed(reason) => ServerEvent::Closed { id, reason },
        })
    }

    /// When [`Self::poll_datagram`] may next have work, which may be already. `None` if only a
    /// datagram can give it any.
    pub fn next_wake(&self) -> Option<Duration> {
        if self.replies.is_empty() { self.agenda.next_at(self.now) } else { Some(self.now) }
    }

    /// Queues a message. Messages queued between two polls share datagrams.
    ///
    /// # Errors
    /// If the connection is not open, the message is too large, or the channel's queue is full.
    pub fn send(
        &mut self,
        id: ConnectionId,
        channel: Channel,
        message: &[u8],
    ) -> Result<(), SendError> {
        self.table.get_mut(id).ok_or(SendError::NotConnected)?.connection.send(channel, message)?;
        self.agenda.wake(id.slot);
        Ok(())
    }

    /// Ends a connection, and tells its client `code`. Its `Closed` event comes at once; its queued
    /// messages are still sent, for up to 3 s.
    pub fn close(&mut self, id: ConnectionId, code: u8) {
        if let Some(peer) = self.table.get_mut(id) {
            peer.connection.close(code);
            self.attend(id.slot);
        }
    }

    /// How many connections are open.
    pub fn connections(&self) -> usize {
        self.connections
    }

    /// Where an open connection's datagrams go.
    pub fn address(&self, id: ConnectionId) -> Option<Address> {
        Some(self.open_peer(id)?.path.address)
    }

    /// The largest message that a channel of an open connection carries.
    pub fn max_message_bytes(&self, id: ConnectionId, channel: Channel) -> Option<usize> {
        Some(self.open_peer(id)?.connection.max_message_bytes(channel))
    }

    /// How far the bulk message that is arriving on a connection has come, if one is.
    pub fn bulk_progress(&self, id: ConnectionId) -> Option<Progress> {
        self.open_peer(id)?.connection.bulk_progress()
    }

    /// An open connection's measurements.
    pub fn stats(&self, id: ConnectionId) -> Option<Stats> {
        Some(self.open_peer(id)?.connection.stats(self.now))
    }

    /// How many datagrams have been dropped, and why.
    pub fn drops(&self) -> &Drops {
        &self.drops
    }

    fn open_peer(&self, id: ConnectionId) -> Option<&Peer> {
        self.table.get(id).filter(|peer| peer.connection.is_open())
    }

    fn handle_packet(&mut self, from: Address, sealed: &Sealed) -> Result<(), DropCause> {
        // The plain text has to outlive `confirm`, which needs all of `self`.
        let mut buffer = core::mem::take(&mut self.buffer);
        let outcome = self.receive(from, sealed, &mut buffer);
        self.buffer = buffer;
        outcome
    }

    fn receive(
        &mut self,
        from: Address,
        sealed: &Sealed,
        scratch: &mut Vec<u8>,
    ) -> Result<(), DropCause> {
        let (now, slot) = (self.now, sealed.slot());
        let packet =
            self.table.at(slot).ok_or(DropCause::Unknown)?.connection.open(sealed, scratch)?;
        self.confirm(slot);
        let peer = self.table.at(slot).ok_or(DropCause::Unknown)?;
        let id = peer.id;
        let receipt = peer.connection.receive(now, packet, |channel, bytes| {
            self.events.push((id, Notice::Message(channel)), bytes)
        });
        if receipt.response.is_some_and(|token| peer.path.on_response(token)) {
            peer.connection.start_new_path(now);
        }
        if receipt.newest {
            peer.path.on_packet(now, from, sealed.datagram_bytes(), || {
                u64::from_be_bytes(self.entropy.array())
            });
        }
        self.attend(slot);
        Ok(())
    }

    /// Writes the slot's next datagram into the buffer and gives its destination, or sets its alarm.
    fn poll_slot(&mut self, slot: u16) -> Option<Address> {
        let now = self.now;
        let peer = self.table.at(slot)?;
        if let Some(unconfirmed) = &peer.unconfirmed {
            if now < unconfirmed.deadline {
                self.agenda.wake_by(slot, unconfirmed.deadline);
            } else {
                self.unconfirmed.remove(&unconfirmed.key);
                self.table.remove(slot);
            }
            return None;
        }
        let to = if let Some((candidate, token)) = peer.path.take_challenge(now) {
            peer.connection.write_alone(now, Control::Challenge(token), &mut self.buffer);
            Some(candidate)
        } else {
            peer.connection.poll(now, &mut self.buffer).then_some(peer.path.address)
        };
        if peer.connection.is_finished() {
            self.report_close(slot);
            self.table.remove(slot);
        } else {
            self.attend(slot);
        }
        to
    }

    /// Follows up on something that happened to a slot's connection, while it is still in the cache.
    /// Most packets call for no answer, and their connection is then not polled at all.
    fn attend(&mut self, slot: u16) {
        self.report_close(slot);
        let Some(peer) = self.table.at(slot) else { return };
        let wake_at = peer.connection.wake_at(self.now);
        if wake_at <= self.now || peer.path.has_challenge() {
            self.agenda.wake(slot);
        } else {
            self.agenda.wake_by(slot, wake_at);
        }
    }

    fn report_close(&mut self, slot: u16) {
        if let Some(peer) = self.table.at(slot)
            && let Some(reason) = peer.connection.take_close_reason()
        {
            if let Some(grant) = peer.grant {
                self.seats.leave(grant, peer.id);
            }
            self.connections -= 1;
            self.events.push((peer.id, Notice::Closed(reason)), &[]);
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("connections", &self.connections).finish_non_exhaustive()
    }
}
