//! A match on a perfect network, in which each device's time and memory are counted apart.

use std::{mem::take, net::SocketAddr, sync::Arc, time::Duration};

use harness::cpu_time;
use midlane_link::{Address, Claims, Client, Issuer, SecretKey, Server};
use midlane_sync::{
    Model, Node, Party, RoomOptions, Session, SessionOptions, Status, link_config,
    mesh::{Member, Mesh, MeshOptions, Venue},
};
use midlane_world::{Seat, Setup};

use crate::game::Swarm;

pub const TICK: Duration = Duration::from_millis(16);

enum Device {
    Node(Box<Node<Swarm>>),
    Gathering(Box<Mesh>),
    Player(Session<Swarm>),
}

/// What a device has taken so far.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub time: Duration,
    pub bytes: isize,
}

/// Datagrams, end to end in memory that is made once, so that they count as no device's.
struct Mail {
    bytes: Vec<u8>,
    /// Each one's sender, receiver and length.
    labels: Vec<(usize, usize, usize)>,
}

/// The server or the leader is the first device.
pub struct Table {
    devices: Vec<(Device, Cost)>,
    arriving: Mail,
    leaving: Mail,
    now: Duration,
    /// What the first device has recorded.
    pub replay: Vec<u8>,
}

impl Table {
    /// Seats everyone, and plays until they have settled.
    pub fn new(model: Model, players: u8, entities: u16) -> Self {
        let (game, setup) = (Arc::new(Swarm(entities)), Setup::new(players.into()).unwrap());
        let [arriving, leaving] = [(); 2].map(|()| Mail {
            bytes: Vec::with_capacity(1 << 25),
            labels: Vec::with_capacity(1 << 18),
        });
        let mut table = Self {
            devices: Vec::new(),
            arriving,
            leaving,
            now: Duration::ZERO,
            replay: Vec::new(),
        };
        match model {
            Model::Dedicated => table.serve(&game, setup),
            _ => table.gather(&game, setup, model),
        }
        table.play(Duration::from_secs(4));
        table
    }

    pub fn play(&mut self, span: Duration) {
        (0..span.as_millis() / TICK.as_millis()).for_each(|_| self.tick());
        for (device, _) in &self.devices {
            if let Device::Player(session) = device {
                assert_eq!(session.status(), Status::Playing);
                assert_eq!(session.stats().map(|stats| stats.desyncs), Some(0));
            }
        }
    }

    /// Of the first device, and of the last.
    pub fn costs(&self) -> [Cost; 2] {
        [0, self.devices.len() - 1].map(|index| self.devices[index].1)
    }

    fn add(&mut self, make: impl FnOnce() -> Device) {
        let before = heap::live_bytes();
        let device = make();
        let cost = Cost { bytes: heap::live_bytes() - before, ..Cost::default() };
        self.devices.push((device, cost));
    }

    fn serve(&mut self, game: &Arc<Swarm>, setup: Setup) {
        let (issuer, key) = (Issuer::from_seed([1; 32]), SecretKey::from_seed([2; 32]));
        self.add(|| {
            let link = Server::new(link_config(&**game), key.clone(), issuer.key(), [3; 32]);
            let (mut node, mut options) = (Node::new(game.clone(), link), RoomOptions::default());
            options.record = true;
            node.open(Duration::ZERO, 1, setup, options).unwrap();
            Device::Node(node.into())
        });
        for seat in 0..setup.seats() {
            let (own, valid) = (SecretKey::from_seed([seat; 32]), Duration::ZERO..Duration::MAX);
            let ticket =
                issuer.issue(Claims::player(1, seat), own.public(), key.public(), at(0), valid);
            self.add(|| {
                let link = Client::new(link_config(&**game), own, &ticket, [seat; 32]);
                Device::Player(Session::new(game.clone(), link, SessionOptions::default()))
            });
        }
    }

    fn gather(&mut self, game: &Arc<Swarm>, setup: Setup, model: Model) {
        let (code, venue) = ("7KQ2-M9XD4T".parse().unwrap(), Venue::Lan(at(0)));
        for seat in 0..setup.seats() {
            let make = if seat == 0 { Mesh::found } else { Mesh::enter };
            let options = MeshOptions::default();
            self.add(|| {
                Device::Gathering(
                    make(link_config(&**game), code, venue, options, [seat; 32]).into(),
                )
            });
            // One at a time, so that each is the member of its own number.
            (0..20).for_each(|_| self.tick());
        }
        let founders =
            Vec::from_iter((0..setup.seats()).map(|it| (Member(it.into()), Some(Seat(it)))));
        for (device, mut cost) in take(&mut self.devices) {
            let before = heap::live_bytes();
            let Device::Gathering(mesh) = device else { unreachable!("no match has started") };
            assert_eq!(mesh.members().count() + 1, founders.len());
            let session =
                Session::among_peers(game.clone(), *mesh, Party::new(model, setup, &founders));
            cost.bytes += heap::live_bytes() - before;
            self.devices.push((Device::Player(session.unwrap()), cost));
        }
    }

    fn tick(&mut self) {
        self.now += TICK;
        let mut inboxes = vec![Vec::new(); self.devices.len()];
        let mut rest = &self.arriving.bytes[..];
        for &(from, to, length) in &self.arriving.labels {
            inboxes[to].push((Address::from(at(from)), rest.split_off(..length).unwrap()));
        }
        for (index, ((device, cost), inbox)) in self.devices.iter_mut().zip(&inboxes).enumerate() {
            let (before, mut recorded) = (heap::live_bytes(), None);
            cost.time += cpu_time(|| {
                recorded = device.run(self.now, inbox, |to, datagram| {
                    let Address::Udp(to) = to else { unreachable!("there are no streams") };
                    self.leaving.labels.push((index, to.port().into(), datagram.len()));
                    self.leaving.bytes.extend_from_slice(datagram);
                });
            });
            let handed_over = recorded.as_ref().map_or(0, Vec::capacity);
            cost.bytes += heap::live_bytes() - before - handed_over as isize;
            self.replay.extend(recorded.unwrap_or_default());
        }
        std::mem::swap(&mut self.arriving, &mut self.leaving);
        self.leaving.bytes.clear();
        self.leaving.labels.clear();
    }
}

impl Device {
    /// One frame. Gives the next part of a replay, if there is one.
    fn run(
        &mut self,
        now: Duration,
        inbox: &[(Address, &[u8])],
        mut send: impl FnMut(Address, &[u8]),
    ) -> Option<Vec<u8>> {
        for &(from, datagram) in inbox {
            match self {
                Self::Node(node) => node.handle_datagram(now, from, datagram),
                Self::Gathering(mesh) => mesh.handle_datagram(now, from, datagram),
                Self::Player(session) => match session.mesh_mut() {
                    Some(mesh) => mesh.handle_datagram(now, from, datagram),
                    None => session.handle_datagram(now, datagram),
                },
            }
        }
        let mesh = match self {
            Self::Node(node) => {
                node.advance(now);
                while let Some((to, datagram)) = node.poll_datagram(now) {
                    send(to, datagram);
                }
                return node.poll_replays().next().map(|(_, bytes)| bytes);
            }
            Self::Gathering(mesh) => mesh,
            Self::Player(session) => {
                session.autoplay(now);
                session.picture(now);
                while session.poll_event().is_some() {}
                while let Some(datagram) = session.poll_datagram(now) {
                    send(at(0).into(), datagram);
                }
                session.mesh_mut()?
            }
        };
        while let Some((to, datagram)) = mesh.poll_datagram(now) {
            send(to, datagram);
        }
        None
    }
}

fn at(device: usize) -> SocketAddr {
    ([192, 0, 2, 1], device as u16).into()
}
