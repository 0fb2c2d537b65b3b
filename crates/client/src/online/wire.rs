//! A way to the server or the room, with a simulated link on top of it when one was asked for.

use std::time::Duration;

use midlane_link::Address;
use midlane_link::sim::{Conditions, Pipe};
use midlane_net::internal::{PeerSocket, Route, random_bytes};

use super::Join;

/// What carries datagrams.
pub(super) trait Way {
    /// Says who a datagram is for or from.
    type End: Copy;

    fn send(&mut self, to: Self::End, datagram: &[u8]);

    /// Says whether the path has changed.
    fn receive(&mut self, now: Duration, deliver: impl FnMut(Self::End, &[u8])) -> bool;
}

impl Way for Route {
    type End = ();

    fn send(&mut self, (): (), datagram: &[u8]) {
        self.send(datagram);
    }

    fn receive(&mut self, now: Duration, mut deliver: impl FnMut((), &[u8])) -> bool {
        self.receive(now, |datagram| deliver((), datagram))
    }
}

impl Way for PeerSocket {
    type End = Address;

    fn send(&mut self, to: Address, datagram: &[u8]) {
        self.send(to, datagram);
    }

    fn receive(&mut self, now: Duration, deliver: impl FnMut(Address, &[u8])) -> bool {
        self.receive(now, deliver)
    }
}

/// The way lies below the simulation and sees none of its loss, so a simulated outage does not
/// make it change carrier.
pub(super) struct Wire<W: Way> {
    pub way: W,
    simulated: Option<Box<Simulated<W::End>>>,
}

struct Simulated<End> {
    up: Pipe<End>,
    down: Pipe<End>,
    /// The pipes' schedules of outages count from here.
    start: Duration,
}

impl<W: Way> Wire<W> {
    pub(super) fn new(now: Duration, join: &Join, way: W) -> Self {
        let mut wire = Self { way, simulated: None };
        join.link.iter().for_each(|conditions| wire.simulate(now, conditions));
        wire
    }

    /// Starts or changes the simulated link. What is on its way still arrives.
    pub(super) fn simulate(&mut self, now: Duration, conditions: &Conditions) {
        let pipe = || Pipe::new(conditions.clone(), u64::from_le_bytes(random_bytes()));
        let new = || Box::new(Simulated { up: pipe(), down: pipe(), start: now });
        let link = self.simulated.get_or_insert_with(new);
        link.up.set_conditions(conditions.clone());
        link.down.set_conditions(conditions.clone());
    }

    pub(super) fn send(&mut self, now: Duration, to: W::End, datagram: &[u8]) {
        match &mut self.simulated {
            Some(link) => link.up.send(now - link.start, to, datagram),
            None => self.way.send(to, datagram),
        }
    }

    /// Delivers what has arrived, and says whether the path has changed.
    pub(super) fn receive(
        &mut self,
        now: Duration,
        mut deliver: impl FnMut(W::End, &[u8]),
    ) -> bool {
        let Some(link) = &mut self.simulated else { return self.way.receive(now, deliver) };
        let time = now - link.start;
        let has_moved =
            self.way.receive(now, |from, datagram| link.down.send(time, from, datagram));
        while let Some((to, datagram)) = link.up.poll(time) {
            self.way.send(to, datagram);
        }
        while let Some((from, datagram)) = link.down.poll(time) {
            deliver(from, datagram);
        }
        has_moved
    }
}
