//! A whole match with its network, in one thread and in virtual time.

mod auditor;

use core::{net::SocketAddr, time::Duration};
use std::sync::Arc;

use midlane_link::{
    Address, Claims, Client, Issuer, SecretKey, Server,
    sim::{Conditions, Host, Network},
};
use midlane_math::Rng;
use midlane_world::{Game, Seat, Setup, Simulation, Tick};

use self::auditor::Auditor;
use crate::{
    Node, Revision, Room, RoomOptions, Session, SessionOptions, link_config,
    time::{duration, micros},
};

const ROOM: u64 = 1;
/// How many datagrams a sleeping device's socket holds.
const BUFFERED_DATAGRAMS: usize = 64;

/// A server and its clients on a simulated network, with the real link, encryption included.
/// Everything follows from the setup's seed, so a failure can be run again.
pub struct Lab<G: Game> {
    game: Arc<G>,
    now: Duration,
    rng: Rng,
    network: Network,
    server: Host,
    issuer: Issuer,
    node_key: SecretKey,
    node: Node<G>,
    /// The room, once the node has closed it.
    finished: Option<Room<G>>,
    devices: Vec<Device<G>>,
    auditor: Auditor<G>,
}

/// Names one client of a [`Lab`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player(usize);

type Script<G> = Box<dyn FnMut(&<G as Game>::World, Tick) -> <G as Game>::Input>;

struct Device<G: Game> {
    host: Host,
    session: Session<G>,
    /// None if the game's bot plays.
    script: Option<Script<G>>,
    /// Until then it does nothing, and what is sent to it waits in `buffered` or is lost.
    asleep_until: Duration,
    buffered: Vec<Vec<u8>>,
    /// Until then nothing waits either.
    suspended_until: Duration,
    /// How far its clock is behind the lab's, from standing still.
    behind: Duration,
}

impl<G: Game> Lab<G> {
    /// Starts a match in which bots play every seat, until clients [`join`](Self::join).
    pub fn new(game: impl Into<Arc<G>>, setup: Setup, options: RoomOptions) -> Self {
        let game = game.into();
        let mut rng = Rng::new(setup.seed(), 0, 0, u32::MAX);
        let (issuer, node_key) =
            (Issuer::from_seed(seed(&mut rng)), SecretKey::from_seed(seed(&mut rng)));
        let link = Server::new(link_config(&*game), node_key.clone(), issuer.key(), seed(&mut rng));
        let mut node = Node::new(game.clone(), link);
        node.open(Duration::ZERO, ROOM, setup, options).expect("a new node has no rooms");
        let mut network = Network::new(setup.seed());
        Self {
            auditor: Auditor::new(&game, &setup),
            game,
            now: Duration::ZERO,
            rng,
            server: network.add_host(address(0).into(), Conditions::default()),
            network,
            issuer,
            node_key,
            node,
            finished: None,
            devices: Vec::new(),
        }
    }

    /// Connects a client to `seat`, or as a spectator, over a link with these `conditions` each
    /// way. The game's bot plays through it, unless it gets a [`script`](Self::script).
    pub fn join(
        &mut self,
        seat: Option<Seat>,
        conditions: Conditions,
        options: SessionOptions,
    ) -> Player {
        let key = SecretKey::from_seed(seed(&mut self.rng));
        let claims = seat.map_or(Claims::spectator(ROOM, 0), |seat| Claims::player(ROOM, seat.0));
        let valid = self.now..self.now + Duration::from_secs(60);
        let ticket =
            self.issuer.issue(claims, key.public(), self.node_key.public(), address(0), valid);
        let link = Client::new(link_config(&*self.game), key, &ticket, seed(&mut self.rng));
        self.devices.push(Device {
            host: self.network.add_host(address(self.devices.len() + 1).into(), conditions),
            session: Session::new(self.game.clone(), link, options),
            script: None,
            asleep_until: self.now,
            buffered: Vec::new(),
            suspended_until: self.now,
            behind: Duration::ZERO,
        });
        Player(self.devices.len() - 1)
    }

    /// From now on `player`'s inputs are what `script` says of its predicted world and the tick.
    pub fn script(
        &mut self,
        player: Player,
        script: impl FnMut(&G::World, Tick) -> G::Input + 'static,
    ) {
        self.devices[player.0].script = Some(Box::new(script));
    }

    /// Changes `player`'s link, towards the server and from it.
    pub fn set_conditions(&mut self, player: Player, up: Conditions, down: Conditions) {
        self.network.set_uneven_conditions(self.devices[player.0].host, up, down);
    }

    /// Freezes `player`'s device for `span`, as in a long frame or a hidden tab.
    pub fn sleep(&mut self, player: Player, span: Duration) {
        self.devices[player.0].asleep_until = self.now + span;
    }

    /// Freezes it as a phone does: its clock stops too, and all that is sent to it is lost.
    pub fn suspend(&mut self, player: Player, span: Duration) {
        self.sleep(player, span);
        self.devices[player.0].suspended_until = self.now + span;
        self.devices[player.0].behind += span;
    }

    /// What `player` would draw now.
    pub fn picture(&mut self, player: Player) -> Option<&G::World> {
        let device = &mut self.devices[player.0];
        device.session.picture(device.clock(self.now))
    }

    /// Changes the server's world, to arrange a scene. Spectators do not see the change.
    pub fn arrange(&mut self, change: impl FnOnce(&mut G::World)) {
        if let Some(room) = self.node.room_mut(ROOM) {
            room.0.arrange(change);
        }
    }

    /// Edits the content under the match, as [`Node::revise`] does.
    pub fn revise(&mut self, revision: &Revision<G>) {
        self.node.revise(revision);
    }

    /// Lets `span` of virtual time pass.
    pub fn run(&mut self, span: Duration) {
        let end = self.now + span;
        while let Some(wake) = self.next_wake().filter(|&wake| wake <= end) {
            self.now = self.now.max(wake);
            self.deliver();
            if self.node.next_wake().is_some_and(|wake| wake <= self.now) {
                self.run_server();
            }
            for device in &mut self.devices {
                if device.next_wake().is_some_and(|wake| wake <= self.now) {
                    device.run(self.now, &mut self.network);
                }
            }
        }
        self.now = end;
    }

    /// The virtual time since the match started.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The server's match, also after it has ended.
    pub fn server(&self) -> &Simulation<G> {
        self.room().simulation()
    }

    /// The server's room, also after it has closed.
    pub fn room(&self) -> &Room<G> {
        self.node.room(ROOM).or(self.finished.as_ref()).expect("the room is open or finished")
    }

    /// One client.
    pub fn session(&self, player: Player) -> &Session<G> {
        &self.devices[player.0].session
    }

    /// One client, to poll its events or close it.
    pub fn session_mut(&mut self, player: Player) -> &mut Session<G> {
        &mut self.devices[player.0].session
    }

    /// Exactly how far `player`'s simulation is ahead of the server's now, which a real client can
    /// only estimate. None before its first snapshot.
    pub fn lead(&self, player: Player) -> Option<Duration> {
        let next = self.server().tick() + 1;
        let server_lead = micros(self.now) - micros(self.room().0.next_wake());
        let device = &self.devices[player.0];
        let lead = device.session.replica.as_ref()?.lead_over(next, device.clock(self.now))?;
        Some(duration(lead - server_lead))
    }

    /// How many entities, fields, references and events players have decoded and had no right to know.
    pub fn hidden_leaks(&self) -> u64 {
        self.auditor.leaks
    }

    /// How many snapshots, as players decoded them, did not hash to the server's view of that tick.
    pub fn desyncs(&self) -> u64 {
        self.auditor.desyncs
    }

    fn next_wake(&self) -> Option<Duration> {
        let devices = self.devices.iter().filter_map(Device::next_wake);
        devices.chain(self.node.next_wake()).chain(self.network.next_wake()).min()
    }

    fn deliver(&mut self) {
        while let Some(delivery) = self.network.poll(self.now) {
            // The server is the network's first host, and the devices follow in order.
            let Some(index) = delivery.host.index().checked_sub(1) else {
                self.node.handle_datagram(self.now, delivery.from, delivery.bytes);
                continue;
            };
            let device = &mut self.devices[index];
            if device.asleep_until > self.now || !device.buffered.is_empty() {
                if device.suspended_until <= self.now && device.buffered.len() < BUFFERED_DATAGRAMS
                {
                    device.buffered.push(delivery.bytes.to_vec());
                }
                continue;
            }
            let snapshots =
                |device: &Device<G>| device.session.stats().map(|stats| stats.snapshots);
            let before = snapshots(device);
            device.session.handle_datagram(device.clock(self.now), delivery.bytes);
            if snapshots(device) != before {
                device.run(self.now, &mut self.network);
                device.session.replica.iter().for_each(|each| self.auditor.check(&self.game, each));
            }
        }
    }

    fn run_server(&mut self) {
        self.node.advance(self.now);
        while let Some((to, datagram)) = self.node.poll_datagram(self.now) {
            self.network.send(self.now, self.server, to, datagram);
        }
        if let Some((_, room)) = self.node.poll_finished() {
            self.finished = Some(room);
        }
        let room = self.node.room(ROOM).or(self.finished.as_ref());
        room.into_iter().for_each(|room| self.auditor.record(room.simulation()));
    }
}

impl<G: Game> Device<G> {
    fn next_wake(&self) -> Option<Duration> {
        let wake =
            if self.buffered.is_empty() { self.session.next_wake()? } else { Duration::ZERO };
        Some((wake + self.behind).max(self.asleep_until))
    }

    fn clock(&self, lab_time: Duration) -> Duration {
        lab_time.saturating_sub(self.behind)
    }

    fn run(&mut self, lab_time: Duration, network: &mut Network) {
        let now = self.clock(lab_time);
        self.buffered.drain(..).for_each(|datagram| self.session.handle_datagram(now, &datagram));
        match &mut self.script {
            Some(script) => self.session.update(now, script),
            None => self.session.autoplay(now),
        }
        while let Some(datagram) = self.session.poll_datagram(now) {
            network.send(lab_time, self.host, Address::from(address(0)), datagram);
        }
    }
}

/// The simulated address of the host at `index`, in the range kept for documentation.
fn address(index: usize) -> SocketAddr {
    SocketAddr::from(([192, 0, 2, 1], 7000 + index as u16))
}

fn seed(rng: &mut Rng) -> [u8; 32] {
    core::array::from_fn(|_| rng.below(256) as u8)
}
