//! Secure links among the members of a room, on a LAN or through a relay.
//!
//! Every two members share a link, keyed from the [`RoomCode`], that a relay can neither read nor
//! forge. A [`Mesh`] holds one member's ends of them, and no socket or clock.
//!
//! ```
//! use std::time::Duration;
//! use midlane_link::{Config, Identity};
//! use midlane_sync::mesh::{Member, Mesh, MeshOptions, Venue};
//!
//! let (config, code) = (Config::new(Identity::default()), "7KQ2-M9XD4T".parse()?);
//! let (here, there) = ("10.0.0.1:7000".parse()?, "10.0.0.2:7000".parse()?);
//! let mut host = Mesh::found(config.clone(), code, Venue::Lan(here), MeshOptions::default(), [1; 32]);
//! let mut guest = Mesh::enter(config, code, Venue::Lan(here), MeshOptions::default(), [2; 32]);
//! for now in (0..20).map(Duration::from_millis) {
//!     while let Some((_to, datagram)) = guest.poll_datagram(now) {
//!         host.handle_datagram(now, midlane_link::Address::Udp(there), datagram);
//!     }
//!     while let Some((_to, datagram)) = host.poll_datagram(now) {
//!         guest.handle_datagram(now, here.into(), datagram);
//!     }
//! }
//! assert!(host.members().eq([Member(1)]) && guest.members().eq([Member(0)]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod code;
mod door;
mod error;
pub(crate) mod event;
mod gathering;
mod pairs;
mod paths;
mod porter;
mod pump;
mod punch;
mod search;
pub(crate) mod wire;

use core::fmt;
use core::net::SocketAddr;
use core::time::Duration;
use std::collections::VecDeque;

use midlane_link::limits::{MAX_DATAGRAM_BYTES, MAX_RELIABLE_BYTES};
use midlane_link::{Address, Channel, Client, Config, SendError, Server, Stats, internal::Seeds};

pub use self::code::{BadRoomCode, RoomCode};
use self::door::Door;
pub use self::error::MeshError;
use self::event::MeshEvent;
pub use self::gathering::{Attendee, Gathering, Terms};
use self::pairs::Pairs;
use self::porter::Porter;
use self::wire::{DATAGRAM_BYTES, Envelope, Note, PAYLOAD};

/// The most members of a room, spectators included.
pub(crate) const MOST_MEMBERS: usize = 96;
/// A member that a relay has not heard for this long is absent.
pub(crate) const ABSENCE: Duration = Duration::from_millis(1500);
/// An idle link is heard every second. A member that has missed two is not waited for.
const SILENCE: Duration = Duration::from_millis(2200);
/// How long a newcomer has to reach its first member.
pub(crate) const ENTRY_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a dial goes on: an older member may be asleep.
const DIAL_TIMEOUT: Duration = Duration::from_secs(90);
/// How long a member that leaves keeps its relay, for its last words to the others.
const LAST_WORDS: Duration = Duration::from_secs(1);
const BULK_BYTES: usize = 16 << 20;
/// Sixteen datagrams, so that most games' snapshots reach a newcomer in one trip.
const BURST_BYTES: usize = 16 * MAX_DATAGRAM_BYTES;
/// The most that a link's header, tag, acknowledgement and framing take of a datagram.
const LINK_OVERHEAD_BYTES: usize = 46;

/// A member's number in its room. They count up in order of arrival and are never used again, so
/// one who comes back is a new member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member(pub u16);

/// Where a room's members meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Venue {
    /// At a relay.
    Relay(Address),
    /// At any member's address, on a network where all can reach all. A founder gives its own.
    Lan(SocketAddr),
}

/// How a member reaches the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct MeshOptions {
    direct: bool,
    local_address: Option<SocketAddr>,
}

impl MeshOptions {
    /// Whether to seek paths that leave out the relay, which shows the others this member's
    /// addresses. Off by default. A pair goes direct only if both ask for it.
    pub fn direct(self, direct: bool) -> Self {
        Self { direct, ..self }
    }

    /// The socket's address on its own network, for members behind the same NAT.
    pub fn local_address(self, address: SocketAddr) -> Self {
        Self { local_address: Some(address), ..self }
    }
}

/// One member's links to the others in its room, and to the room's relay if it has one.
pub struct Mesh {
    code: RoomCode,
    options: MeshOptions,
    me: Option<Member>,
    /// Whether it has founded the room, or has reached a member of it.
    is_inside: bool,
    closed: Option<MeshError>,
    /// When to give up entering; or, once closed, when to leave the relay.
    deadline: Option<Duration>,
    door: Option<Door>,
    /// With no relay: where it first knocked, and when next to look for those whom it misses.
    entrance: Option<SocketAddr>,
    search_at: Option<Duration>,
    porter: Porter,
    pairs: Pairs,
    card: Vec<u8>,
    probes: VecDeque<(SocketAddr, Envelope)>,
    events: VecDeque<MeshEvent>,
    backlog_bytes: usize,
    traffic: (u64, u64),
    /// The latest time that has been passed in.
    now: Duration,
    buffer: Vec<u8>,
}

impl Mesh {
    /// Opens a new room. `config` is the game's [`link_config`](crate::link_config). Keys are drawn
    /// from `seed`, which outside a simulation must be secret and never used again.
    pub fn found(
        config: Config,
        code: RoomCode,
        venue: Venue,
        options: MeshOptions,
        seed: [u8; 32],
    ) -> Self {
        let mut mesh = Self::new(config, code, options, seed);
        match venue {
            Venue::Relay(_) => mesh.knock(venue, true),
            Venue::Lan(_) => (mesh.me, mesh.is_inside) = (Some(Member(0)), true),
        }
        mesh
    }

    /// Enters a room that is open. The arguments are as for [`found`](Self::found).
    pub fn enter(
        config: Config,
        code: RoomCode,
        venue: Venue,
        options: MeshOptions,
        seed: [u8; 32],
    ) -> Self {
        let mut mesh = Self::new(config, code, options, seed);
        mesh.entrance = if let Venue::Lan(address) = venue { Some(address) } else { None };
        mesh.knock(venue, false);
        mesh
    }

    fn new(config: Config, code: RoomCode, options: MeshOptions, seed: [u8; 32]) -> Self {
        let config = config
            .max_datagram_bytes(DATAGRAM_BYTES)
            .max_bulk_bytes(BULK_BYTES)
            .burst_bytes(BURST_BYTES)
            .max_connections(MOST_MEMBERS)
            .connect_timeout(DIAL_TIMEOUT)
            .prove_addresses(false);
        let (text, mut seeds) = (code.to_string(), Seeds::new(seed));
        Self {
            code,
            options,
            me: None,
            is_inside: false,
            closed: None,
            deadline: None,
            door: None,
            entrance: None,
            search_at: None,
            porter: Porter::new(Server::with_code(config.clone(), &text, seeds.draw())),
            pairs: Pairs::new(config, text, seeds),
            card: Vec::new(),
            probes: VecDeque::new(),
            events: VecDeque::new(),
            backlog_bytes: 0,
            traffic: (0, 0),
            now: Duration::ZERO,
            buffer: Vec::new(),
        }
    }

    fn knock(&mut self, venue: Venue, founds: bool) {
        let Pairs { config, code, seeds, .. } = &mut self.pairs;
        self.door = Some(match venue {
            Venue::Relay(address) => {
                let config = wire::relay_config().connect_timeout(ENTRY_TIMEOUT);
                let request = Note::Enter { room: self.code.id(), founds };
                Door::new(Client::with_code(config, "", seeds.draw()), address, Some(request))
            }
            Venue::Lan(address) => Door::new(
                Client::with_code(config.clone(), code, seeds.draw()),
                address.into(),
                None,
            ),
        });
    }

    /// The oldest event that has not been polled.
    #[doc(hidden)]
    pub fn poll_event(&mut self) -> Option<MeshEvent> {
        self.events.pop_front().inspect(|event| self.backlog_bytes -= pump::weight(event))
    }

    /// Queues a message for a member.
    ///
    /// # Errors
    /// If there is no link to that member, the message is too large, or the channel's queue is full.
    #[doc(hidden)]
    pub fn send(&mut self, to: Member, channel: Channel, bytes: &[u8]) -> Result<(), SendError> {
        match channel {
            Channel::Ordered => self.pairs.send(to, channel, &[&[PAYLOAD], bytes].concat()),
            _ => self.pairs.send(to, channel, bytes),
        }
    }

    /// Queues a message for the relay itself, which can read it.
    ///
    /// # Errors
    /// If no relay has let this member in, the message is too large, or the channel's queue is full.
    #[doc(hidden)]
    pub fn send_to_relay(&mut self, channel: Channel, bytes: &[u8]) -> Result<(), SendError> {
        let relay = self.door.as_mut().filter(|door| door.pass.is_some());
        relay.ok_or(SendError::NotConnected)?.send(channel, bytes)
    }

    /// The largest message that a channel carries to a member; and but for bulk, to the relay.
    #[doc(hidden)]
    pub fn max_message_bytes(&self, channel: Channel) -> usize {
        match channel {
            Channel::Unordered | Channel::Ordered => MAX_RELIABLE_BYTES - 1,
            Channel::Bulk => BULK_BYTES,
            _ => DATAGRAM_BYTES - LINK_OVERHEAD_BYTES - 1,
        }
    }

    /// Leaves the room. Queued messages still go, as long as datagrams are handled and polled.
    pub fn close(&mut self) {
        self.end(MeshError::Left);
    }

    /// Why this member is out of the room, once it is.
    pub fn closed(&self) -> Option<MeshError> {
        self.closed
    }

    /// The room's code.
    pub fn code(&self) -> RoomCode {
        self.code
    }

    /// This member's number, once it has one.
    pub fn me(&self) -> Option<Member> {
        self.me
    }

    /// The others to which it has links, oldest first.
    pub fn members(&self) -> impl Iterator<Item = Member> {
        self.pairs.linked()
    }

    /// The measurements of the link to a member. An idle link is heard every second.
    pub fn stats(&self, member: Member) -> Option<Stats> {
        self.pairs.stats(member)
    }

    /// The measurements of the link to the relay, if one has let this member in.
    #[doc(hidden)]
    pub fn relay_stats(&self) -> Option<Stats> {
        Some(self.door.as_ref().filter(|door| door.pass.is_some())?.link.stats())
    }

    /// Where a member is reached; none if that is through the relay.
    pub fn address(&self, member: Member) -> Option<SocketAddr> {
        self.pairs.address(member)
    }

    /// The relay's word on whether a member is on the side of a partition that goes on: it is, if
    /// the two have heard each other in the last 1.5 s. None if no relay arbitrates.
    #[doc(hidden)]
    pub fn verdict(&self, member: Member) -> Option<bool> {
        let other = Some(member).filter(|&member| Some(member) != self.me);
        let is_known = other.is_none_or(|member| self.pairs.stats(member).is_some());
        Some(self.door.as_ref()?.verdict(self.now, other)? && is_known)
    }

    /// Whether this member is the one that lets newcomers in: the oldest of a room with no relay.
    #[doc(hidden)]
    pub fn is_porter(&self) -> bool {
        let is_oldest = |me| porter::elders(me, &self.pairs, SILENCE).next().is_none();
        self.takes_knocks() && self.me.is_some_and(is_oldest)
    }

    /// The bytes sent and received, with envelopes and 28 for the headers of each datagram.
    #[doc(hidden)]
    pub fn traffic(&self) -> (u64, u64) {
        self.traffic
    }

    /// Says that datagrams for the relay now leave by a new socket or carrier.
    pub fn path_changed(&mut self) {
        self.door.iter_mut().for_each(|door| door.link.path_changed());
    }

    /// Sets what this member says of itself to every other, present or yet to come.
    fn set_card(&mut self, card: Vec<u8>) {
        if card != self.card {
            self.card = card;
            for member in self.members().collect::<Vec<_>>() {
                self.tell(member, &Note::Card { bytes: self.card.clone() });
            }
        }
    }

    /// What a member last said of itself.
    fn card(&self, member: Member) -> Option<&[u8]> {
        self.pairs.pairs.get(&member)?.card.as_deref()
    }

    /// Notes are few and small, so a link that cannot take one is already dead.
    fn tell(&mut self, member: Member, note: &Note) {
        _ = self.pairs.send(member, Channel::Ordered, &note.to_bytes());
    }

    pub(crate) fn now(&self) -> Duration {
        self.now
    }

    pub(crate) fn has_relay(&self) -> bool {
        self.door.as_ref().is_some_and(|door| door.is_relay)
    }

    fn takes_knocks(&self) -> bool {
        self.is_inside && self.closed.is_none() && !self.has_relay()
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mesh")
            .field("code", &self.code)
            .field("me", &self.me)
            .finish_non_exhaustive()
    }
}
