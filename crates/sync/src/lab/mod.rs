//! A whole match with its network, in one thread and in virtual time.

mod auditor;
mod clock;
mod device;
mod faults;
mod findings;
mod hub;
mod peers;
mod plan;

use core::{net::SocketAddr, time::Duration};
use std::sync::Arc;

use midlane_link::{
    Address,
    sim::{Conditions, Host, Network},
};
use midlane_math::Rng;
use midlane_world::{Game, Seat, Setup, Simulation, Tick};

pub use self::plan::Plan;
use self::{
    auditor::Auditor,
    device::Device,
    hub::{Dedicated, Hub},
};
use crate::{
    Model, RelayOptions, Revision, RoomOptions, Session, SessionOptions, Unplayable,
    internal::Relay,
    mesh::{MOST_MEMBERS, Member},
    peer::Peer,
};

/// The network's first host is the server or relay, and the devices follow in order.
const HUB: usize = 0;
const FIRST_PORT: u16 = 7000;
/// Far more than any exchange over perfect links takes, all in one instant.
const MOST_ROUNDS: u32 = 100_000;

/// A match under any live model, on a simulated network, with the real links, encryption included.
/// Everything follows from the setup's seed, so a failure can be run again.
pub struct Lab<G: Game> {
    game: Arc<G>,
    setup: Setup,
    plan: Plan,
    now: Duration,
    /// Peers need time to meet before their match starts.
    started_at: Duration,
    rng: Rng,
    network: Network,
    hosts: usize,
    /// Sets of hosts that are cut off from the rest, and pairs that are from each other.
    sides: Vec<Vec<usize>>,
    blocked: Vec<[usize; 2]>,
    hub: Hub<G>,
    hub_host: Host,
    founders: Vec<(Member, Option<Seat>)>,
    devices: Vec<Device<G>>,
    /// None under input sync, where there are no snapshots to check.
    auditor: Option<Auditor<G>>,
    /// The host whose worlds the auditor holds.
    audited: Option<Member>,
    /// Stands for a match of which no peer holds anything.
    unstarted: Simulation<G>,
}

/// Names one client of a [`Lab`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player(usize);

impl<G: Game> Lab<G> {
    /// Starts a match on a dedicated server. Bots play every seat, until clients [`join`](Self::join).
    pub fn new(game: impl Into<Arc<G>>, setup: Setup, options: RoomOptions) -> Self {
        Self::empty(game.into(), setup, Plan::new(Model::Dedicated).room_options(options))
    }

    /// Starts a match as `plan` says. Its founders are the first [`players`](Self::players).
    pub fn with_plan(
        game: impl Into<Arc<G>>,
        setup: Setup,
        plan: Plan,
    ) -> Result<Self, Unplayable> {
        let mut lab = Self::empty(game.into(), setup, plan);
        if lab.plan.model == Model::Dedicated {
            for (seat, conditions) in lab.plan.founders.clone() {
                lab.join(seat, conditions, lab.plan.session.clone());
            }
        } else {
            lab.gather()?;
        }
        Ok(lab)
    }

    fn empty(game: Arc<G>, setup: Setup, plan: Plan) -> Self {
        let (mut rng, mut network) =
            (Rng::new(setup.seed(), 0, 0, u32::MAX), Network::new(setup.seed()));
        let hub = match plan.model {
            Model::Dedicated => {
                Hub::Server(Box::new(Dedicated::new(&game, setup, &plan, &mut rng)))
            }
            _ if plan.has_relay => {
                let options = RelayOptions::default().max_members(MOST_MEMBERS);
                Hub::Relay(Box::new(Relay::new(options, seed(&mut rng))))
            }
            _ => Hub::Lan,
        };
        Self {
            auditor: (!plan.model.is_input_sync()).then(|| Auditor::new(&*game, &setup)),
            audited: None,
            unstarted: Simulation::predicting(game.clone(), setup, None),
            game,
            setup,
            now: plan.epoch,
            started_at: plan.epoch,
            plan,
            rng,
            hub_host: network.add_host(address(HUB).into(), Conditions::default()),
            network,
            hosts: 1,
            sides: Vec::new(),
            blocked: Vec::new(),
            hub,
            founders: Vec::new(),
            devices: Vec::new(),
        }
    }

    /// Connects a new client to `seat`, or as a spectator, over a link with these
    /// [`conditions`](Plan::players). The game's bot plays through it, unless it gets a
    /// [`script`](Self::script).
    pub fn join(
        &mut self,
        seat: Option<Seat>,
        conditions: Conditions,
        options: SessionOptions,
    ) -> Player {
        let Hub::Server(server) = &self.hub else {
            return self.join_peers(seat, conditions, options);
        };
        let link = server.invite(&self.game, seat, self.now, &mut self.rng);
        let host = self.add_host(conditions);
        self.devices.push(Device::new(host, Session::new(self.game.clone(), link, options)));
        Player(self.devices.len() - 1)
    }

    /// Every client that there has been, in the order in which they came.
    pub fn players(&self) -> Vec<Player> {
        (0..self.devices.len()).map(Player).collect()
    }

    /// From now on `player`'s inputs are what `script` says of its newest world and the tick.
    pub fn script(
        &mut self,
        player: Player,
        script: impl FnMut(&G::World, Tick) -> G::Input + 'static,
    ) {
        self.devices[player.0].script = Some(Box::new(script));
    }

    /// What `player` would draw now.
    pub fn picture(&mut self, player: Player) -> Option<&G::World> {
        let device = &mut self.devices[player.0];
        device.session.picture(device.clock.read(self.now))
    }

    /// Changes a dedicated server's world, to arrange a scene. Spectators do not see the change.
    ///
    /// Panics among peers, as do [`revise`](Self::revise) and [`room`](Self::room).
    pub fn arrange(&mut self, change: impl FnOnce(&mut G::World)) {
        self.dedicated().room_mut().0.arrange(change);
    }

    /// Edits the content under the match, as [`Node::revise`](crate::Node::revise) does.
    pub fn revise(&mut self, revision: &Revision<G>) {
        self.dedicated().node.revise(revision);
    }

    /// Lets `span` of virtual time pass.
    ///
    /// Panics if something keeps asking to be woken at once, as it would spin on a real machine.
    pub fn run(&mut self, span: Duration) {
        let (end, mut rounds) = (self.now + span, 0);
        while let Some(wake) = self.next_wake().filter(|&wake| wake <= end) {
            rounds = if wake > self.now { 0 } else { rounds + 1 };
            assert!(rounds < MOST_ROUNDS, "time stands still at {:?}", self.now());
            self.now = self.now.max(wake);
            self.deliver();
            if self.hub.next_wake().is_some_and(|wake| wake <= self.now) {
                self.hub.run(self.now, self.hub_host, &mut self.network);
                if let (Hub::Server(server), Some(auditor)) = (&self.hub, &mut self.auditor) {
                    auditor.record(&server.room().0);
                }
            }
            for index in 0..self.devices.len() {
                if self.devices[index].next_wake().is_some_and(|wake| wake <= self.now) {
                    self.run_device(index, self.devices[index].snapshots());
                }
            }
        }
        self.now = end;
    }

    /// The virtual time since the match started.
    pub fn now(&self) -> Duration {
        self.now - self.started_at
    }

    /// One client.
    pub fn session(&self, player: Player) -> &Session<G> {
        &self.devices[player.0].session
    }

    /// One client, to poll its events, hide it or close it.
    pub fn session_mut(&mut self, player: Player) -> &mut Session<G> {
        let device = &mut self.devices[player.0];
        device.rouse();
        &mut device.session
    }

    fn dedicated(&mut self) -> &mut Dedicated<G> {
        let Hub::Server(server) = &mut self.hub else { panic!("{NO_SERVER}") };
        server
    }

    fn add_host(&mut self, conditions: Conditions) -> Host {
        self.hosts += 1;
        self.network.add_host(address(self.hosts - 1).into(), conditions)
    }

    fn next_wake(&self) -> Option<Duration> {
        let devices = self.devices.iter().filter_map(Device::next_wake);
        devices.chain(self.hub.next_wake()).chain(self.network.next_wake()).min()
    }

    fn deliver(&mut self) {
        while let Some(delivery) = self.network.poll(self.now) {
            let (from, to) = (index_of(delivery.from), delivery.host.index());
            let is_cut = self.sides.iter().any(|side| side.contains(&from) != side.contains(&to))
                || self.blocked.iter().any(|&pair| pair == [from, to] || pair == [to, from]);
            match to.checked_sub(HUB + 1) {
                _ if is_cut => {}
                None => self.hub.receive(self.now, delivery.from, delivery.bytes),
                Some(index) => {
                    let before = self.devices[index].snapshots();
                    self.devices[index].receive(self.now, delivery.from, delivery.bytes);
                    if self.devices[index].snapshots() != before {
                        self.run_device(index, before);
                    }
                }
            }
        }
    }

    /// Runs a device, and audits its newest snapshot if it had decoded a number other than `before`.
    fn run_device(&mut self, index: usize, before: Option<u64>) {
        self.devices[index].run(self.now, &mut self.network);
        let is_host = self.plan.model.is_hosted()
            && self.devices[index]
                .session
                .peer()
                .is_some_and(|peer| peer.term_as_leader().is_some())
            && self.leader() == Some(Player(index));
        let (Some(auditor), device) = (&mut self.auditor, &self.devices[index]) else { return };
        if let Some(host) = device.session.peer().and_then(Peer::hosted).filter(|_| is_host) {
            if core::mem::replace(&mut self.audited, device.session.host()) != self.audited {
                auditor.forget();
            }
            auditor.record(host);
        }
        // Until a new host's welcome, the newest snapshot is the last host's.
        let source = device.session.peer().map(Peer::welcomed_by);
        if device.snapshots() != before
            && source.is_none_or(|it| it.is_some() && it == self.audited)
        {
            device.session.replica().into_iter().for_each(|it| auditor.check(&self.game, it));
        }
    }
}

const NO_SERVER: &str = "a match among peers has no server";

/// The simulated address of the host at `index`, in the range kept for documentation.
fn address(index: usize) -> SocketAddr {
    SocketAddr::from(([192, 0, 2, 1], FIRST_PORT + index as u16))
}

fn index_of(from: Address) -> usize {
    let Address::Udp(from) = from else { unreachable!("every sender is a host") };
    usize::from(from.port() - FIRST_PORT)
}

fn seed(rng: &mut Rng) -> [u8; 32] {
    core::array::from_fn(|_| rng.below(256) as u8)
}
