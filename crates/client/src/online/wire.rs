//! A route, with a simulated link on top of it when one was asked for.

use std::net::SocketAddr;
use std::time::Duration;

use midlane_link::sim::Pipe;
use midlane_net::{Carrier, Route, random_bytes};

use super::Join;

/// The route lies below the simulation and sees none of its loss, so a simulated outage does not
/// make it change carrier.
pub(super) struct Wire {
    route: Route,
    simulated: Option<Box<Simulated>>,
}

struct Simulated {
    up: Pipe,
    down: Pipe,
    /// The pipes' schedules of outages count from here.
    start: Duration,
}

impl Wire {
    pub(super) fn open(now: Duration, join: &Join, node: SocketAddr) -> Self {
        let simulated = join.link.as_ref().map(|conditions| {
            let pipe = || Pipe::new(conditions.clone(), u64::from_le_bytes(random_bytes()));
            Box::new(Simulated { up: pipe(), down: pipe(), start: now })
        });
        Self { route: Route::open(&join.lobby, node, join.carrier), simulated }
    }

    pub(super) fn carrier(&self) -> Carrier {
        self.route.carrier()
    }

    pub(super) fn send(&mut self, now: Duration, datagram: &[u8]) {
        match &mut self.simulated {
            Some(link) => link.up.send(now - link.start, (), datagram),
            None => self.route.send(datagram),
        }
    }

    /// Sends at once, past any simulated delay: for last words.
    pub(super) fn send_last(&mut self, datagram: &[u8]) {
        self.route.send(datagram);
    }

    /// Delivers what has arrived, and says whether the path has changed.
    pub(super) fn receive(&mut self, now: Duration, mut deliver: impl FnMut(&[u8])) -> bool {
        let Some(link) = &mut self.simulated else { return self.route.receive(now, deliver) };
        let time = now - link.start;
        let has_moved = self.route.receive(now, |datagram| link.down.send(time, (), datagram));
        while let Some(((), datagram)) = link.up.poll(time) {
            self.route.send(datagram);
        }
        while let Some(((), datagram)) = link.down.poll(time) {
            deliver(datagram);
        }
        has_moved
    }
}
