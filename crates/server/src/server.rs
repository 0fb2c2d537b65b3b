//! A running server.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use midlane_content::{Bundle, PublisherKey};
use midlane_net::internal::random_bytes;
use midlane_sync::Revision;
use midlane_world::Game;
use tokio::sync::mpsc;

use crate::assembly::Assembly;
use crate::builder::Settings;
use crate::catalog::Edition;
use crate::rooms::{Capacity, Loops, Origin, Rooms};
use crate::shutdown::{self, Alive, Stop};
use crate::{ServerBuilder, ServerError};

/// A server in its [roles](crate::Role), running on threads of its own. Dropping it tells every
/// client that its match is over, and frees the ports.
pub struct Server<G: Game> {
    assembly: Assembly,
    matches: Option<Arc<Loops<G>>>,
    drain: Duration,
    stop: mpsc::Sender<Stop>,
    stops: Option<mpsc::Receiver<Stop>>,
}

impl<G: Game> Server<G> {
    /// The default settings for a server of `game`.
    pub fn builder(game: Arc<G>) -> ServerBuilder<G> {
        ServerBuilder::new(game)
    }

    pub(crate) fn start(
        game: Arc<G>,
        settings: Settings,
        origin: Option<Origin<G>>,
    ) -> Result<Self, ServerError> {
        let ((stop, stops), mut matches) = (mpsc::channel(4), None);
        let assembly = Assembly::start(game.clone(), &settings, &mut |hubs, issuer| {
            let capacity = Capacity { rooms: settings.max_rooms, load: settings.max_load };
            let alive = || Alive(stop.clone());
            let spawned = Loops::spawn(&game, hubs, issuer, capacity, origin.clone(), alive)?;
            Ok(matches.insert(Arc::new(spawned)).clone() as Arc<dyn Rooms>)
        });
        let assembly =
            assembly.inspect_err(|_| matches.iter().for_each(|matches| matches.stop()))?;
        Ok(Self { assembly, matches, drain: settings.drain, stop, stops: Some(stops) })
    }

    /// The address that HTTP is served on, with its port.
    pub fn address(&self) -> SocketAddr {
        self.assembly.address
    }

    /// The address that the first match loop listens on. Without the match role, its port is zero.
    pub fn udp_address(&self) -> SocketAddr {
        self.assembly.udp_address
    }

    /// The server's URL, as this machine reaches it.
    pub fn url(&self) -> String {
        let mut address = self.address();
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}")
    }

    /// The numbers of the matches being played here, oldest first.
    pub fn rooms(&self) -> Vec<u64> {
        self.assembly.parts.host.iter().flat_map(|host| host.room_numbers()).collect()
    }

    /// Shows `read` a copy of a match's whole world, fog or no fog. `None` if the match is over.
    /// No HTTP route offers this.
    pub fn inspect<R>(&self, room: u64, read: impl FnOnce(&G::World) -> R) -> Option<R> {
        self.matches.as_ref()?.world(room).as_ref().map(read)
    }

    /// What `GET /metrics` would answer.
    pub fn metrics(&self) -> String {
        let parts = self.assembly.parts.clone();
        self.assembly.executor.wait(async move { parts.metrics().await.unwrap_or_default() })
    }

    /// For development: a way, from any thread, to change the content of the running matches and of
    /// all later ones.
    #[doc(hidden)]
    pub fn reviser(&self) -> impl Fn(Revision<G>) + Send + use<G> {
        let (matches, catalog) = (self.matches.clone(), self.assembly.catalog.clone());
        move |revision| {
            if let Revision::Loaded(game) = &revision {
                let key = PublisherKey::from_seed(random_bytes());
                let files = game.files().zip(game.client_files());
                let bundle = files.map(|(all, for_clients)| Bundle::pack(all, &for_clients, &key));
                catalog.replace_own(Edition {
                    rules: game.clone(),
                    bundle,
                    usual: catalog.own().usual,
                });
            }
            if let Some(matches) = &matches {
                matches.revise(&revision);
            }
        }
    }

    /// Takes no more matches, and blocks until those that are running have ended and their results
    /// are stored, or the [time for that](ServerBuilder::drain) is up.
    pub fn drain(&self) {
        let (parts, longest) = (self.assembly.parts.clone(), self.drain);
        self.assembly.executor.wait(async move { parts.drain(longest).await });
    }

    /// Blocks until the process is told to stop. Ctrl-C stops it at once. SIGTERM
    /// [drains](Self::drain) it first, unless another signal follows.
    ///
    /// # Errors
    /// If the match loop ends first.
    pub fn run_until_signal(mut self) -> Result<(), ServerError> {
        let (parts, drain, stop) = (self.assembly.parts.clone(), self.drain, self.stop.clone());
        let stops = self.stops.take().ok_or(ServerError::Stopped)?;
        self.assembly.executor.wait(async move {
            shutdown::listen(stop)?;
            match parts.until_stopped(stops, drain).await {
                Some(Stop::Failed) => Err(ServerError::Stopped),
                _ => Ok(()),
            }
        })
    }
}

impl<G: Game> Drop for Server<G> {
    fn drop(&mut self) {
        self.assembly.parts.relay.iter().for_each(|relay| relay.stop());
        self.assembly.executor.wait(self.assembly.parts.clone().shut());
        self.matches.iter().for_each(|matches| matches.stop());
    }
}

impl<G: Game> fmt::Debug for Server<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address()).finish_non_exhaustive()
    }
}
