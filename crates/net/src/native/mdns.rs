//! Games as DNS-SD services, over multicast DNS.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use mdns_sd::{IfKind, Receiver, ResolvedService, ServiceDaemon, ServiceEvent, ServiceInfo};

use crate::{LanGame, internal::random_bytes};

const SERVICE: &str = "_midlane._udp.local.";
/// The version of the TXT record's keys.
const VERSION: &str = "1";
/// How long a game whose device has died stays in others' lists.
const TTL_S: u32 = 10;
/// How long an announcer waits for its goodbye to be sent.
const GOODBYE: Duration = Duration::from_millis(100);

/// The library's thread, which ends with this.
struct Daemon(ServiceDaemon);

impl Daemon {
    /// Link-local IPv6 addresses need a scope that members could not pass on, so it is IPv4 only.
    fn start() -> Result<Self, mdns_sd::Error> {
        let daemon = Self(ServiceDaemon::new()?);
        daemon.0.disable_interface(IfKind::IPv6)?;
        Ok(daemon)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        self.0.shutdown().ok();
    }
}

pub(crate) struct Browser {
    events: Receiver<ServiceEvent>,
    _daemon: Daemon,
}

impl Browser {
    pub(crate) fn start() -> Result<Self, String> {
        let start =
            |daemon: Daemon| Ok(Self { events: daemon.0.browse(SERVICE)?, _daemon: daemon });
        Daemon::start().and_then(start).map_err(|error| error.to_string())
    }

    /// The next service that has changed, with its game unless it has gone or cannot be read.
    pub(crate) fn poll(&mut self) -> Option<(String, Option<LanGame>)> {
        self.events.try_iter().find_map(|event| match event {
            ServiceEvent::ServiceResolved(service) => {
                Some((service.fullname.clone(), read(&service)))
            }
            ServiceEvent::ServiceRemoved(_, name) => Some((name, None)),
            _ => None,
        })
    }
}

fn read(service: &ResolvedService) -> Option<LanGame> {
    let text = |key| service.get_property_val_str(key);
    let ip = service.get_addresses_v4().into_iter().min_by_key(|ip| (ip.is_loopback(), *ip))?;
    let address = SocketAddr::new(ip.into(), service.get_port());
    let game = LanGame::new(text("game")?, text("code")?, address)
        .named(text("name")?)
        .holding(text("players")?.parse().ok()?, text("seats")?.parse().ok()?)
        .playing(text("model")?, text("started").is_some())
        .through_relay(text("relay").is_some());
    (text("v")? == VERSION).then_some(game)
}

pub(crate) struct Announcer {
    daemon: Daemon,
    /// New for each announcer, so that a room's next porter never meets its last one's records.
    instance: String,
}

impl Announcer {
    pub(crate) fn start() -> Result<Self, String> {
        let daemon = Daemon::start().map_err(|error| error.to_string())?;
        Ok(Self { daemon, instance: format!("midlane-{}", hex::encode(random_bytes::<8>())) })
    }

    pub(crate) fn announce(&mut self, game: &LanGame) -> Result<(), String> {
        self.register(game).map_err(|error| error.to_string())
    }

    fn register(&self, game: &LanGame) -> Result<(), mdns_sd::Error> {
        let (players, seats) = (game.players().to_string(), game.seats().to_string());
        let mut record = vec![
            ("v", VERSION),
            ("game", game.game()),
            ("code", game.code()),
            ("name", game.name()),
            ("players", &players),
            ("seats", &seats),
            ("model", game.model()),
        ];
        record.extend(game.has_started().then_some(("started", "1")));
        record.extend(game.has_relay().then_some(("relay", "1")));
        let (host, address) = (format!("{}.local.", self.instance), game.address());
        let ips = Vec::from_iter(Some(address.ip()).filter(|ip: &IpAddr| !ip.is_unspecified()));
        let mut service = ServiceInfo::new(
            SERVICE,
            &self.instance,
            &host,
            &ips[..],
            address.port(),
            &record[..],
        )?;
        if ips.is_empty() {
            service = service.enable_addr_auto();
        }
        service.set_requires_probe(false);
        service.set_host_ttl(TTL_S)?;
        service.set_other_ttl(TTL_S)?;
        self.daemon.0.register(service)
    }
}

impl Drop for Announcer {
    fn drop(&mut self) {
        if let Ok(done) = self.daemon.0.unregister(&format!("{}.{SERVICE}", self.instance)) {
            done.recv_timeout(GOODBYE).ok();
        }
    }
}
