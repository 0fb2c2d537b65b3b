//! The server's side: every carrier behind one loop.
//!
//! ```no_run
//! use std::time::Duration;
//! use midlane_net::internal::Hub;
//!
//! let mut hub = Hub::bind("127.0.0.1:7777".parse().unwrap(), 1000)?;
//! loop {
//!     hub.wait(Duration::from_millis(16))?;
//!     let mut echoes = Vec::new();
//!     hub.receive(|from, datagram| echoes.push((from, datagram.to_vec())));
//!     echoes.iter().for_each(|(to, datagram)| hub.send(*to, datagram));
//! }
//! # Ok::<(), std::io::Error>(())
//! ```

mod door;
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "the standard library has no batched calls")]
mod mmsg;
mod socket;
mod webrtc;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{fmt, io};

pub use door::{Door, DoorError, Stream};
use door::{Notice, Permit, Sink};
use midlane_link::{Address, DropCause, MAX_DATAGRAM_BYTES};
use polling::{Event, Events};
use socket::{BATCH, BatchSocket, SLOT_BYTES, Slot};

use crate::Carrier;
use crate::protocol::{PROBE, PROBE_ANSWER};

/// The most that one [`Hub::receive`] takes from the socket, and from the streams, so that a flood
/// cannot keep the loop from its ticks.
const RECEIVE_DATAGRAMS: usize = 16 * BATCH;

/// What a hub has carried since it was bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Datagrams delivered to the caller.
    pub datagrams_in: u64,
    /// Datagrams that the caller sent.
    pub datagrams_out: u64,
    /// Bytes delivered to the caller, without any carrier's headers.
    pub bytes_in: u64,
    /// Bytes that the caller sent, without any carrier's headers.
    pub bytes_out: u64,
    /// Datagrams dropped on arrival for being too long, or STUN or DTLS that cannot be read.
    pub malformed: u64,
    /// STUN or DTLS datagrams dropped for being no peer's, such as the last of a closed page.
    pub strays: u64,
    /// Datagrams dropped on departure, for a full queue or a peer that has gone.
    pub unsent: u64,
}

/// One UDP port, shared by native clients and WebRTC, and any number of streams. One thread drives
/// it: [`wait`](Self::wait), [`receive`](Self::receive), [`send`](Self::send), and round again.
pub struct Hub {
    socket: BatchSocket,
    incoming: Box<[Slot]>,
    events: Events,
    door: Door,
    notices: Receiver<Notice>,
    /// Whether the last `receive` may have left notices behind.
    is_behind: bool,
    webrtc: webrtc::Peers,
    streams: BTreeMap<u64, (Sink, Permit)>,
    traffic: Traffic,
}

impl Hub {
    /// Binds the UDP port. `[::]` takes both IPv4 and IPv6. At most `max_peers` WebRTC and stream
    /// peers are let in; a native client costs the hub nothing.
    ///
    /// # Errors
    /// The system's, if the address is busy or not this machine's.
    pub fn bind(address: SocketAddr, max_peers: usize) -> io::Result<Self> {
        let socket = BatchSocket::bind(address)?;
        let (sender, notices) = mpsc::channel();
        let door = Door::new(sender, max_peers)?;
        let (incoming, events) = (Slot::batch(), Events::new());
        #[allow(unsafe_code, reason = "a poller keeps the socket's descriptor")]
        // SAFETY: the socket must be deleted from the poller before it closes. It moves into the
        // hub at once, whose `drop` does that.
        unsafe {
            door.poller().add(socket.source(), Event::none(0))?;
        }
        Ok(Self {
            socket,
            incoming,
            events,
            door,
            notices,
            is_behind: false,
            webrtc: webrtc::Peers::default(),
            streams: BTreeMap::new(),
            traffic: Traffic::default(),
        })
    }

    /// The address that was bound, with its port.
    pub fn address(&self) -> SocketAddr {
        self.socket.address()
    }

    /// The way in for WebRTC and stream peers.
    pub fn door(&self) -> Door {
        self.door.clone()
    }

    /// How datagrams for `address` travel; `None` for a peer that has gone.
    pub fn carrier(&self, address: Address) -> Option<Carrier> {
        match address {
            Address::Udp(_) => Some(Carrier::Udp),
            Address::Stream(id) if self.webrtc.contains(id) => Some(Carrier::WebRtc),
            Address::Stream(id) => self.streams.contains_key(&id).then_some(Carrier::WebSocket),
        }
    }

    /// The counters so far.
    pub fn traffic(&self) -> Traffic {
        Traffic { unsent: self.traffic.unsent + self.socket.unsent, ..self.traffic }
    }

    /// Sends what is queued, then sleeps until something arrives, the door wakes it, or `timeout`
    /// has passed. The timeout is not rounded to milliseconds where the system can do better.
    ///
    /// # Errors
    /// The system's, if it can no longer poll.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<()> {
        self.socket.flush();
        if self.is_behind || !self.webrtc.received.is_empty() {
            return Ok(());
        }
        let until_timer =
            self.webrtc.next_timer().map(|at| at.saturating_duration_since(Instant::now()));
        self.events.clear();
        self.door.poller().modify(self.socket.source(), Event::readable(0))?;
        self.door
            .poller()
            .wait(&mut self.events, Some(timeout.min(until_timer.unwrap_or(timeout))))?;
        Ok(())
    }

    /// Delivers the datagrams that have arrived, on any carrier.
    pub fn receive(&mut self, mut deliver: impl FnMut(Address, &[u8])) {
        let mut traffic = self.traffic;
        let mut accept = |from, datagram: &[u8]| {
            if datagram.len() > MAX_DATAGRAM_BYTES {
                traffic.malformed += 1;
            } else {
                traffic.datagrams_in += 1;
                traffic.bytes_in += datagram.len() as u64;
                deliver(from, datagram);
            }
        };
        self.receive_notices(&mut accept);
        let (malformed, strays) = self.receive_udp(&mut accept);
        for (id, datagram) in self.webrtc.received.drain(..) {
            accept(Address::Stream(id), &datagram);
        }
        traffic.malformed += malformed;
        traffic.strays += strays;
        self.traffic = traffic;
    }

    /// Sends a datagram, or drops and counts it. UDP is batched, and leaves by the next `flush` or `wait`.
    pub fn send(&mut self, to: Address, datagram: &[u8]) {
        self.traffic.datagrams_out += 1;
        self.traffic.bytes_out += datagram.len() as u64;
        match to {
            Address::Udp(to) => self.socket.send(to, datagram),
            Address::Stream(id) => {
                let had_room = match self.streams.get_mut(&id) {
                    Some((sink, _)) => sink(datagram),
                    None => self.webrtc.send(id, datagram, &mut self.socket),
                };
                self.traffic.unsent += u64::from(!had_room);
            }
        }
    }

    /// Sends what is queued.
    pub fn flush(&mut self) {
        self.socket.flush();
    }

    fn receive_notices(&mut self, accept: &mut impl FnMut(Address, &[u8])) {
        let mut count = 0;
        for notice in self.notices.try_iter().take(RECEIVE_DATAGRAMS) {
            count += 1;
            match notice {
                Notice::WebRtc(peer) => self.webrtc.insert(peer),
                Notice::StreamOpened { id, sink, _permit } => {
                    drop(self.streams.insert(id, (sink, _permit)))
                }
                Notice::StreamDatagram { id, datagram, _permit } => {
                    accept(Address::Stream(id), &datagram)
                }
                Notice::StreamClosed { id } => drop(self.streams.remove(&id)),
            }
        }
        self.is_behind = count == RECEIVE_DATAGRAMS;
    }

    /// Returns how many datagrams that looked like WebRTC were malformed, and how many no peer's.
    fn receive_udp(&mut self, accept: &mut impl FnMut(Address, &[u8])) -> (u64, u64) {
        let (now, mut malformed, mut strays) = (Instant::now(), 0, 0);
        for _ in 0..RECEIVE_DATAGRAMS / BATCH {
            let slots = self.socket.receive(&mut self.incoming);
            for slot in slots {
                let datagram = slot.datagram();
                if datagram == PROBE {
                    self.socket.send(slot.peer, PROBE_ANSWER);
                } else if webrtc::is_webrtc(datagram) && datagram.len() < SLOT_BYTES {
                    match self.webrtc.handle_datagram(now, slot.peer, datagram, &mut self.socket) {
                        Ok(()) => {}
                        Err(DropCause::Malformed) => malformed += 1,
                        Err(_) => strays += 1,
                    }
                } else {
                    accept(slot.peer.into(), datagram);
                }
            }
            if slots.len() < BATCH {
                break;
            }
        }
        self.webrtc.handle_timers(now, &mut self.socket);
        (malformed, strays)
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.socket.flush();
        // It fails only if the socket was never added.
        self.door.poller().delete(self.socket.source()).ok();
    }
}

impl fmt::Debug for Hub {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hub").field("address", &self.address()).finish_non_exhaustive()
    }
}
