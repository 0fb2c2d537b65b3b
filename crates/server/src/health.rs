//! The routes that a server has whatever its roles: health, readiness and metrics.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use axum::Router;
use axum::extract::State;
use axum::http::header;
use axum::routing::get;

use crate::host::Host;
use crate::http::Refused;
use crate::lobby::Lobby;
use crate::metrics::Figures;
use crate::records::Releases;
use crate::relay;
use crate::store::Store;
use crate::throttle::Throttle;
use crate::verifier::Verifier;

pub(crate) const PATHS: [&str; 3] = ["/healthz", "/readyz", "/metrics"];

/// The roles that a server plays.
pub(crate) struct Parts {
    pub store: Store,
    pub throttle: Arc<Throttle>,
    pub lobby: Option<Arc<Lobby>>,
    pub host: Option<Arc<Host>>,
    pub relay: Option<relay::Running>,
    pub verifier: Option<Arc<Verifier>>,
    #[cfg(feature = "agones")]
    pub agones: Option<crate::agones::Agones>,
    pub is_draining: AtomicBool,
}

type Shared = State<Arc<Parts>>;

impl Parts {
    pub(crate) fn router(self: &Arc<Self>) -> Router {
        let [health, readiness, metrics] = PATHS;
        let text = [(header::CONTENT_TYPE, "text/plain; version=0.0.4")];
        Router::new()
            .route(health, get(async |State(parts): Shared| parts.health().await))
            .route(readiness, get(async |State(parts): Shared| parts.readiness().await))
            .route(
                metrics,
                get(|State(parts): Shared| async move { (text, parts.metrics().await) }),
            )
            .with_state(self.clone())
    }

    /// Healthy means that the match loop answers. The store has no say: a restart would end the
    /// matches, and not mend it.
    async fn health(&self) -> Result<&'static str, Refused> {
        if let Some(host) = &self.host {
            host.rooms().is_playing(0).await?;
        }
        Ok("ok\n")
    }

    /// Ready means that new players may be sent here.
    async fn readiness(&self) -> Result<&'static str, Refused> {
        if self.is_draining.load(Relaxed) {
            return Err(Refused::unavailable("it is draining"));
        }
        self.store.get::<Releases>(Releases::ID).await?;
        self.health().await
    }

    pub(crate) async fn metrics(&self) -> Result<String, Refused> {
        let help = "Requests refused for their address's rate.";
        let mut text =
            Figures(&[("requests_throttled_total", help, self.throttle.refused.get())]).to_string();
        text.extend(self.lobby.as_deref().map(Lobby::metrics));
        text.extend(self.relay.as_ref().map(relay::Running::metrics));
        text.extend(self.verifier.as_deref().map(Verifier::metrics));
        if let Some(host) = &self.host {
            text += &host.metrics().await?;
        }
        Ok(text)
    }
}
