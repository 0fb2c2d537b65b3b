//! One player's machine, which may sleep, or die.

use core::{cell::OnceCell, net::SocketAddr, time::Duration};

use midlane_link::{
    Address,
    sim::{Host, Network},
};
use midlane_world::{Game, Tick};

use super::{HUB, address, clock::Clock};
use crate::{Session, mesh::Mesh};

/// How many datagrams a sleeping device's socket holds.
const BUFFERED_DATAGRAMS: usize = 64;

type Script<G> = Box<dyn FnMut(&<G as Game>::World, Tick) -> <G as Game>::Input>;

pub(super) struct Device<G: Game> {
    pub(super) host: Host,
    pub(super) address: SocketAddr,
    pub(super) session: Session<G>,
    /// The session's next wake, until anything changes it. Asking is most of a lab's work.
    wake: OnceCell<Option<Duration>>,
    /// None if the game's bot plays.
    pub(super) script: Option<Script<G>>,
    /// Until then it does nothing, and what is sent to it waits in `buffered` or is lost.
    pub(super) asleep_until: Duration,
    buffered: Vec<(Address, Vec<u8>)>,
    /// Until then nothing waits either.
    pub(super) suspended_until: Duration,
    pub(super) clock: Clock,
    /// Whether something has happened to it that its session's timers know nothing of.
    is_roused: bool,
    pub(super) is_dead: bool,
    /// What it has recorded.
    pub(super) replay: Vec<u8>,
}

impl<G: Game> Device<G> {
    pub(super) fn new(host: Host, session: Session<G>) -> Self {
        Self {
            host,
            address: address(host.index()),
            session,
            wake: OnceCell::new(),
            script: None,
            asleep_until: Duration::ZERO,
            buffered: Vec::new(),
            suspended_until: Duration::ZERO,
            clock: Clock::new(),
            is_roused: false,
            is_dead: false,
            replay: Vec::new(),
        }
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        let wake = match self.is_roused {
            _ if self.is_dead => return None,
            true => Duration::ZERO,
            false => (*self.wake.get_or_init(|| self.session.next_wake()))?,
        };
        Some(self.clock.lab_time(wake).max(self.asleep_until))
    }

    /// Notes that the session has been changed from outside.
    pub(super) fn rouse(&mut self) {
        self.wake.take();
        self.is_roused |= self.session.mesh().is_some();
    }

    pub(super) fn snapshots(&self) -> Option<u64> {
        self.session.replica().map(|replica| replica.stats.snapshots)
    }

    pub(super) fn receive(&mut self, lab_time: Duration, from: Address, datagram: &[u8]) {
        if self.asleep_until <= lab_time && self.buffered.is_empty() && !self.is_dead {
            self.handle(self.clock.read(lab_time), from, datagram);
            self.rouse();
        } else if self.suspended_until <= lab_time && self.buffered.len() < BUFFERED_DATAGRAMS {
            self.buffered.push((from, datagram.into()));
            self.is_roused = true;
        }
    }

    pub(super) fn run(&mut self, lab_time: Duration, network: &mut Network) {
        let now = self.clock.read(lab_time);
        (self.wake, self.is_roused) = (OnceCell::new(), false);
        for (from, datagram) in core::mem::take(&mut self.buffered) {
            self.handle(now, from, &datagram);
        }
        match &mut self.script {
            Some(script) => self.session.update(now, script),
            None => self.session.autoplay(now),
        }
        while let Some(datagram) = self.session.poll_datagram(now) {
            network.send(lab_time, self.host, address(HUB).into(), datagram);
        }
        if let Some(mesh) = self.session.mesh_mut() {
            transmit(mesh, (now, lab_time), self.host, network);
        }
        self.replay.extend(self.session.poll_replay().unwrap_or_default());
    }

    fn handle(&mut self, now: Duration, from: Address, datagram: &[u8]) {
        match self.session.mesh_mut() {
            Some(mesh) => mesh.handle_datagram(now, from, datagram),
            None => self.session.handle_datagram(now, datagram),
        }
    }
}

pub(super) fn transmit(
    mesh: &mut Mesh,
    (now, lab_time): (Duration, Duration),
    host: Host,
    network: &mut Network,
) {
    while let Some((to, datagram)) = mesh.poll_datagram(now) {
        network.send(lab_time, host, to, datagram);
    }
}
