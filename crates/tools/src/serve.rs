//! `serve`, and the flags that it shares with `play`.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs, UdpSocket};
use std::path::PathBuf;
use std::time::Duration;

use clap::value_parser;
use midlane_server::{DEFAULT_PORT, Server, ServerError};
use midlane_world::{Game, Setup};

use crate::Cli;
use crate::failure::{Failure, print};
use crate::room::RoomFlags;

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
    /// Listen on every address, so that other devices can join
    #[arg(long, conflicts_with = "bind")]
    lan: bool,
    /// Listen on this IPv4 or IPv6 address [default: 127.0.0.1]
    #[arg(long, value_name = "IP", value_parser = ip_address)]
    bind: Option<IpAddr>,
    /// Seats in a match [default: the game's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Setup::MOST_SEATS.into()))]
    players: Option<u32>,
    #[command(flatten)]
    room: RoomFlags,
    /// Admit spectators (?watch on the page), who see the whole match this many seconds late
    #[arg(long, value_name = "S", value_parser = value_parser!(u64).range(0..=600))]
    spectator_delay_s: Option<u64>,
    /// The folder of the built web client [default: the game's]
    #[arg(long, value_name = "DIR", value_parser = folder)]
    web_dir: Option<PathBuf>,
}

pub(crate) fn run<G: Game>(cli: &Cli<G>, options: &Options) -> Result<(), Failure> {
    let server = options.start(cli)?;
    print(format_args!(
        "Serving at {}, with matches on UDP {}",
        server.url(),
        server.udp_address()
    ))?;
    server.run_until_signal().map_err(Failure::run)
}

impl Options {
    pub(crate) fn start<G: Game>(&self, cli: &Cli<G>) -> Result<Server<G>, Failure> {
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
        if let Some(folder) = self.web_dir(cli) {
            builder = builder.web_dir(folder);
        }
        builder.start().map_err(explain)
    }

    pub(crate) fn web_dir<'a, G: Game>(&'a self, cli: &'a Cli<G>) -> Option<&'a PathBuf> {
        self.web_dir.as_ref().or(cli.web_dir.as_ref())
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
            let flag = if *protocol == "UDP" { "--udp-port" } else { "--port" };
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
        ServerError::Setup(_) => Failure::call(error),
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

fn ip_address(text: &str) -> Result<IpAddr, &'static str> {
    let bare = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    bare.parse().map_err(|_| "write an IP address without a port, like 192.168.1.7 or ::1")
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}
