//! The relay for rooms of peers: a loop, a UDP port and routes of its own, and no game.

mod routes;
mod standalone;

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use axum::Router;
use midlane_net::internal::{Door, Hub};
use midlane_net::internal::{now, random_bytes};
use midlane_sync::{RelayCounts, RelayOptions, internal::Relay};
pub use standalone::{RelayBuilder, RelayServer};

use crate::metrics::Figures;
use crate::{ServerError, lock};

/// The most WebRTC and WebSocket peers at once.
const MOST_PEERS: usize = 4096;
/// The longest that the loop sleeps.
const IDLE: Duration = Duration::from_secs(1);
/// How long it goes on after closing its rooms, to tell their members.
const LAST_WORDS: Duration = Duration::from_millis(100);

/// How a relay is run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Settings {
    pub udp_port: u16,
    pub public_udp: Option<SocketAddr>,
    pub options: RelayOptions,
}

struct Shared {
    door: Door,
    udp_address: SocketAddr,
    public_udp: Option<SocketAddr>,
    counts: Mutex<RelayCounts>,
    is_stopping: AtomicBool,
}

/// A relay's loop, on its thread. Dropping it closes every room.
pub(crate) struct Running {
    shared: Arc<Shared>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Running {
    pub(crate) fn start(ip: std::net::IpAddr, settings: Settings) -> Result<Self, ServerError> {
        let address = SocketAddr::new(ip, settings.udp_port);
        let hub = Hub::bind(address, MOST_PEERS).map_err(|cause| ServerError::Bind {
            protocol: "relay UDP",
            address,
            cause,
        })?;
        let shared = Arc::new(Shared {
            door: hub.door(),
            udp_address: hub.address(),
            public_udp: settings.public_udp,
            counts: Mutex::default(),
            is_stopping: AtomicBool::new(false),
        });
        let (relay, own) = (Relay::new(settings.options, random_bytes()), shared.clone());
        let thread = thread::Builder::new().name("relay".into()).spawn(move || {
            if let Err(error) = run(hub, relay, &own) {
                tracing::error!(%error, "the relay cannot wait on its socket");
            }
        })?;
        Ok(Self { shared, thread: Some(thread).into() })
    }

    pub(crate) fn router(&self) -> Router {
        routes::router(self.shared.clone())
    }

    fn counts(&self) -> RelayCounts {
        *lock(&self.shared.counts)
    }

    pub(crate) fn metrics(&self) -> String {
        let RelayCounts { rooms, members, forwarded, forwarded_bytes, over_quota, strays, .. } =
            self.counts();
        Figures(&[
            ("relay_rooms", "Open rooms of peers.", rooms as u64),
            ("relay_members", "Open links to the relay.", members as u64),
            ("relay_forwarded_total", "Datagrams passed between members.", forwarded),
            ("relay_forwarded_bytes_total", "Their bytes, with headers.", forwarded_bytes),
            ("relay_over_quota_total", "Datagrams dropped for their sender's quota.", over_quota),
            ("relay_strays_total", "Datagrams dropped for being no member's.", strays),
        ])
        .to_string()
    }

    /// Closes every room, and waits until their members have been told.
    pub(crate) fn stop(&self) {
        self.shared.is_stopping.store(true, Ordering::Relaxed);
        self.shared.door.wake();
        // A thread that panicked has already said why.
        lock(&self.thread).take().map(JoinHandle::join);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop();
    }
}

fn run(mut hub: Hub, mut relay: Relay, shared: &Shared) -> std::io::Result<()> {
    let mut stop_at = None;
    loop {
        let at = now();
        hub.receive(|from, datagram| relay.handle_datagram(at, from, datagram));
        if shared.is_stopping.load(Ordering::Relaxed) {
            let has_members = relay.counts().members > 0;
            stop_at.get_or_insert(if has_members { at + LAST_WORDS } else { at });
            relay.close();
        }
        while let Some((to, datagram)) = relay.poll_datagram(at) {
            hub.send(to, datagram);
        }
        *lock(&shared.counts) = relay.counts();
        if stop_at.is_some_and(|stop_at| at >= stop_at) {
            return Ok(());
        }
        let wake_at = relay.next_wake().into_iter().chain(stop_at).fold(at + IDLE, Duration::min);
        hub.wait(wake_at.saturating_sub(now()))?;
    }
}
