//! `serve`, and the flags that it shares with `play`.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use midlane_content::Publisher;
use midlane_server::{DEFAULT_PORT, Role, Server, ServerBuilder, ServerError};
use midlane_sync::RelayOptions;
use midlane_world::{Game, Setup};

use crate::Cli;
use crate::failure::{Failure, print};
use crate::logs::Logs;
use crate::room::RoomFlags;
use crate::web::Site;

const DATA_DIR: &str = "midlane-data";

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The lobby's TCP port; 0 takes any that is free
    #[arg(long, value_name = "P", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The matches' UDP port [default: as --port]
    #[arg(long, value_name = "P")]
    udp_port: Option<u16>,
    /// Where tickets tell clients to send UDP, behind a NAT or a proxy [default: the address at
    /// which each reached the lobby]
    #[arg(long, value_name = "HOST:PORT", value_parser = public_address)]
    public_udp: Option<SocketAddr>,
    /// Listen on every address, so that other devices can join; --bind overrides it
    #[arg(long)]
    lan: bool,
    /// Listen on this IPv4 or IPv6 address [default: 127.0.0.1]
    #[arg(long, value_name = "IP", value_parser = ip_address)]
    bind: Option<IpAddr>,
    /// Seats in a match [default: the game's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Setup::MAX_SEATS.into()))]
    players: Option<u32>,
    #[command(flatten)]
    room: RoomFlags,
    /// Admit spectators (?watch on the page), who see the whole match this many seconds late
    #[arg(long, value_name = "S", value_parser = value_parser!(u64).range(0..=600))]
    spectator_delay_s: Option<u64>,
    /// The folder of the built web client [default: the game's]
    #[arg(long, value_name = "DIR", value_parser = folder)]
    pub(crate) web_dir: Option<PathBuf>,
    /// The folder for accounts, results and replays [default: ./midlane-data; for play, none is kept]
    #[arg(long, value_name = "D")]
    data_dir: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(crate) struct Serve {
    /// A TOML file of settings, named as these flags are; flags and variables override it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    shared: Options,
    /// How long a queue waits for people before bots fill a match
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u64).range(0..=240))]
    bots_after_s: u64,
    /// How long replays are kept; with 0, matches are not recorded
    #[arg(long, value_name = "DAYS", default_value_t = 7)]
    keep_replays_days: u16,
    /// Play only these roles: lobby, match, relay, verifier [default: all]
    #[arg(long, value_name = "ROLE,..", value_delimiter = ',', help_heading = "Cluster")]
    roles: Vec<Role>,
    /// sqlite:FILE, or mongodb://HOSTS/DATABASE for a cluster [default: SQLite, in the data folder]
    #[arg(long, value_name = "URL", help_heading = "Cluster")]
    store: Option<String>,
    /// The address at which lobbies reach this match node [default: as --bind]
    #[arg(long, value_name = "IP", value_parser = ip_address, help_heading = "Cluster")]
    advertise: Option<IpAddr>,
    /// The most matches on this node
    #[arg(long, value_name = "N", default_value_t = 256, help_heading = "Cluster")]
    max_rooms: u32,
    /// Match loops, on consecutive UDP ports from --udp-port on; 0 for one a core
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "Cluster")]
    loops: u8,
    /// Take no match that would keep a loop busier than this; 0 for no limit
    #[arg(long, value_name = "PERCENT", default_value_t = 80, value_parser = value_parser!(u8).range(0..=100), help_heading = "Cluster")]
    max_load: u8,
    /// Run as an Agones game server, whose sidecar is on this local port (usually 9357)
    #[arg(long, value_name = "P", help_heading = "Cluster")]
    agones_port: Option<u16>,
    /// How long after its last sign of life a node counts as dead
    #[arg(long, value_name = "S", default_value_t = 10, value_parser = value_parser!(u64).range(1..=600), help_heading = "Cluster")]
    lease_s: u64,
    /// The longest that SIGTERM waits for running matches
    #[arg(long, value_name = "S", default_value_t = 1800, help_heading = "Cluster")]
    drain_s: u32,
    /// The secret for the admin routes and /status; best given as a variable [default: they are off]
    #[arg(long, value_name = "TOKEN", help_heading = "Access")]
    admin_token: Option<String>,
    /// The public keys whose bundles may be published
    #[arg(long, value_name = "KEY,..", value_delimiter = ',', help_heading = "Access")]
    publisher: Vec<Publisher>,
    /// The requests that one address may make each second; 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 100, help_heading = "Access")]
    requests_per_s: u32,
    /// Take callers' addresses from X-Forwarded-For; only if nothing but the proxy reaches the port
    #[arg(long, help_heading = "Access")]
    behind_proxy: bool,
    /// The relay's UDP port [default: any that is free]
    #[arg(long, value_name = "P", help_heading = "Relay")]
    relay_port: Option<u16>,
    /// As --public-udp, for the relay
    #[arg(long, value_name = "HOST:PORT", value_parser = public_address, help_heading = "Relay")]
    public_relay: Option<SocketAddr>,
    /// What each member of a room may send through the relay, in KiB a second
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = value_parser!(u32).range(1..=1 << 20), help_heading = "Relay")]
    relay_quota_kib: u32,
    /// The most rooms of peers at once
    #[arg(long, value_name = "N", default_value_t = 1024, help_heading = "Relay")]
    relay_rooms: u16,
    #[command(flatten)]
    pub(crate) logs: Logs,
}

pub(crate) fn run<G: Game>(cli: &Cli<G>, options: &Serve) -> Result<(), Failure> {
    if options.public_relay.is_some() && options.relay_port.is_none() {
        return Err(Failure::call("--public-relay needs --relay-port, the port that it leads to"));
    }
    let site = cli.web.site(options.shared.web_dir.as_deref())?;
    let server = options.shared.start(cli, site, |builder| options.apply(builder))?;
    let mut line = format!("Serving at {}", server.url());
    if server.udp_address().port() != 0 {
        line += &format!(", with matches on UDP {}", server.udp_address());
    }
    print(line)?;
    server.run_until_signal().map_err(Failure::run)
}

impl Serve {
    fn apply<G: Game>(&self, mut builder: ServerBuilder<G>) -> ServerBuilder<G> {
        builder = builder
            .data_dir(self.shared.data_dir.clone().unwrap_or(DATA_DIR.into()))
            .bots_after(Duration::from_secs(self.bots_after_s))
            .keep_replays(Duration::from_secs(u64::from(self.keep_replays_days) * 24 * 3600))
            .max_rooms(self.max_rooms as usize)
            .loops(self.loops.into())
            .max_load_percent(self.max_load)
            .lease(Duration::from_secs(self.lease_s))
            .drain(Duration::from_secs(self.drain_s.into()))
            .requests_per_s(self.requests_per_s)
            .behind_proxy(self.behind_proxy);
        let relay = RelayOptions::default().max_rooms(self.relay_rooms.into());
        builder = builder.relay_options(relay.quota_bytes_per_s(self.relay_quota_kib << 10));
        builder = self.relay_port.into_iter().fold(builder, ServerBuilder::relay_port);
        builder = self.public_relay.into_iter().fold(builder, ServerBuilder::public_relay);
        if !self.roles.is_empty() {
            builder = builder.roles(self.roles.iter().copied());
        }
        builder = self.store.iter().fold(builder, ServerBuilder::store);
        builder = self.agones_port.into_iter().fold(builder, ServerBuilder::agones);
        builder = self.advertise.into_iter().fold(builder, ServerBuilder::advertise);
        builder = self
            .admin_token
            .as_deref()
            .map(str::trim)
            .into_iter()
            .fold(builder, ServerBuilder::admin_token);
        self.publisher.iter().copied().fold(builder, ServerBuilder::publisher)
    }
}

impl Options {
    /// `adjust` sets what only one of the commands has.
    pub(crate) fn start<G: Game>(
        &self,
        cli: &Cli<G>,
        site: Site,
        adjust: impl FnOnce(ServerBuilder<G>) -> ServerBuilder<G>,
    ) -> Result<Server<G>, Failure> {
        let mut room_options = self.room.options();
        room_options.spectator_delay = self.spectator_delay_s.map(Duration::from_secs);
        let mut builder = Server::builder(cli.game.clone())
            .players(self.players.unwrap_or(cli.players))
            .tick_ms(self.room.tick_ms())
            .room_options(room_options)
            .bind(self.ip())
            .port(self.port)
            .udp_port(self.udp_port.unwrap_or(self.port));
        if let Some(address) = self.public_udp {
            builder = builder.public_udp(address);
        }
        builder = match site {
            Site::Folder(folder) => builder.web_dir(folder),
            Site::Embedded(files) => builder.web_files(files),
        };
        builder =
            cli.source.iter().map(|it| it.bundle.clone()).fold(builder, ServerBuilder::bundle);
        builder = self.data_dir.iter().fold(builder, ServerBuilder::data_dir);
        let server = adjust(builder).start().map_err(explain)?;
        cli.source.iter().for_each(|source| source.follow(cli.game.clone(), server.reviser()));
        Ok(server)
    }

    fn ip(&self) -> IpAddr {
        let has_ipv6 = || UdpSocket::bind((Ipv6Addr::LOCALHOST, 0)).is_ok();
        match self.bind {
            Some(ip) => ip,
            None if !self.lan => Ipv4Addr::LOCALHOST.into(),
            None if has_ipv6() => Ipv6Addr::UNSPECIFIED.into(),
            None => Ipv4Addr::UNSPECIFIED.into(),
        }
    }
}

/// Words an error in terms of the flag that cures it.
fn explain(error: ServerError) -> Failure {
    match &error {
        ServerError::Bind { protocol, address, cause } => {
            let (port, ip) = (address.port(), address.ip());
            let flag = match *protocol {
                "UDP" => "--udp-port",
                "TCP" => "--port",
                _ => "--relay-port",
            };
            match cause.kind() {
                ErrorKind::AddrInUse => Failure::run(format!(
                    "{protocol} port {port} is already in use; stop the program that has it, or choose another with {flag}"
                )),
                ErrorKind::PermissionDenied => Failure::run(format!(
                    "this user may not listen on {protocol} port {port}; choose one above 1023 with {flag}"
                )),
                ErrorKind::AddrNotAvailable => Failure::call(format!(
                    "{ip} is not an address of this machine; give --bind one that is, or use --lan"
                )),
                _ => Failure::run(error),
            }
        }
        ServerError::Setup(_)
        | ServerError::Setting(_)
        | ServerError::Content(_)
        | ServerError::DataDir { .. } => Failure::call(error),
        _ => Failure::run(error),
    }
}

/// A ticket names one address. IPv4 comes first, since IPv6-only networks translate it.
fn public_address(text: &str) -> Result<SocketAddr, String> {
    let found = text
        .to_socket_addrs()
        .map_err(|error| format!("{error}; write it like 203.0.113.7:7777"))?;
    found
        .filter(|address| !address.ip().is_unspecified() && address.port() != 0)
        .min_by_key(SocketAddr::is_ipv6)
        .ok_or_else(|| {
            "clients cannot send there; give an address and a port that lead here".into()
        })
}

pub(crate) fn ip_address(text: &str) -> Result<IpAddr, &'static str> {
    let bare = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    bare.parse().map_err(|_| "write an IP address without a port, like 192.168.1.7 or ::1")
}

pub(crate) fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}
