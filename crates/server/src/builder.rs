//! A server's settings.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use midlane_content::{Bundle, Error, Publisher};
use midlane_sync::{RelayOptions, RoomOptions};
use midlane_world::{Game, Simulation};

use crate::files::Site;
use crate::rooms::Origin;
use crate::{Server, ServerError};

/// One of the jobs of a server. By default it does them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Accounts, parties, queues, tickets, the web client and the admin routes.
    Lobby,
    /// Simulates dedicated matches.
    Match,
    /// Forwards the traffic of matches that players' own devices simulate.
    Relay,
    /// Replays asynchronous battles, and writes their results.
    Verifier,
}

impl Role {
    /// Every role.
    pub const ALL: &[Self] = &[Self::Lobby, Self::Match, Self::Relay, Self::Verifier];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Lobby => "lobby",
            Self::Match => "match",
            Self::Relay => "relay",
            Self::Verifier => "verifier",
        })
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let role = Self::ALL.iter().find(|role| role.to_string().eq_ignore_ascii_case(name.trim()));
        role.copied()
            .ok_or_else(|| Error::unknown("role", name, Self::ALL.iter().map(Self::to_string)))
    }
}

pub(crate) struct Settings {
    pub roles: Vec<Role>,
    pub players: u32,
    pub tick_ms: u32,
    pub ip: IpAddr,
    pub port: u16,
    pub udp_port: Option<u16>,
    pub public_udp: Option<SocketAddr>,
    pub relay: crate::relay::Settings,
    pub advertise: Option<IpAddr>,
    pub site: Option<Site>,
    pub data_dir: Option<PathBuf>,
    pub store: Option<String>,
    pub bundle: Option<Bundle>,
    pub publishers: Vec<Publisher>,
    pub admin_token: Option<String>,
    pub room_options: RoomOptions,
    pub gathering: Duration,
    pub bots_after: Duration,
    pub lease: Duration,
    pub drain: Duration,
    pub keep_replays: Duration,
    pub max_rooms: usize,
    pub loops: usize,
    pub max_load: Option<f64>,
    pub agones_port: Option<u16>,
    pub max_peers: usize,
    pub requests_per_s: u32,
    pub is_behind_proxy: bool,
}

/// The settings of a [`Server`] that has not started yet.
#[must_use = "nothing happens until `start` is called"]
pub struct ServerBuilder<G: Game> {
    game: Arc<G>,
    origin: Option<Origin<G>>,
    settings: Settings,
}

impl<G: Game> ServerBuilder<G> {
    pub(crate) fn new(game: Arc<G>) -> Self {
        let settings = Settings {
            roles: Role::ALL.into(),
            players: 2,
            tick_ms: 16,
            ip: Ipv4Addr::LOCALHOST.into(),
            port: crate::DEFAULT_PORT,
            udp_port: None,
            public_udp: None,
            relay: Default::default(),
            advertise: None,
            site: None,
            data_dir: None,
            store: None,
            bundle: None,
            publishers: Vec::new(),
            admin_token: None,
            room_options: RoomOptions::default(),
            gathering: Duration::from_secs(1),
            bots_after: Duration::from_secs(10),
            lease: Duration::from_secs(10),
            drain: Duration::from_secs(30 * 60),
            keep_replays: Duration::from_secs(7 * 24 * 3600),
            max_rooms: 256,
            loops: 1,
            max_load: None,
            agones_port: None,
            max_peers: 4096,
            requests_per_s: 100,
            is_behind_proxy: false,
        };
        Self { game, origin: None, settings }
    }

    fn with(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(&mut self.settings);
        self
    }

    /// Plays only these roles.
    pub fn roles(self, roles: impl IntoIterator<Item = Role>) -> Self {
        self.with(|settings| settings.roles = roles.into_iter().collect())
    }

    /// The seats in a match of no named mode; 2 by default. Bots hold those that people do not.
    pub fn players(self, players: u32) -> Self {
        self.with(|settings| settings.players = players)
    }

    /// The length of a tick, from 7 to 66 ms; 16 by default.
    pub fn tick_ms(self, tick_ms: u32) -> Self {
        self.with(|settings| settings.tick_ms = tick_ms)
    }

    /// The address to listen on; 127.0.0.1 by default. `::` is every address, IPv4 ones too.
    pub fn bind(self, ip: IpAddr) -> Self {
        self.with(|settings| settings.ip = ip)
    }

    /// The TCP port; [`DEFAULT_PORT`](crate::DEFAULT_PORT) by default, and 0 for any.
    pub fn port(self, port: u16) -> Self {
        self.with(|settings| settings.port = port)
    }

    /// The matches' UDP port; by default, the number given to [`port`](Self::port).
    pub fn udp_port(self, port: u16) -> Self {
        self.with(|settings| settings.udp_port = Some(port))
    }

    /// Where clients are told to send UDP, for a server behind a NAT or a reverse proxy. By default
    /// each is told the address at which it, or its lobby, reached this server.
    pub fn public_udp(self, address: SocketAddr) -> Self {
        self.with(|settings| settings.public_udp = Some(address))
    }

    /// The relay's UDP port; by default any that is free, which members learn over HTTP.
    pub fn relay_port(self, port: u16) -> Self {
        self.with(|settings| settings.relay.udp_port = port)
    }

    /// As [`public_udp`](Self::public_udp), for the relay.
    pub fn public_relay(self, address: SocketAddr) -> Self {
        self.with(|settings| settings.relay.public_udp = Some(address))
    }

    /// The relay's limits and its quota.
    pub fn relay_options(self, options: RelayOptions) -> Self {
        self.with(|settings| settings.relay.options = options)
    }

    /// The address at which the lobbies of a cluster reach this match node; by default, the one
    /// that it listens on.
    pub fn advertise(self, ip: IpAddr) -> Self {
        self.with(|settings| settings.advertise = Some(ip))
    }

    /// The folder of the built web client. Everything in it is public.
    pub fn web_dir(self, folder: impl Into<PathBuf>) -> Self {
        self.with(|settings| settings.site = Some(Site::Folder(folder.into())))
    }

    /// Serves a web client that is part of the program, in place of a folder. Each file has its
    /// path, such as `index.html` or `art/map.png`; `PATH.gz` is sent for `PATH` where it can be.
    pub fn web_files(self, files: &'static [(&'static str, &'static [u8])]) -> Self {
        self.with(|settings| settings.site = Some(Site::Embedded(files)))
    }

    /// The folder for the SQLite store, and for results and replays on their way to any store. By
    /// default it is a temporary one, and nothing outlives the server.
    pub fn data_dir(self, folder: impl Into<PathBuf>) -> Self {
        self.with(|settings| settings.data_dir = Some(folder.into()))
    }

    /// `sqlite:FILE`, or `mongodb://HOSTS/DATABASE` with the feature `mongodb`. Servers that share
    /// a MongoDB database are a cluster. By default it is `midlane.sqlite` in the data folder.
    pub fn store(self, url: impl Into<String>) -> Self {
        self.with(|settings| settings.store = Some(url.into()))
    }

    /// Plays this content while none is published, and serves it to clients that have other.
    pub fn bundle(self, bundle: Bundle) -> Self {
        self.with(|settings| settings.bundle = Some(bundle))
    }

    /// Lets bundles signed by this publisher be published. Call it once for each.
    pub fn publisher(self, publisher: Publisher) -> Self {
        self.with(|settings| settings.publishers.push(publisher))
    }

    /// The secret that opens the admin routes and the status page: 16 or more visible ASCII
    /// characters. Without one they are off.
    pub fn admin_token(self, token: impl Into<String>) -> Self {
        self.with(|settings| settings.admin_token = Some(token.into()))
    }

    /// How each match is run, and whether it admits spectators. Whether it is recorded follows
    /// [`keep_replays`](Self::keep_replays).
    pub fn room_options(self, room_options: RoomOptions) -> Self {
        self.with(|settings| settings.room_options = room_options)
    }

    /// How long someone who joins without a queue waits for others; 1 s by default, 8 s at most.
    pub fn gathering(self, window: Duration) -> Self {
        self.with(|settings| settings.gathering = window.min(Duration::from_secs(8)))
    }

    /// How long someone waits in a queue until bots fill the match; 10 s by default, 4 minutes at
    /// most. Over that time their rating window widens.
    pub fn bots_after(self, wait: Duration) -> Self {
        self.with(|settings| settings.bots_after = wait.min(Duration::from_secs(240)))
    }

    /// How long after its last sign of life a node counts as dead; 10 s by default, from 1 s to
    /// 10 minutes.
    pub fn lease(self, lease: Duration) -> Self {
        self.with(|settings| {
            settings.lease = lease.clamp(Duration::from_secs(1), Duration::from_secs(600))
        })
    }

    /// The longest that SIGTERM waits for running matches; 30 minutes by default.
    pub fn drain(self, longest: Duration) -> Self {
        self.with(|settings| settings.drain = longest)
    }

    /// How long replays are kept; a week by default, a century at most. With zero, none is recorded.
    pub fn keep_replays(self, length: Duration) -> Self {
        self.with(|settings| settings.keep_replays = length.min(Duration::from_secs(100 << 25)))
    }

    /// The most matches at once; 256 by default. Past it, new ones go elsewhere or are refused.
    pub fn max_rooms(self, max_rooms: usize) -> Self {
        self.with(|settings| settings.max_rooms = max_rooms)
    }

    /// How many match loops to run, up to 256; 1 by default, and with 0, one for each core. They
    /// listen on consecutive UDP ports, from [`udp_port`](Self::udp_port) on.
    pub fn loops(self, count: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        self.with(|settings| settings.loops = if count == 0 { cores() } else { count }.min(256))
    }

    /// Gives no new match to a loop that would then be busy for more than this much of its time. By
    /// default, and with 0, only [`max_rooms`](Self::max_rooms) counts.
    pub fn max_load_percent(self, percent: u8) -> Self {
        self.with(|settings| settings.max_load = (percent > 0).then(|| f64::from(percent) / 100.0))
    }

    /// Runs as an Agones game server, whose sidecar is on this local port, usually 9357. The public
    /// address is then that of the `GameServer`'s port `game`. It needs the feature `agones`.
    pub fn agones(self, sidecar_port: u16) -> Self {
        self.with(|settings| settings.agones_port = Some(sidecar_port))
    }

    /// The most WebRTC and WebSocket peers at once, on each loop; 4,096 by default.
    pub fn max_peers(self, max_peers: usize) -> Self {
        self.with(|settings| settings.max_peers = max_peers)
    }

    /// The rate of requests that one address may keep up; 100 by default, and 0 for no limit.
    pub fn requests_per_s(self, rate: u32) -> Self {
        self.with(|settings| settings.requests_per_s = rate)
    }

    /// Takes a caller's address from `X-Forwarded-For`. Only for a server that nothing but its
    /// proxy can reach.
    pub fn behind_proxy(self, is_behind_proxy: bool) -> Self {
        self.with(|settings| settings.is_behind_proxy = is_behind_proxy)
    }

    /// For benchmarks: each match goes on from the state that `origin` gives for its room's number.
    /// That must have the seats that were asked for. No promise of stability covers this.
    #[doc(hidden)]
    pub fn origin(self, origin: impl Fn(u64) -> Simulation<G> + Send + Sync + 'static) -> Self {
        Self { origin: Some(Arc::new(origin)), ..self }
    }

    /// Binds the ports, opens the store, and starts the server's threads.
    ///
    /// # Errors
    /// If a port, the data folder or the store cannot be had, or a setting is out of range.
    pub fn start(self) -> Result<Server<G>, ServerError> {
        Server::start(self.game, self.settings, self.origin)
    }
}
