//! A client's UDP socket.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use midlane_link::MAX_DATAGRAM_BYTES;

use crate::carrier::{INBOX_DATAGRAMS, Leg, LegState};
use crate::protocol::{PROBE, PROBE_ANSWER};

pub(super) const PROBE_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct UdpLeg {
    /// Left unconnected, so that the system picks the source address anew for each datagram and a
    /// change of network needs nothing from us. `None` once it has failed.
    socket: Option<UdpSocket>,
    node: SocketAddr,
    is_answered: bool,
    next_probe: Instant,
}

impl UdpLeg {
    pub(super) fn open(node: SocketAddr) -> Self {
        let socket =
            bind_toward(node).inspect_err(|error| tracing::debug!(%error, "no UDP socket"));
        Self { socket: socket.ok(), node, is_answered: false, next_probe: Instant::now() }
    }

    /// Gives the socket up unless the error concerns one datagram only.
    fn handle_error(&mut self, error: &io::Error) {
        use ErrorKind::{ConnectionRefused, ConnectionReset, Interrupted, WouldBlock};
        if !matches!(error.kind(), WouldBlock | Interrupted | ConnectionRefused | ConnectionReset) {
            tracing::debug!(%error, "the UDP socket failed");
            self.socket = None;
        }
    }
}

pub(super) fn bind_toward(node: SocketAddr) -> io::Result<UdpSocket> {
    let local: IpAddr = match node.ip() {
        IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
        IpAddr::V6(ip) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((local, 0))?;
    socket.set_nonblocking(true)?;
    Ok(socket)
}

impl Leg for UdpLeg {
    fn state(&self) -> LegState {
        match self.socket {
            None => LegState::Broken,
            Some(_) if self.is_answered => LegState::Open,
            Some(_) => LegState::Opening,
        }
    }

    fn send(&mut self, datagram: &[u8]) -> bool {
        if let Some(Err(error)) = self.socket.as_ref().map(|s| s.send_to(datagram, self.node)) {
            self.handle_error(&error);
        }
        self.socket.is_some()
    }

    fn receive(&mut self, deliver: &mut dyn FnMut(&[u8])) {
        let mut buffer = [0; MAX_DATAGRAM_BYTES];
        for _ in 0..INBOX_DATAGRAMS {
            let Some(socket) = &self.socket else { return };
            match socket.recv_from(&mut buffer) {
                Ok((len, from))
                    if (from.ip(), from.port()) == (self.node.ip(), self.node.port()) =>
                {
                    self.is_answered = true;
                    if &buffer[..len] != PROBE_ANSWER {
                        deliver(&buffer[..len]);
                    }
                }
                Ok(_) => {}
                Err(error) => {
                    self.handle_error(&error);
                    break;
                }
            }
        }
        if !self.is_answered && Instant::now() >= self.next_probe {
            self.next_probe = Instant::now() + PROBE_INTERVAL;
            self.send(PROBE);
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_socket_that_the_system_has_shut_is_seen_to_be_broken() {
        let node = UdpSocket::bind("127.0.0.1:0").unwrap();
        let mut leg = UdpLeg::open(node.local_addr().unwrap());
        assert!(leg.send(b"before"));

        let socket = leg.socket.as_ref().unwrap();
        socket.connect(leg.node).unwrap();
        socket2::SockRef::from(socket).shutdown(std::net::Shutdown::Write).unwrap();

        assert!(!leg.send(b"after"));
        assert_eq!(leg.state(), LegState::Broken);
    }
}
