//! A server and its clients in virtual time. Time jumps from one wake-up to the next, so every test
//! also checks that no timer is missing and that none rings for ever.

use std::time::Duration;

use midlane_link::sim::{Conditions, Host, Network};
use midlane_link::*;
use proptest::test_runner::{Config as ProptestConfig, RngSeed};

pub(crate) const IDENTITY: Identity = Identity { schema: 11, content: 22 };
pub(crate) const FRAME: Duration = ms(16);

pub(crate) const fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub(crate) fn udp(text: &str) -> Address {
    Address::Udp(text.parse().unwrap())
}

pub(crate) fn link(one_way_ms: u64) -> Conditions {
    Conditions::default().delay(ms(one_way_ms))
}

pub(crate) fn config() -> Config {
    Config::new(IDENTITY)
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

pub(crate) fn seed(number: usize) -> [u8; 32] {
    let mut seed = [0; 32];
    seed[..8].copy_from_slice(&(number as u64).to_le_bytes());
    seed
}

pub(crate) fn issuer() -> Issuer {
    Issuer::from_seed([1; 32])
}

pub(crate) fn node_key() -> SecretKey {
    SecretKey::from_seed([2; 32])
}

pub(crate) fn client_key() -> SecretKey {
    SecretKey::from_seed([3; 32])
}

pub(crate) fn server(config: Config) -> Server {
    Server::new(config, node_key(), issuer().key(), [4; 32])
}

/// Valid for a minute.
pub(crate) fn ticket(claims: Claims, issued_at: Duration) -> Ticket {
    let address = "192.0.2.1:7000".parse().unwrap();
    issuer().issue(
        claims,
        client_key().public(),
        node_key().public(),
        address,
        issued_at..issued_at + ms(60_000),
    )
}

/// A message of at least 8 bytes that begins with a number.
pub(crate) fn numbered(number: u64, length: usize) -> Vec<u8> {
    let filler = (8..length).map(|index| (index as u64 * 31 + (index as u64 >> 8) + number) as u8);
    number.to_le_bytes().into_iter().chain(filler).collect()
}

#[derive(Debug, PartialEq)]
pub(crate) struct Heard {
    pub(crate) at: Duration,
    pub(crate) channel: Channel,
    pub(crate) bytes: Vec<u8>,
}

impl Heard {
    pub(crate) fn number(&self) -> u64 {
        u64::from_le_bytes(*self.bytes.first_chunk().unwrap())
    }

    /// For a message that is numbered with the millisecond at which it was sent.
    pub(crate) fn delay(&self) -> Duration {
        self.at - ms(self.number())
    }
}

pub(crate) struct Player {
    pub(crate) client: Client,
    pub(crate) host: Host,
    pub(crate) heard: Vec<Heard>,
    pub(crate) closed: Option<CloseReason>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Change {
    Connected(ConnectionId, Claims),
    Closed(ConnectionId, CloseReason),
}

pub(crate) struct Rig {
    pub(crate) now: Duration,
    pub(crate) network: Network,
    pub(crate) server: Server,
    server_host: Host,
    server_address: Address,
    pub(crate) players: Vec<Player>,
    /// What the server has heard, from anyone.
    pub(crate) heard: Vec<Heard>,
    pub(crate) changes: Vec<Change>,
    /// Every datagram that anyone has sent, with its destination.
    pub(crate) wire: Vec<(Address, Vec<u8>)>,
}

impl Rig {
    pub(crate) fn new(seed: u64) -> Self {
        Self::with_server(seed, server(config()), udp("192.0.2.1:7000"))
    }

    pub(crate) fn with_server(seed: u64, server: Server, server_address: Address) -> Self {
        let mut network = Network::new(seed);
        let server_host = network.add_host(server_address, Conditions::default());
        Self {
            now: ms(0),
            network,
            server,
            server_host,
            server_address,
            players: vec![],
            heard: vec![],
            changes: vec![],
            wire: vec![],
        }
    }

    /// A server with one connected player.
    pub(crate) fn pair(seed: u64, conditions: Conditions) -> (Self, ConnectionId) {
        let mut rig = Self::new(seed);
        rig.join(config(), &ticket(Claims::player(1, 0), ms(0)), conditions);
        let id = rig.await_connection();
        (rig, id)
    }

    pub(crate) fn join(
        &mut self,
        config: Config,
        ticket: &Ticket,
        conditions: Conditions,
    ) -> usize {
        self.add(Client::new(config, client_key(), ticket, seed(self.players.len())), conditions)
    }

    pub(crate) fn add(&mut self, client: Client, conditions: Conditions) -> usize {
        let index = self.players.len();
        let host =
            self.network.add_host(udp(&format!("198.51.100.1:{}", 1000 + index)), conditions);
        self.players.push(Player { client, host, heard: vec![], closed: None });
        index
    }

    pub(crate) fn client(&mut self) -> &mut Client {
        &mut self.players[0].client
    }

    pub(crate) fn await_connection(&mut self) -> ConnectionId {
        let before = self.changes.len();
        self.run_until(ms(10_000), |rig| {
            matches!(rig.changes[before..], [.., Change::Connected(..)])
        });
        let Some(&Change::Connected(id, _)) = self.changes.last() else { unreachable!() };
        id
    }

    /// A message that tells when it was sent.
    pub(crate) fn stamp(&self, length: usize) -> Vec<u8> {
        numbered(self.now.as_millis() as u64, length)
    }

    /// Runs frame by frame until something is so, and gives the time that it took.
    #[track_caller]
    pub(crate) fn run_until(
        &mut self,
        limit: Duration,
        mut done: impl FnMut(&mut Self) -> bool,
    ) -> Duration {
        let start = self.now;
        while !done(self) {
            assert!(self.now - start < limit, "not done after {limit:?}");
            self.run(FRAME);
        }
        self.now - start
    }

    /// Calls `frame` every 16 ms.
    pub(crate) fn play(&mut self, duration: Duration, mut frame: impl FnMut(&mut Self)) {
        for _ in 0..duration.as_millis() / FRAME.as_millis() {
            frame(self);
            self.run(FRAME);
        }
    }

    pub(crate) fn run(&mut self, duration: Duration) {
        let end = self.now + duration;
        let mut steps_at_once = 0;
        loop {
            self.step();
            let clients = self.players.iter().map(|player| player.client.next_wake());
            let next =
                clients.chain([self.server.next_wake(), self.network.next_wake()]).flatten().min();
            let Some(next) = next.filter(|&next| next < end) else { break };
            steps_at_once = if next > self.now { 0 } else { steps_at_once + 1 };
            assert!(steps_at_once < 1000, "time stands still at {:?}", self.now);
            self.now = self.now.max(next);
        }
        self.now = end;
    }

    fn step(&mut self) {
        let at = self.now;
        while let Some(delivery) = self.network.poll(at) {
            if delivery.host == self.server_host {
                self.server.handle_datagram(at, delivery.from, delivery.bytes);
            } else if let Some(player) =
                self.players.iter_mut().find(|player| player.host == delivery.host)
            {
                player.client.handle_datagram(at, delivery.bytes);
            }
        }
        while let Some((to, datagram)) = self.server.poll_datagram(at) {
            self.network.send(at, self.server_host, to, datagram);
            self.wire.push((to, datagram.to_vec()));
        }
        while let Some(event) = self.server.poll_event() {
            match event {
                ServerEvent::Connected { id, claims } => {
                    self.changes.push(Change::Connected(id, claims))
                }
                ServerEvent::Message { channel, bytes, .. } => {
                    self.heard.push(Heard { at, channel, bytes: bytes.to_vec() })
                }
                ServerEvent::Closed { id, reason } => self.changes.push(Change::Closed(id, reason)),
                _ => {}
            }
        }
        for player in &mut self.players {
            while let Some(datagram) = player.client.poll_datagram(at) {
                self.network.send(at, player.host, self.server_address, datagram);
                self.wire.push((self.server_address, datagram.to_vec()));
            }
            while let Some(event) = player.client.poll_event() {
                assert_eq!(player.closed, None, "{event:?} came after the last event");
                match event {
                    ClientEvent::Message { channel, bytes } => {
                        player.heard.push(Heard { at, channel, bytes: bytes.to_vec() })
                    }
                    ClientEvent::Closed { reason } => player.closed = Some(reason),
                    _ => {}
                }
            }
        }
    }
}

pub(crate) fn on(channel: Channel, heard: &[Heard]) -> impl Iterator<Item = &Heard> {
    heard.iter().filter(move |heard| heard.channel == channel)
}

pub(crate) fn percentile(percent: usize, delays: impl Iterator<Item = Duration>) -> Duration {
    let mut delays: Vec<_> = delays.collect();
    delays.sort();
    delays[(delays.len() - 1) * percent / 100]
}
