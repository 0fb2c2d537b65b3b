//! Ours, in its default configuration.

use std::time::Duration;

use midlane_link::*;

use crate::echo::{End, Message};

const TAG_BYTES: usize = 16;

pub fn server(seed: u8) -> Server {
    Server::new(
        Config::new(Identity::default()),
        SecretKey::from_seed([2; 32]),
        Issuer::from_seed([1; 32]).key(),
        [seed; 32],
    )
}

/// A client that any [`server`] admits.
pub fn client(room: u64) -> Client {
    let mut seed = [3; 32];
    seed[..8].copy_from_slice(&room.to_le_bytes());
    let (key, node) = (SecretKey::from_seed(seed), SecretKey::from_seed([2; 32]).public());
    let (address, valid) = ("127.0.0.1:1".parse().unwrap(), Duration::ZERO..Duration::MAX);
    let ticket = Issuer::from_seed([1; 32]).issue(
        Claims::player(room, 0),
        key.public(),
        node,
        address,
        valid,
    );
    Client::new(Config::new(Identity::default()), key, &ticket, seed)
}

pub fn pair(seed: u8) -> (Client, Host) {
    (client(0), Host { server: server(seed), guest: None })
}

impl End for Client {
    const TAG_BYTES: usize = TAG_BYTES;

    fn handle(&mut self, now: Duration, datagram: &[u8]) {
        self.handle_datagram(now, datagram);
    }

    fn receive(&mut self) -> Option<Message> {
        loop {
            match self.poll_event()? {
                ClientEvent::Message { bytes, .. } => return Some(bytes.try_into().unwrap()),
                ClientEvent::Closed { reason } => panic!("{reason}"),
                _ => {}
            }
        }
    }

    fn send(&mut self, message: &Message) {
        Client::send(self, Channel::Ordered, message).unwrap();
    }

    fn flush(&mut self, now: Duration, mut transmit: impl FnMut(&[u8])) {
        while let Some(datagram) = self.poll_datagram(now) {
            transmit(datagram);
        }
    }
}

/// A server with one client.
pub struct Host {
    server: Server,
    guest: Option<ConnectionId>,
}

impl End for Host {
    const TAG_BYTES: usize = TAG_BYTES;

    fn handle(&mut self, now: Duration, datagram: &[u8]) {
        self.server.handle_datagram(now, Address::Stream(0), datagram);
    }

    fn receive(&mut self) -> Option<Message> {
        loop {
            match self.server.poll_event()? {
                ServerEvent::Connected { id, .. } => self.guest = Some(id),
                ServerEvent::Message { bytes, .. } => return Some(bytes.try_into().unwrap()),
                ServerEvent::Closed { reason, .. } => panic!("{reason}"),
                _ => {}
            }
        }
    }

    fn send(&mut self, message: &Message) {
        self.server.send(self.guest.unwrap(), Channel::Ordered, message).unwrap();
    }

    fn flush(&mut self, now: Duration, mut transmit: impl FnMut(&[u8])) {
        while let Some((_, datagram)) = self.server.poll_datagram(now) {
            transmit(datagram);
        }
    }
}
