//! A browser has no UDP socket: it reaches the other members only through a relay.

use std::io;
use std::net::SocketAddr;

use midlane_link::Address;

use super::Opener;
use crate::Lobby;

#[derive(Default)]
pub(crate) struct Socket {}

impl Socket {
    pub(crate) fn bind(_: SocketAddr) -> io::Result<Self> {
        Err(io::Error::other("a browser plays with others only through a server's relay"))
    }

    pub(crate) fn toward(other: SocketAddr) -> io::Result<Self> {
        Self::bind(other)
    }

    pub(crate) fn address(&self) -> Option<SocketAddr> {
        None
    }

    pub(crate) fn address_toward(&self, _: SocketAddr) -> Option<SocketAddr> {
        None
    }

    pub(crate) fn send(&self, _: SocketAddr, _: &[u8]) {}

    pub(crate) fn receive(&self, _: Option<SocketAddr>, _: &mut dyn FnMut(Address, &[u8])) {}

    pub(crate) fn opener(&self, lobby: Lobby, relay: SocketAddr) -> Opener {
        Box::new(move |carrier| super::open(carrier, &lobby, relay))
    }
}
