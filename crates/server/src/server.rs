//! A running server.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{fmt, io};

use axum::Router;
use midlane_world::{Game, World};
use tokio::runtime::{self, Runtime};
use tokio::sync::watch;

use crate::rooms::{Remote, Rooms};
use crate::{ServerBuilder, ServerError, http};

/// How long the lobby outlives the match loop, for the WebSockets to pass on its last words.
const LAST_WORDS: Duration = Duration::from_millis(20);

/// A lobby and its matches, running on two threads of their own. Dropping it tells every client
/// that its match is over, and frees the ports.
pub struct Server<G: Game> {
    address: SocketAddr,
    udp_address: SocketAddr,
    rooms: Remote<G>,
    /// Closes when the match loop ends, for whatever reason.
    running: watch::Receiver<()>,
    threads: Vec<JoinHandle<()>>,
}

impl<G: Game> Server<G> {
    /// The default settings for a server of `game`.
    pub fn builder(game: Arc<G>) -> ServerBuilder<G> {
        ServerBuilder::new(game)
    }

    pub(crate) fn spawn(
        rooms: Rooms<G>,
        remote: Remote<G>,
        udp_address: SocketAddr,
        listener: TcpListener,
        router: Router,
    ) -> Result<Self, ServerError> {
        let (alive, mut running) = watch::channel(());
        let address = listener.local_addr()?;
        let runtime = new_runtime()?;
        let listener = {
            let _context = runtime.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        let matches = thread::Builder::new().name("matches".into()).spawn(move || {
            let _alive = alive;
            if let Err(error) = rooms.run() {
                tracing::error!(%error, "the match loop cannot wait on its socket");
            }
        })?;
        let mut server = Self {
            address,
            udp_address,
            rooms: remote,
            running: running.clone(),
            threads: vec![matches],
        };
        server.threads.push(thread::Builder::new().name("lobby".into()).spawn(move || {
            runtime.block_on(async {
                tokio::select! {
                    () = http::serve(listener, router) => {}
                    _ = running.changed() => tokio::time::sleep(LAST_WORDS).await,
                }
            });
        })?);
        Ok(server)
    }

    /// The address that the lobby listens on, with its port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address that the matches listen on, with its port.
    pub fn udp_address(&self) -> SocketAddr {
        self.udp_address
    }

    /// The lobby's URL, as this machine reaches it.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}")
    }

    /// The numbers of the matches being played, oldest first.
    pub fn rooms(&self) -> Vec<u64> {
        self.query(|rooms| rooms.node().rooms().map(|(room, _)| room).collect()).unwrap_or_default()
    }

    /// Shows `read` a copy of a match's whole world, fog or no fog. `None` if the match is over.
    /// No HTTP route offers this.
    pub fn inspect<R>(&self, room: u64, read: impl FnOnce(&G::World) -> R) -> Option<R> {
        let copy =
            move |rooms: &Rooms<G>| Some(rooms.node().room(room)?.simulation().world().snapshot());
        self.query(copy)?.as_ref().map(read)
    }

    /// What `GET /metrics` would answer.
    pub fn metrics(&self) -> String {
        self.query(Rooms::metrics).map(|metrics| metrics.to_string()).unwrap_or_default()
    }

    /// Blocks until the process gets Ctrl-C or SIGTERM, and then stops.
    ///
    /// # Errors
    /// If the match loop ends first.
    pub fn run_until_signal(mut self) -> Result<(), ServerError> {
        new_runtime()?.block_on(async {
            tokio::select! {
                signal = stop_signal() => Ok(signal?),
                _ = self.running.changed() => Err(ServerError::Stopped),
            }
        })
    }

    fn query<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Rooms<G>) -> T + Send + 'static,
    ) -> Option<T> {
        let (reply, answer) = mpsc::channel();
        self.rooms.post(move |rooms| drop(reply.send(read(rooms))));
        answer.recv().ok()
    }
}

impl<G: Game> Drop for Server<G> {
    fn drop(&mut self) {
        self.rooms.stop();
        for thread in self.threads.drain(..) {
            // A thread that panicked has already said why.
            thread.join().ok();
        }
    }
}

impl<G: Game> fmt::Debug for Server<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("address", &self.address).finish_non_exhaustive()
    }
}

fn new_runtime() -> io::Result<Runtime> {
    runtime::Builder::new_current_thread().enable_all().max_blocking_threads(8).build()
}

#[cfg(unix)]
async fn stop_signal() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        interrupt = tokio::signal::ctrl_c() => interrupt,
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn stop_signal() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}
