//! Datagrams that no client would send.

use std::{
    net::{Ipv4Addr, SocketAddr, UdpSocket},
    ops::RangeInclusive,
};

use midlane::math::Rng;

/// Past the largest that the server takes.
const MOST_BYTES: u32 = 1600;
/// What marks a datagram as STUN, after its kind and its length.
const STUN_COOKIE: [u8; 4] = [0x21, 0x12, 0xA4, 0x42];
/// The first byte of a handshake's request, and the lengths that one may have.
const REQUEST: u8 = 80;
const REQUEST_BYTES: RangeInclusive<usize> = 128..=512;
/// How many come from one port.
const BURST: u64 = 1000;

pub struct Garbage {
    to: SocketAddr,
    socket: UdpSocket,
    rng: Rng,
    pub sent: u64,
    /// Those that pass for requests. The server does not drop them, but asks for proof of address.
    pub requests: u64,
}

impl Garbage {
    pub fn new(to: SocketAddr) -> Self {
        assert!(to.ip().is_loopback(), "garbage is for this machine only");
        Self { to, socket: bind(), rng: Rng::new(2, 0, 0, 0), sent: 0, requests: 0 }
    }

    /// Sends until so many have gone in all.
    pub fn send_up_to(&mut self, count: u64) {
        while self.sent < count {
            let datagram = self.draw();
            self.socket.send_to(&datagram, self.to).expect("loopback takes it");
            self.sent += 1;
            let is_request = matches!(datagram[..], [REQUEST, _, _, _, _, _, _, _, _, 1, 0, ..]);
            self.requests += u64::from(is_request && REQUEST_BYTES.contains(&datagram.len()));
            if self.sent.is_multiple_of(BURST) {
                self.socket = bind();
            }
        }
    }

    /// Noise, most of it with a beginning that gets it past the first check.
    fn draw(&mut self) -> Vec<u8> {
        let Self { rng, .. } = self;
        let most_bytes = if rng.below(4) == 0 { MOST_BYTES } else { 120 };
        let mut bytes = Vec::from_iter((0..rng.below(most_bytes)).map(|_| rng.next_u32() as u8));
        let [high, low] = (bytes.len().saturating_sub(20) as u16).to_be_bytes();
        let beginning = match rng.below(5) {
            0 => [[0, 1, high, low], STUN_COOKIE].concat(),
            // A DTLS 1.2 record.
            1 => vec![20 + rng.below(4) as u8, 0xFE, 0xFD],
            // A packet for a connection that is probably open.
            2 => vec![0xC0, rng.below(200) as u8],
            // A handshake's request, of the right version.
            3 => [[REQUEST].as_slice(), &rng.next_u64().to_le_bytes(), &[1, 0]].concat(),
            _ => Vec::new(),
        };
        bytes.iter_mut().zip(beginning).for_each(|(byte, with)| *byte = with);
        bytes
    }
}

fn bind() -> UdpSocket {
    UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).expect("loopback has free ports")
}
