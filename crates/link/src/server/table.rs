//! The server's connections, by slot.

use core::fmt;
use core::time::Duration;
use std::collections::VecDeque;

use super::path::Path;
use super::seats::Grant;
use crate::Address;
use crate::connection::Connection;
use crate::handshake::Nonce;
use crate::limits::MAX_CONNECTIONS;

/// Names one connection of a [`Server`](crate::Server), wherever its client moves. It is never
/// given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId {
    pub(super) slot: u16,
    serial: u64,
}

impl ConnectionId {
    /// A small number, below 16,384, for indexing a table. No two open connections share it, and it
    /// is used again only after this one's `Closed` event.
    pub fn index(self) -> usize {
        self.slot.into()
    }
}

impl fmt::Display for ConnectionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "connection {}", self.serial)
    }
}

/// A handshake that has been answered. Its request may have been a replay, so the client counts for
/// nothing until a packet under the new keys arrives.
pub(super) struct Unconfirmed {
    pub(super) key: (Address, Nonce),
    /// Sent again if the request is.
    pub(super) answer: Vec<u8>,
    pub(super) deadline: Duration,
}

pub(super) struct Peer {
    pub(super) id: ConnectionId,
    pub(super) connection: Connection,
    pub(super) path: Path,
    /// `None` for a client with a room code.
    pub(super) grant: Option<Grant>,
    pub(super) unconfirmed: Option<Unconfirmed>,
}

#[derive(Default)]
pub(super) struct Table {
    peers: Vec<Option<Box<Peer>>>,
    /// The longest free first, so that a late packet seldom meets a new owner.
    free: VecDeque<u16>,
    serial: u64,
}

impl Table {
    /// The id that the next peer will have, unless every slot is taken.
    pub(super) fn next_id(&self) -> Option<ConnectionId> {
        let fresh = (self.peers.len() < MAX_CONNECTIONS).then_some(self.peers.len() as u16);
        Some(ConnectionId { slot: self.free.front().copied().or(fresh)?, serial: self.serial })
    }

    pub(super) fn insert(&mut self, peer: Peer) {
        debug_assert_eq!(Some(peer.id), self.next_id());
        self.serial += 1;
        match self.free.pop_front() {
            Some(slot) => self.peers[usize::from(slot)] = Some(Box::new(peer)),
            None => self.peers.push(Some(Box::new(peer))),
        }
    }

    pub(super) fn remove(&mut self, slot: u16) -> Option<Box<Peer>> {
        self.peers.get_mut(usize::from(slot))?.take().inspect(|_| self.free.push_back(slot))
    }

    pub(super) fn at(&mut self, slot: u16) -> Option<&mut Peer> {
        self.peers.get_mut(usize::from(slot))?.as_deref_mut()
    }

    pub(super) fn get(&self, id: ConnectionId) -> Option<&Peer> {
        self.peers.get(id.index())?.as_deref().filter(|peer| peer.id == id)
    }

    pub(super) fn get_mut(&mut self, id: ConnectionId) -> Option<&mut Peer> {
        self.at(id.slot).filter(|peer| peer.id == id)
    }
}
