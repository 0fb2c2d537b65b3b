//! A UDP socket that a member shares between the other members and its route to the relay.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use midlane_link::{Address, MAX_DATAGRAM_BYTES};

use super::Opener;
use super::udp::{PROBE_INTERVAL, bind_toward};
use crate::carrier::{Leg, LegState};
use crate::protocol::{PROBE, PROBE_ANSWER};
use crate::{Carrier, Lobby};

/// The most datagrams taken in one frame: some seconds of a full room's.
const FRAME_DATAGRAMS: usize = 4096;
/// Asked of the system, which may grant less: room for a full room's traffic during a long frame.
const KERNEL_BUFFER_BYTES: usize = 1 << 20;

/// By default there is no socket, and everything sent is dropped.
#[derive(Clone, Default)]
pub(crate) struct Socket {
    udp: Option<Arc<UdpSocket>>,
    /// What the last [`receive`](Self::receive) has left for the route.
    from_relay: Arc<Mutex<Vec<Vec<u8>>>>,
}

impl Socket {
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        Self::new(UdpSocket::bind(address)?)
    }

    pub(crate) fn toward(other: SocketAddr) -> io::Result<Self> {
        Self::new(bind_toward(other)?)
    }

    fn new(udp: UdpSocket) -> io::Result<Self> {
        udp.set_nonblocking(true)?;
        socket2::SockRef::from(&udp).set_recv_buffer_size(KERNEL_BUFFER_BYTES).ok();
        Ok(Self { udp: Some(udp.into()), ..Self::default() })
    }

    pub(crate) fn address(&self) -> Option<SocketAddr> {
        self.udp.as_ref()?.local_addr().ok()
    }

    /// Connecting a spare socket has the system choose a source address, and sends nothing.
    pub(crate) fn address_toward(&self, other: SocketAddr) -> Option<SocketAddr> {
        let spare = bind_toward(other).ok()?;
        spare.connect(other).ok()?;
        Some(SocketAddr::new(spare.local_addr().ok()?.ip(), self.address()?.port()))
    }

    /// An error concerns one destination, and the others must still be served.
    pub(crate) fn send(&self, to: SocketAddr, datagram: &[u8]) {
        if let Some(Err(error)) = self.udp.as_ref().map(|udp| udp.send_to(datagram, to)) {
            tracing::trace!(%to, %error, "a datagram was not sent");
        }
    }

    /// Delivers the members' datagrams, and keeps the relay's for the route.
    pub(crate) fn receive(
        &self,
        relay: Option<SocketAddr>,
        deliver: &mut dyn FnMut(Address, &[u8]),
    ) {
        let Some(udp) = &self.udp else { return };
        let (mut buffer, mut from_relay) = ([0; MAX_DATAGRAM_BYTES], self.inbox());
        from_relay.clear();
        for _ in 0..FRAME_DATAGRAMS {
            match udp.recv_from(&mut buffer) {
                Ok((len, from)) if Some(from) == relay => from_relay.push(buffer[..len].to_vec()),
                Ok((len, from)) => deliver(from.into(), &buffer[..len]),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here that an earlier datagram met a closed port.
                Err(_) => {}
            }
        }
    }

    /// Opens legs to the relay. Those over UDP all use this socket, whose holes must stay open.
    pub(crate) fn opener(&self, lobby: Lobby, relay: SocketAddr) -> Opener {
        let socket = self.clone();
        Box::new(move |carrier| match carrier {
            Carrier::Udp => Box::new(SharedLeg {
                socket: socket.clone(),
                relay,
                is_answered: false,
                next_probe: Instant::now(),
            }),
            _ => super::open(carrier, &lobby, relay),
        })
    }

    fn inbox(&self) -> MutexGuard<'_, Vec<Vec<u8>>> {
        self.from_relay.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct SharedLeg {
    socket: Socket,
    relay: SocketAddr,
    is_answered: bool,
    next_probe: Instant,
}

impl Leg for SharedLeg {
    fn state(&self) -> LegState {
        match self.socket.udp {
            None => LegState::Broken,
            Some(_) if self.is_answered => LegState::Open,
            Some(_) => LegState::Opening,
        }
    }

    fn send(&mut self, datagram: &[u8]) -> bool {
        self.socket.send(self.relay, datagram);
        true
    }

    fn receive(&mut self, deliver: &mut dyn FnMut(&[u8])) {
        for datagram in self.socket.inbox().drain(..) {
            self.is_answered = true;
            if datagram != PROBE_ANSWER {
                deliver(&datagram);
            }
        }
        if !self.is_answered && Instant::now() >= self.next_probe {
            self.next_probe = Instant::now() + PROBE_INTERVAL;
            self.send(PROBE);
        }
    }
}
