//! Rooms, their relay and their gathering, with no match on top.

mod gathering;
mod lan;
mod relay;

use std::net::SocketAddr;
use std::time::Duration;

use midlane_link::sim::{Conditions, Host, Network};
use midlane_link::{Address, Channel, Config, Identity};
use midlane_sync::{RelayOptions, internal::Relay};
use midlane_sync::{
    internal::MeshEvent,
    mesh::{Member, Mesh, MeshOptions, Venue},
};

const CODE: &str = "7KQ2-M9XD4T";

fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

fn address(index: usize) -> SocketAddr {
    ([10, 0, 0, index as u8], 7000).into()
}

fn relay_address() -> Address {
    address(200).into()
}

struct Device {
    mesh: Mesh,
    host: Host,
    events: Vec<MeshEvent>,
    is_off: bool,
    /// Whether `events` takes the events of its mesh.
    reads_events: bool,
}

/// Devices, each 25 ms from the middle of a network, and a relay in the middle.
struct Town {
    now: Duration,
    network: Network,
    conditions: Conditions,
    config: Config,
    relay: Relay,
    relay_host: Host,
    devices: Vec<Device>,
    /// Addresses between which nothing passes, either way.
    walls: Vec<(Address, Address)>,
    /// Every datagram that the relay was given.
    relay_saw: Vec<(Address, Vec<u8>)>,
}

impl Town {
    fn new(options: RelayOptions) -> Self {
        let mut network = Network::new(7);
        Self {
            now: Duration::ZERO,
            relay_host: network.add_host(relay_address(), Conditions::default()),
            network,
            conditions: Conditions::default().delay(ms(25)),
            config: Config::new(Identity::default()).idle_timeout(ms(90_000)),
            relay: Relay::new(options, [200; 32]),
            devices: Vec::new(),
            walls: Vec::new(),
            relay_saw: Vec::new(),
        }
    }

    /// A room of `count` members, each numbered as its device.
    fn with_room(venue: Venue, options: MeshOptions, count: usize) -> Self {
        let mut town = Self::new(RelayOptions::default());
        town.fill(venue, options, count);
        town
    }

    fn fill(&mut self, venue: Venue, options: MeshOptions, count: usize) {
        for index in 0..count {
            self.add(index == 0, CODE, venue, options);
            self.run(1000);
        }
    }

    fn add(&mut self, founds: bool, code: &str, venue: Venue, options: MeshOptions) -> usize {
        let index = self.devices.len();
        let make = if founds { Mesh::found } else { Mesh::enter };
        let mesh =
            make(self.config.clone(), code.parse().unwrap(), venue, options, [index as u8; 32]);
        let host = self.network.add_host(address(index).into(), self.conditions.clone());
        self.devices.push(Device {
            mesh,
            host,
            events: Vec::new(),
            is_off: false,
            reads_events: true,
        });
        index
    }

    fn mesh(&mut self, device: usize) -> &mut Mesh {
        &mut self.devices[device].mesh
    }

    fn members(&self, device: usize) -> Vec<u16> {
        self.devices[device].mesh.members().map(|member| member.0).collect()
    }

    /// Whether a message from one device reaches another within a second.
    fn carries(&mut self, from: usize, to: usize) -> bool {
        let [sender, receiver] = [from, to].map(|device| self.mesh(device).me().unwrap());
        let bytes = format!("it is {:?}", self.now).into_bytes();
        let is_sent = self.mesh(from).send(receiver, Channel::Ordered, &bytes).is_ok();
        self.run(1000);
        let message = MeshEvent::Message { from: sender, channel: Channel::Ordered, bytes };
        is_sent && self.devices[to].events.contains(&message)
    }

    fn has_seen_leave(&self, device: usize, member: u16) -> bool {
        self.devices[device].events.contains(&MeshEvent::Left(Member(member)))
    }

    /// Polls each endpoint only when it has asked to be, so a missing wake-up fails a test.
    fn run(&mut self, duration_ms: u64) {
        let end = self.now + ms(duration_ms);
        while self.now < end {
            self.now += ms(1);
            let now = self.now;
            while let Some(arrival) = self.network.poll(now) {
                let device = self.devices.iter().position(|device| device.host == arrival.host);
                let to = device.map_or(relay_address(), |index| address(index).into());
                let from = arrival.from;
                match device.map(|index| &mut self.devices[index]) {
                    _ if self.walls.contains(&(from, to)) || self.walls.contains(&(to, from)) => {}
                    Some(device) if device.is_off => {}
                    Some(device) => device.mesh.handle_datagram(now, from, arrival.bytes),
                    None => {
                        self.relay_saw.push((from, arrival.bytes.to_vec()));
                        self.relay.handle_datagram(now, from, arrival.bytes);
                    }
                }
            }
            if self.relay.next_wake().is_some_and(|at| at <= now) {
                while let Some((to, datagram)) = self.relay.poll_datagram(now) {
                    self.network.send(now, self.relay_host, to, datagram);
                }
            }
            for device in self.devices.iter_mut().filter(|device| !device.is_off) {
                let Device { mesh, host, events, reads_events, .. } = device;
                if mesh.next_wake().is_some_and(|at| at <= now) {
                    while let Some((to, datagram)) = mesh.poll_datagram(now) {
                        self.network.send(now, *host, to, datagram);
                    }
                }
                if *reads_events {
                    events.extend(std::iter::from_fn(|| mesh.poll_event()));
                }
            }
        }
    }
}
