//! What stands in the middle of a lab's network: a server, a relay, or nothing.

use core::time::Duration;
use std::sync::Arc;

use midlane_link::{
    Address, Claims, Client, Issuer, SecretKey, Server,
    sim::{Host, Network},
};
use midlane_math::Rng;
use midlane_world::{Game, Seat, Setup};

use super::{HUB, Plan, address, seed};
use crate::{Node, Room, internal::Relay, link_config};

const ROOM: u64 = 1;

pub(super) enum Hub<G: Game> {
    Server(Box<Dedicated<G>>),
    Relay(Box<Relay>),
    Lan,
}

/// A node with one room.
pub(super) struct Dedicated<G: Game> {
    issuer: Issuer,
    key: SecretKey,
    pub(super) node: Node<G>,
    /// The room, once the node has closed it.
    finished: Option<Room<G>>,
    pub(super) replay: Vec<u8>,
}

impl<G: Game> Hub<G> {
    pub(super) fn next_wake(&self) -> Option<Duration> {
        match self {
            Self::Server(server) => server.node.next_wake(),
            Self::Relay(relay) => relay.next_wake(),
            Self::Lan => None,
        }
    }

    pub(super) fn receive(&mut self, now: Duration, from: Address, datagram: &[u8]) {
        match self {
            Self::Server(server) => server.node.handle_datagram(now, from, datagram),
            Self::Relay(relay) => relay.handle_datagram(now, from, datagram),
            Self::Lan => {}
        }
    }

    pub(super) fn run(&mut self, now: Duration, host: Host, network: &mut Network) {
        match self {
            Self::Server(server) => {
                server.node.advance(now);
                while let Some((to, datagram)) = server.node.poll_datagram(now) {
                    network.send(now, host, to, datagram);
                }
                if let Some((_, room)) = server.node.poll_finished() {
                    server.finished = Some(room);
                }
                let recorded = server.room_mut().poll_replay();
                server.replay.extend(recorded.unwrap_or_default());
            }
            Self::Relay(relay) => {
                while let Some((to, datagram)) = relay.poll_datagram(now) {
                    network.send(now, host, to, datagram);
                }
            }
            Self::Lan => {}
        }
    }
}

impl<G: Game> Dedicated<G> {
    pub(super) fn new(game: &Arc<G>, setup: Setup, plan: &Plan, rng: &mut Rng) -> Self {
        let (issuer, key) = (Issuer::from_seed(seed(rng)), SecretKey::from_seed(seed(rng)));
        let link = Server::new(link_config(&**game), key.clone(), issuer.key(), seed(rng));
        let mut node = Node::new(game.clone(), link);
        node.open(plan.epoch, ROOM, setup, plan.room.clone()).expect("a new node has no rooms");
        Self { issuer, key, node, finished: None, replay: Vec::new() }
    }

    /// A link with a ticket for `seat`.
    pub(super) fn invite(
        &self,
        game: &G,
        seat: Option<Seat>,
        now: Duration,
        rng: &mut Rng,
    ) -> Client {
        let key = SecretKey::from_seed(seed(rng));
        let claims = seat.map_or(Claims::spectator(ROOM, 0), |seat| Claims::player(ROOM, seat.0));
        let valid = now..now + Duration::from_secs(60);
        let ticket =
            self.issuer.issue(claims, key.public(), self.key.public(), address(HUB), valid);
        Client::new(link_config(game), key, &ticket, seed(rng))
    }

    pub(super) fn room(&self) -> &Room<G> {
        self.node.room(ROOM).or(self.finished.as_ref()).expect("the room is open or finished")
    }

    pub(super) fn room_mut(&mut self) -> &mut Room<G> {
        self.node.room_mut(ROOM).or(self.finished.as_mut()).expect("the room is open or finished")
    }

    /// Closes the room, which ends its replay.
    pub(super) fn close(&mut self) {
        self.finished = self.node.close(ROOM).or(self.finished.take());
    }
}
