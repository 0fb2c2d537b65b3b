//! A server's settings, and its start.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use midlane_link::{Issuer, SecretKey};
use midlane_net::hub::Hub;
use midlane_net::random_bytes;
use midlane_sync::{Node, RoomOptions, link_config};
use midlane_world::{Game, Setup};

use crate::lobby::Lobby;
use crate::rooms::{Plan, Rooms};
use crate::{Server, ServerError, files, http};

/// The settings of a [`Server`] that has not started yet.
#[must_use = "nothing happens until `start` is called"]
pub struct ServerBuilder<G> {
    game: Arc<G>,
    players: u32,
    tick_ms: u32,
    ip: IpAddr,
    port: u16,
    udp_port: Option<u16>,
    public_udp: Option<SocketAddr>,
    web_dir: Option<PathBuf>,
    room_options: RoomOptions,
    gathering: Duration,
    max_rooms: usize,
    max_peers: usize,
}

impl<G: Game> ServerBuilder<G> {
    pub(crate) fn new(game: Arc<G>) -> Self {
        Self {
            game,
            players: 2,
            tick_ms: 16,
            ip: Ipv4Addr::LOCALHOST.into(),
            port: crate::DEFAULT_PORT,
            udp_port: None,
            public_udp: None,
            web_dir: None,
            room_options: RoomOptions::default(),
            gathering: Duration::from_secs(1),
            max_rooms: 256,
            max_peers: 4096,
        }
    }

    /// The seats in a match; 2 by default. Bots hold those that people do not.
    pub fn players(self, players: u32) -> Self {
        Self { players, ..self }
    }

    /// The length of a tick, from 7 to 66 ms; 16 by default.
    pub fn tick_ms(self, tick_ms: u32) -> Self {
        Self { tick_ms, ..self }
    }

    /// The address to listen on; 127.0.0.1 by default. `::` is every address, IPv4 ones too.
    pub fn bind(self, ip: IpAddr) -> Self {
        Self { ip, ..self }
    }

    /// The lobby's TCP port; [`DEFAULT_PORT`](crate::DEFAULT_PORT) by default, and 0 for any.
    pub fn port(self, port: u16) -> Self {
        Self { port, ..self }
    }

    /// The matches' UDP port; by default, the number given to [`port`](Self::port).
    pub fn udp_port(self, port: u16) -> Self {
        Self { udp_port: Some(port), ..self }
    }

    /// Where clients are told to send UDP, for a server behind a NAT or a reverse proxy. By default
    /// each is told the address at which it reached the lobby.
    pub fn public_udp(self, address: SocketAddr) -> Self {
        Self { public_udp: Some(address), ..self }
    }

    /// The folder of the built web client. Everything in it is public.
    pub fn web_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { web_dir: Some(folder.into()), ..self }
    }

    /// How each match is run, and whether it admits spectators.
    pub fn room_options(self, room_options: RoomOptions) -> Self {
        Self { room_options, ..self }
    }

    /// How long the first to join waits for others to fill the match; 1 s by default, 8 s at most.
    pub fn gathering(self, window: Duration) -> Self {
        Self { gathering: window.min(Duration::from_secs(8)), ..self }
    }

    /// The most matches at once; 256 by default. Past it, joining is refused.
    pub fn max_rooms(self, max_rooms: usize) -> Self {
        Self { max_rooms, ..self }
    }

    /// The most WebRTC and WebSocket peers at once; 4,096 by default.
    pub fn max_peers(self, max_peers: usize) -> Self {
        Self { max_peers, ..self }
    }

    /// Binds both ports and starts the server's two threads. Its keys are new at each start.
    ///
    /// # Errors
    /// If a port cannot be had, or the players or the tick's length are out of range.
    pub fn start(self) -> Result<Server<G>, ServerError> {
        let setup = Setup::new(self.players)?.with_tick_ms(self.tick_ms)?;
        let tcp = SocketAddr::new(self.ip, self.port);
        let udp = SocketAddr::new(self.ip, self.udp_port.unwrap_or(self.port));
        let failed =
            |protocol, address| move |cause| ServerError::Bind { protocol, address, cause };
        let listener = http::bind(tcp).map_err(failed("TCP", tcp))?;
        let hub = Hub::bind(udp, self.max_peers).map_err(failed("UDP", udp))?;

        let issuer = Issuer::from_seed(random_bytes());
        let node_key = SecretKey::from_seed(random_bytes());
        let (node, udp, public_udp) = (node_key.public(), hub.address(), self.public_udp);
        let config = link_config(&*self.game);
        let link = midlane_link::Server::new(config, node_key, issuer.key(), random_bytes());
        let content = self.game.content_hash();
        let admits_spectators = self.room_options.spectator_delay.is_some();
        let plan = Plan {
            setup,
            options: self.room_options,
            gathering: self.gathering,
            max_rooms: self.max_rooms,
        };
        let (rooms, remote) = Rooms::new(hub, Node::new(self.game, link), plan);
        let lobby = Lobby {
            rooms: remote.clone(),
            issuer,
            node,
            content,
            udp_port: udp.port(),
            public_udp,
            admits_spectators,
        };
        let router = lobby.router().merge(files::router(self.web_dir.as_deref()));
        Server::spawn(rooms, remote, udp, listener, router)
    }
}
