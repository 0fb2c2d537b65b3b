//! A member's way to the others in its room.

use std::net::SocketAddr;
use std::time::Duration;
use std::{fmt, io};

use midlane_link::Address;

use crate::platform::shared::Socket;
use crate::{Carrier, Lobby, internal::Route};

/// One UDP socket for every member of a room and for its relay, as punching a hole requires.
///
/// The relay is reached by a [`Route`], so over WebSocket while UDP is blocked, and it keeps its one
/// address whatever the carrier. A browser has no socket, and reaches only the relay.
pub struct PeerSocket {
    socket: Socket,
    relay: Option<(SocketAddr, Route)>,
}

impl PeerSocket {
    /// A socket at `address`, for a room with no relay.
    ///
    /// # Errors
    /// The system's, if the address is busy or not this machine's; always, in a browser.
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        Ok(Self { socket: Socket::bind(address)?, relay: None })
    }

    /// A socket that can reach `member`, in a room with no relay. It is on loopback if `member` is.
    ///
    /// # Errors
    /// As for [`bind`](Self::bind).
    pub fn toward(member: SocketAddr) -> io::Result<Self> {
        Ok(Self { socket: Socket::toward(member)?, relay: None })
    }

    /// Starts opening a way to the relay of `lobby`, which takes UDP at `relay`. A `forced` carrier
    /// is the only one tried.
    pub fn relayed(lobby: &Lobby, relay: SocketAddr, forced: Option<Carrier>) -> Self {
        let wanted = Some(relay).filter(|_| forced != Some(Carrier::WebSocket));
        let socket = wanted.and_then(|relay| Socket::toward(relay).ok()).unwrap_or_default();
        let route = Route::with_opener(socket.opener(lobby.toward_relay(), relay), forced);
        Self { socket, relay: Some((relay, route)) }
    }

    /// Stops seeking a relay that has gone.
    pub fn forget_relay(&mut self) {
        self.relay = None;
    }

    /// Its address on the network that leads to `other`.
    pub fn address_toward(&self, other: SocketAddr) -> Option<SocketAddr> {
        self.socket.address_toward(other)
    }

    /// The address that it is bound to.
    pub fn address(&self) -> Option<SocketAddr> {
        self.socket.address()
    }

    /// The carrier to the relay; or with none, UDP.
    pub fn carrier(&self) -> Carrier {
        self.relay.as_ref().map_or(Carrier::Udp, |(_, route)| route.carrier())
    }

    /// Sends a datagram, or drops it.
    pub fn send(&mut self, to: Address, datagram: &[u8]) {
        match (to, &mut self.relay) {
            (Address::Udp(to), Some((relay, route))) if to == *relay => route.send(datagram),
            (Address::Udp(to), _) => self.socket.send(to, datagram),
            (Address::Stream(_), _) => {}
        }
    }

    /// Delivers what has arrived, and says whether the way to the relay has changed.
    pub fn receive(&mut self, now: Duration, mut deliver: impl FnMut(Address, &[u8])) -> bool {
        let relay = self.relay.as_ref().map(|&(relay, _)| relay);
        self.socket.receive(relay, &mut deliver);
        let Some((relay, route)) = &mut self.relay else { return false };
        route.receive(now, |datagram| deliver((*relay).into(), datagram))
    }
}

impl fmt::Debug for PeerSocket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PeerSocket").field("address", &self.address()).finish_non_exhaustive()
    }
}
