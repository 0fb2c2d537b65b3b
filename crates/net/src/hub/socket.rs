//! The server's UDP socket, read and written in batches.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};

use socket2::{Domain, Socket, Type};

#[cfg(target_os = "linux")]
use super::mmsg as system;
#[cfg(not(target_os = "linux"))]
use portable as system;

/// Datagrams in one system call.
pub(super) const BATCH: usize = 64;
/// More than any datagram of ours or of a browser's, so one that fills a slot was too long.
pub(super) const SLOT_BYTES: usize = 1536;
/// Asked of the system, which may grant less: room for a tick's traffic from thousands of players.
const KERNEL_BUFFER_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub(super) struct Slot {
    pub peer: SocketAddr,
    pub len: usize,
    pub bytes: [u8; SLOT_BYTES],
}

impl Slot {
    pub(super) fn batch() -> Box<[Self]> {
        let peer = (Ipv4Addr::UNSPECIFIED, 0).into();
        vec![Self { peer, len: 0, bytes: [0; SLOT_BYTES] }; BATCH].into()
    }

    pub(super) fn datagram(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

pub(super) struct BatchSocket {
    socket: UdpSocket,
    address: SocketAddr,
    outgoing: Box<[Slot]>,
    queued: usize,
    /// Datagrams that the system would not take.
    pub unsent: u64,
}

impl BatchSocket {
    /// The unspecified IPv6 address takes IPv4 too.
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        // Some systems refuse instead of granting less; their default then has to do.
        socket.set_recv_buffer_size(KERNEL_BUFFER_BYTES).ok();
        socket.set_send_buffer_size(KERNEL_BUFFER_BYTES).ok();
        socket.set_nonblocking(true)?;
        socket.bind(&address.into())?;
        let socket = UdpSocket::from(socket);
        let address = socket.local_addr()?;
        Ok(Self { socket, address, outgoing: Slot::batch(), queued: 0, unsent: 0 })
    }

    pub(super) fn address(&self) -> SocketAddr {
        self.address
    }

    pub(super) fn source(&self) -> &UdpSocket {
        &self.socket
    }

    /// Fills as many slots as there are datagrams waiting, and returns them.
    pub(super) fn receive<'a>(&self, slots: &'a mut [Slot]) -> &'a [Slot] {
        // An error here reports on an earlier datagram, or says that none is waiting.
        let count = system::receive(&self.socket, slots).unwrap_or(0);
        for slot in &mut slots[..count] {
            slot.peer.set_ip(slot.peer.ip().to_canonical());
        }
        &slots[..count]
    }

    /// Queues a datagram for the next [`flush`](Self::flush), which a full batch brings on.
    pub(super) fn send(&mut self, mut to: SocketAddr, datagram: &[u8]) {
        if let (IpAddr::V4(ip), SocketAddr::V6(_)) = (to.ip(), self.address) {
            to.set_ip(ip.to_ipv6_mapped().into());
        }
        let slot = &mut self.outgoing[self.queued];
        let Some(bytes) = slot.bytes.get_mut(..datagram.len()) else {
            self.unsent += 1;
            return;
        };
        bytes.copy_from_slice(datagram);
        (slot.peer, slot.len) = (to, datagram.len());
        self.queued += 1;
        if self.queued == BATCH {
            self.flush();
        }
    }

    pub(super) fn flush(&mut self) {
        let mut rest = &self.outgoing[..std::mem::take(&mut self.queued)];
        while !rest.is_empty() {
            let (sent, dropped) = match system::send(&self.socket, rest) {
                Ok(sent) => (sent, 0),
                Err(error) if error.kind() == ErrorKind::WouldBlock => (0, rest.len()),
                // One unreachable peer must not cost the others their datagrams.
                Err(_) => (0, 1),
            };
            self.unsent += dropped as u64;
            rest = &rest[sent + dropped..];
        }
    }
}

/// One system call a datagram, with the contracts of `recvmmsg` and `sendmmsg`.
#[cfg(any(test, not(target_os = "linux")))]
mod portable {
    use super::{Slot, UdpSocket, io};

    pub(super) fn receive(socket: &UdpSocket, slots: &mut [Slot]) -> io::Result<usize> {
        until_error(slots.iter_mut().map(|slot| {
            (slot.len, slot.peer) = socket.recv_from(&mut slot.bytes)?;
            Ok(())
        }))
    }

    pub(super) fn send(socket: &UdpSocket, slots: &[Slot]) -> io::Result<usize> {
        until_error(slots.iter().map(|slot| socket.send_to(slot.datagram(), slot.peer).map(drop)))
    }

    /// Counts successes up to the first error, which is returned only if nothing came before it.
    fn until_error(mut calls: impl Iterator<Item = io::Result<()>>) -> io::Result<usize> {
        calls.next().transpose()?.map_or(Ok(0), |()| Ok(1 + calls.map_while(Result::ok).count()))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn peer(address: &str) -> UdpSocket {
        let socket = UdpSocket::bind(address).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(5))).unwrap();
        socket
    }

    #[test]
    fn batched_and_portable_calls_carry_the_same_datagrams() {
        type Send = fn(&UdpSocket, &[Slot]) -> io::Result<usize>;
        type Receive = fn(&UdpSocket, &mut [Slot]) -> io::Result<usize>;
        let pairs: [(Send, Receive); 2] =
            [(system::send, portable::receive), (portable::send, system::receive)];
        for (send, receive) in pairs {
            let (from, to) = (peer("127.0.0.1:0"), peer("127.0.0.1:0"));
            to.set_nonblocking(true).unwrap();
            let (mut sent, mut got) = (Slot::batch(), Slot::batch());
            for (index, slot) in sent.iter_mut().enumerate() {
                (slot.peer, slot.len) = (to.local_addr().unwrap(), index * 19);
                slot.bytes.fill(index as u8);
            }

            assert_eq!(send(&from, &sent[..40]).unwrap(), 40);
            assert_eq!(receive(&to, &mut got).unwrap(), 40);
            for (got, sent) in got.iter().zip(&sent[..40]) {
                assert_eq!(
                    (got.peer, got.datagram()),
                    (from.local_addr().unwrap(), sent.datagram())
                );
            }
            assert_eq!(receive(&to, &mut got).unwrap_err().kind(), ErrorKind::WouldBlock);
        }
    }

    #[test]
    fn a_datagram_that_cannot_be_sent_does_not_hold_up_the_rest_of_its_batch() {
        let mut socket = BatchSocket::bind("127.0.0.1:0".parse().unwrap()).unwrap();
        let listener = peer("127.0.0.1:0");
        socket.send(listener.local_addr().unwrap(), b"first");
        socket.send("[::1]:9".parse().unwrap(), b"of the wrong family");
        socket.send(listener.local_addr().unwrap(), b"third");
        socket.flush();

        let mut buffer = [0; 5];
        for expected in [b"first", b"third"] {
            listener.recv(&mut buffer).unwrap();
            assert_eq!(&buffer, expected);
        }
        assert_eq!(socket.unsent, 1);
    }
}
