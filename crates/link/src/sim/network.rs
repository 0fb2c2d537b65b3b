//! Many hosts, each behind its own simulated link.

use core::fmt;
use core::time::Duration;
use std::collections::BTreeMap;

use super::Conditions;
use super::fate::{Dice, Fate};
use super::transit::Transit;
use crate::Address;

/// Names a host of the [`Network`] that made it. Given to another network, it may cause a panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Host(usize);

impl Host {
    /// Hosts count from 0, in the order in which they were added.
    pub fn index(self) -> usize {
        self.0
    }
}

/// A datagram that has arrived.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Delivery<'a> {
    /// The host that it has reached.
    pub host: Host,
    /// The address that its sender had when sending it.
    pub from: Address,
    /// The datagram.
    pub bytes: &'a [u8],
}

struct Link {
    address: Address,
    up: Fate,
    down: Fate,
}

#[derive(Clone, Copy)]
struct Route {
    from: Address,
    to: Address,
    /// Whether it is on the receiver's link, and no longer the sender's.
    descending: bool,
}

/// A star: a datagram goes up its sender's link, then down its receiver's. Give a server a perfect
/// link, and each client's conditions are those of its whole path.
pub struct Network {
    seeds: Dice,
    links: Vec<Link>,
    hosts: BTreeMap<Address, Host>,
    transit: Transit<Route>,
}

impl Network {
    /// An empty network whose every choice follows from `seed`.
    pub fn new(seed: u64) -> Self {
        Self {
            seeds: Dice(seed),
            links: Vec::new(),
            hosts: BTreeMap::new(),
            transit: Transit::new(),
        }
    }

    /// Adds a host whose link has these conditions in each direction. It takes the address from any
    /// host that had it.
    pub fn add_host(&mut self, address: Address, conditions: Conditions) -> Host {
        let host = Host(self.links.len());
        let up = Fate::new(conditions.clone(), &mut self.seeds);
        self.links.push(Link { address, up, down: Fate::new(conditions, &mut self.seeds) });
        self.hosts.insert(address, host);
        host
    }

    /// Moves a host. Whatever is on its way to the old address is lost.
    pub fn set_address(&mut self, host: Host, address: Address) {
        let old = core::mem::replace(&mut self.links[host.0].address, address);
        if self.hosts.get(&old) == Some(&host) {
            self.hosts.remove(&old);
        }
        self.hosts.insert(address, host);
    }

    /// Changes both directions of a host's link, for what enters it from now on.
    pub fn set_conditions(&mut self, host: Host, conditions: Conditions) {
        self.set_uneven_conditions(host, conditions.clone(), conditions);
    }

    /// Changes a host's link to have other conditions from the host than towards it.
    pub fn set_uneven_conditions(&mut self, host: Host, up: Conditions, down: Conditions) {
        let link = &mut self.links[host.0];
        (link.up.conditions, link.down.conditions) = (up, down);
    }

    /// Sends a datagram. If nobody has the address, it is lost.
    pub fn send(&mut self, now: Duration, host: Host, to: Address, datagram: &[u8]) {
        let link = &mut self.links[host.0];
        for at in link.up.arrivals(now, datagram.len()) {
            self.transit.push(at, Route { from: link.address, to, descending: false }, datagram);
        }
    }

    /// The next datagram that has arrived anywhere by now.
    pub fn poll(&mut self, now: Duration) -> Option<Delivery<'_>> {
        while let Some((at, route)) = self.transit.pop(now) {
            let Some(&host) = self.hosts.get(&route.to) else { continue };
            if route.descending {
                return Some(Delivery { host, from: route.from, bytes: self.transit.current() });
            }
            for at in self.links[host.0].down.arrivals(at, self.transit.current().len()) {
                self.transit.forward(at, Route { descending: true, ..route });
            }
        }
        None
    }

    /// When [`Self::poll`] next has work, if anything is on its way.
    pub fn next_wake(&self) -> Option<Duration> {
        self.transit.next_at()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("hosts", &self.hosts).finish_non_exhaustive()
    }
}
