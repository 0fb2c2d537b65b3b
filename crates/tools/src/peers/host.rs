//! `host`: opens a room.

use std::io::IsTerminal;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::value_parser;
use midlane_client::{Join, RoomView};
use midlane_server::RelayServer;
use midlane_sync::mesh::RoomCode;
use midlane_sync::{Model, RelayOptions};
use midlane_world::{Game, ModeKind, Setup};

use super::member::Flags;
use crate::Cli;
use crate::failure::Failure;
use crate::play::{outside, qr_code};
use crate::room::RoomFlags;
use crate::serve::{folder, ip_address};
use crate::web::Site;

#[derive(clap::Args)]
pub(crate) struct Host {
    /// host, lockstep or rollback; with a relay, also relayed-host or relayed-lockstep [default:
    /// host, or with --relay, relayed-host]
    #[arg(long, value_name = "M")]
    model: Option<Model>,
    /// Meet at this server's relay, like http://127.0.0.1:7777
    #[arg(long, value_name = "URL", conflicts_with_all = ["lan", "bind", "port", "private", "web", "web_dir"])]
    relay: Option<String>,
    /// Listen on every address, and show the room to this network
    #[arg(long, conflicts_with = "bind")]
    lan: bool,
    /// Listen on this address [default: 127.0.0.1]
    #[arg(long, value_name = "IP", value_parser = ip_address)]
    bind: Option<IpAddr>,
    /// The port to listen on [default: any that is free]
    #[arg(long, value_name = "P")]
    port: Option<u16>,
    /// Show the room to the network without its code
    #[arg(long)]
    private: bool,
    /// Let browsers in: serve the web client and a relay from this process, and print a QR code
    #[arg(long)]
    web: bool,
    /// The folder of the built web client [default: the game's]
    #[arg(long, value_name = "DIR", requires = "web", value_parser = folder)]
    web_dir: Option<PathBuf>,
    /// The room's code [default: a random one]
    #[arg(long, value_name = "CODE")]
    code: Option<RoomCode>,
    /// The game's mode [default: its usual one]
    #[arg(long, value_name = "NAME")]
    mode: Option<String>,
    /// Seats in the match; bots take those that people do not [default: the mode's]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=Setup::MAX_SEATS.into()))]
    players: Option<u32>,
    /// Start once this many are in the room; others can join later [default: 2, or in a window,
    /// when you say]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=Setup::MAX_SEATS.into()))]
    wait_for: Option<u8>,
    #[command(flatten)]
    room: RoomFlags,
    #[command(flatten)]
    member: Flags,
}

impl Host {
    pub(crate) fn run<G: Game>(&self, cli: Cli<G>) -> Result<(), Failure> {
        let model = self.model.unwrap_or(if self.relay.is_some() {
            Model::RelayedHost
        } else {
            Model::Host
        });
        if model.needs_relay() && self.relay.is_none() {
            return Err(Failure::call(format!(
                "`{model}` needs a server's relay; give --relay URL"
            )));
        }
        let any = Some(Ipv4Addr::UNSPECIFIED.into()).filter(|_| self.lan);
        let ip = self.bind.or(any).unwrap_or(Ipv4Addr::LOCALHOST.into());
        // It outlives the match, whose goodbyes go through it.
        let gateway = self.web.then(|| self.start_gateway(&cli, ip)).transpose()?;
        let mut join = match (&self.relay, &gateway) {
            (Some(url), _) => Join::new(url).map_err(Failure::call)?,
            (None, Some(gateway)) => {
                let own = Join::new(&gateway.url()).map_err(Failure::call)?;
                match outside(gateway.address()) {
                    Some(address) => own.gateway(address).nearby(),
                    None => own,
                }
            }
            (None, None) => Join::lan().at(SocketAddr::new(ip, self.port.unwrap_or(0))),
        };
        join = self.code.into_iter().fold(join.host(model), Join::code);
        if self.private {
            join = join.private();
        }
        if let Some(members) = self.wait_for.or((!self.member.window).then_some(2)) {
            join = join.start_at(members.into());
        }
        let join =
            self.shape(&cli, join)?.tick_ms(self.room.tick_ms()).room_options(self.room.options());
        self.member.play(cli, join, |room| self.invitation(room, ip))
    }

    fn start_gateway<G: Game>(&self, cli: &Cli<G>, ip: IpAddr) -> Result<RelayServer, Failure> {
        let site = cli.web.site(self.web_dir.as_deref())?;
        if !site.has_page() {
            return Err(Failure::call(cli.web.absence(self.web_dir.as_deref())));
        }
        let options = RelayOptions::default().max_rooms(4).arbitrates(false);
        let builder = RelayServer::builder().bind(ip).port(self.port.unwrap_or(0));
        let builder = match site {
            Site::Folder(folder) => builder.web_dir(folder),
            Site::Embedded(files) => builder.web_files(files),
        };
        builder.options(options).start().map_err(Failure::run)
    }

    /// Sets the mode and the seats.
    fn shape<G: Game>(&self, cli: &Cli<G>, mut join: Join) -> Result<Join, Failure> {
        let mut modes = cli.game.modes();
        modes.retain(|mode| mode.kind() != ModeKind::Raid);
        if let Some(name) = &self.mode {
            let mode = modes
                .iter()
                .find(|mode| mode.name().eq_ignore_ascii_case(name))
                .ok_or_else(|| {
                    let known: Vec<_> = modes.iter().map(|mode| mode.name()).collect();
                    Failure::call(format!(
                        "a room cannot play mode {name:?}; it can play [{}]",
                        known.join(", ")
                    ))
                })?;
            if self.players.is_some_and(|seats| !mode.seats().contains(&(seats as u8))) {
                return Err(Failure::call(format!(
                    "mode {name:?} has another number of seats; leave out --players"
                )));
            }
            join = join.mode(mode.id());
        }
        Ok(match self.players.or(modes.is_empty().then_some(cli.players)) {
            Some(seats) => join.seats(seats),
            None => join,
        })
    }

    fn invitation(&self, room: RoomView, ip: IpAddr) -> String {
        let origin = room.url().and_then(|url| url.split_once("/#"));
        let way = match (room.address(), origin) {
            _ if !ip.is_loopback() => "--lan".into(),
            (Some(address), _) => format!("--at {address}"),
            (None, origin) => format!("--relay {}", origin.unwrap_or_default().0),
        };
        let mut text = format!(
            "Room {0} plays {1}. Others enter with: join {0} {way}",
            room.code(),
            room.model()
        );
        if let Some(address) = room.address().and_then(outside) {
            text += &format!("\nWhere the network hides it: join {} --at {address}", room.code());
        }
        if let Some(url) = room.url() {
            let code = qr_code(url, std::io::stdout().is_terminal());
            text += &format!("\nIn a browser: {url}\n{}", code.trim_end());
        }
        if ip.is_loopback() && self.relay.is_none() {
            text += "\nOnly this machine can join. Add --lan to let others on your network in.";
        }
        text
    }
}
