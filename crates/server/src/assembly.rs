//! Puts a server together from its settings. Nothing here knows the game's type.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::middleware::from_fn_with_state;
use midlane_link::IssuerKey;
use midlane_net::internal::Hub;
use midlane_world::Setup;
use tempfile::TempDir;

use crate::builder::Settings;
use crate::catalog::{Catalog, Edition};
use crate::executor::Executor;
use crate::health::Parts;
use crate::host::{Host, Spool, Terms};
use crate::http::Refused;
use crate::limits::ADMIN_TOKEN_CHARS;
use crate::lobby::{Directory, Lobby, Policy};
use crate::rooms::Rooms;
use crate::rules::Rules;
use crate::secret::Secret;
use crate::store::{Store, StoreError};
use crate::throttle::{Throttle, throttle};
use crate::verifier::Verifier;
use crate::{Role, ServerError, files, http, relay};

/// Starts a match loop on each socket.
pub(crate) type StartRooms<'a> =
    &'a mut dyn FnMut(Vec<Hub>, IssuerKey) -> std::io::Result<Arc<dyn Rooms>>;

pub(crate) struct Assembly {
    pub address: SocketAddr,
    pub udp_address: SocketAddr,
    pub parts: Arc<Parts>,
    pub catalog: Arc<Catalog>,
    pub executor: Executor,
    /// After the executor, so that it is removed once its files are closed.
    _scratch: Option<TempDir>,
}

impl Assembly {
    pub(crate) fn start(
        rules: Arc<dyn Rules>,
        settings: &Settings,
        rooms: StartRooms,
    ) -> Result<Self, ServerError> {
        settings.check()?;
        let edition = settings.edition(rules)?;
        let (listener, hubs) = settings.bind()?;
        let relay =
            settings.has(Role::Relay).then(|| relay::Running::start(settings.ip, settings.relay));
        let relay = relay.transpose()?;
        let address = listener.local_addr()?;
        let udp_address = hubs.first().map_or((settings.ip, 0).into(), Hub::address);
        let (folder, _scratch) = settings.data_folder()?;
        let executor = Executor::start()?;
        let url = settings.store.clone();
        let url = url.unwrap_or(format!("sqlite:{}", folder.join("midlane.sqlite").display()));
        let (store, secret) = executor.wait(async move {
            let store = Store::open(&url).await?;
            Ok::<_, StoreError>((store.clone(), Secret::of(&store).await?))
        })?;
        let catalog = Arc::new(Catalog::new(store.clone(), edition));

        #[cfg(feature = "agones")]
        let (agones, public_udp) = {
            let connect = |port| executor.wait(crate::agones::Agones::connect(port));
            let found = settings.agones_port.map(connect).transpose();
            let (agones, address) = found.map_err(ServerError::Agones)?.unzip();
            (agones, settings.public_udp.or(address))
        };
        #[cfg(not(feature = "agones"))]
        let public_udp = settings.public_udp;

        let mut host = None;
        if !hubs.is_empty() {
            let path = folder.join("spool");
            let spool = Spool::open(path.clone(), settings.keep_replays);
            let spool = spool.map_err(|cause| ServerError::DataDir { path, cause })?;
            let terms = settings.terms(address, public_udp.unwrap_or(udp_address));
            let rooms = rooms(hubs, secret.issuer().key())?;
            host = Some(Arc::new(Host::new(terms, rooms, catalog.clone(), store.clone(), spool)));
        }
        let lobby = settings.has(Role::Lobby).then(|| {
            // Two servers that were started in one folder by chance do not become a cluster.
            let others = (settings.is_cluster() || host.is_none()).then(|| store.clone());
            let directory = Directory::new(host.clone(), others, secret.node_token());
            Arc::new(Lobby::new(
                settings.policy(),
                store.clone(),
                catalog.clone(),
                directory,
                secret.issuer(),
            ))
        });
        let verifier = settings.has(Role::Verifier);
        let verifier = verifier.then(|| {
            Arc::new(Verifier::new(store.clone(), catalog.clone(), settings.keep_replays))
        });
        let throttle = Arc::new(Throttle::new(settings.requests_per_s, settings.is_behind_proxy));
        let parts = Arc::new(Parts {
            store,
            throttle,
            lobby,
            host,
            relay,
            verifier,
            #[cfg(feature = "agones")]
            agones,
            is_draining: false.into(),
        });

        let router = settings.router(&parts, &secret);
        let working = parts.clone();
        executor.wait(async move {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tokio::spawn(http::serve(listener, router));
            Ok::<_, ServerError>(working.begin().await?)
        })?;
        Ok(Self { address, udp_address, parts, catalog, executor, _scratch })
    }
}

impl Parts {
    /// Once it returns, lobbies can find the node.
    async fn begin(self: Arc<Self>) -> Result<(), StoreError> {
        if let Some(host) = self.host.clone() {
            host.renew_lease().await?;
            #[cfg(feature = "agones")]
            if let Some(agones) = self.agones.clone() {
                tokio::spawn(agones.follow(host.clone()));
            }
            tokio::spawn(async move { host.run().await });
        }
        if let Some(lobby) = self.lobby.clone() {
            tokio::spawn(async move { lobby.run().await });
        }
        if let Some(verifier) = self.verifier.clone() {
            tokio::spawn(async move { verifier.run().await });
        }
        Ok(())
    }
}

impl Settings {
    fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    fn is_cluster(&self) -> bool {
        self.store.as_deref().is_some_and(Store::is_shared)
    }

    fn check(&self) -> Result<(), ServerError> {
        let is_weak = |token: &String| {
            token.len() < ADMIN_TOKEN_CHARS || !token.bytes().all(|byte| byte.is_ascii_graphic())
        };
        let is_hidden = self.advertise.unwrap_or(self.ip).is_unspecified();
        let fault = if self.roles.is_empty() {
            "a server needs at least one role".into()
        } else if self.store.as_deref().is_some_and(|url| !Store::is_url(url)) {
            Store::URL_FORMS.into()
        } else if self.agones_port.is_some() && !cfg!(feature = "agones") {
            "this build lacks the `agones` feature".into()
        } else if self.agones_port.is_some() && (!self.has(Role::Match) || self.loops > 1) {
            "an Agones game server has the match role, and one loop".into()
        } else if self.admin_token.as_ref().is_some_and(is_weak) {
            format!("the admin token must be {ADMIN_TOKEN_CHARS} or more visible ASCII characters")
        } else if self.is_cluster() && self.has(Role::Match) && is_hidden {
            "a match node that listens on every address must say at which one lobbies reach it; see --advertise".into()
        } else {
            return Ok(());
        };
        Err(ServerError::Setting(fault))
    }

    fn edition(&self, rules: Arc<dyn Rules>) -> Result<Edition, ServerError> {
        let usual = Setup::new(self.players)?.with_tick_ms(self.tick_ms)?;
        let built_in = Edition { rules, bundle: None, usual };
        match self.bundle.clone() {
            Some(bundle) => built_in.with_bundle(bundle).map_err(ServerError::Content),
            None => Ok(built_in),
        }
    }

    fn bind(&self) -> Result<(TcpListener, Vec<Hub>), ServerError> {
        let tcp = SocketAddr::new(self.ip, self.port);
        let failed =
            |protocol, address| move |cause| ServerError::Bind { protocol, address, cause };
        let listener = http::bind(tcp).map_err(failed("TCP", tcp))?;
        let first = self.udp_port.unwrap_or(self.port);
        let hub = |index: usize| {
            let port = if first == 0 { 0 } else { first.saturating_add(index as u16) };
            let udp = SocketAddr::new(self.ip, port);
            Hub::bind(udp, self.max_peers).map_err(failed("UDP", udp))
        };
        let loops = if self.has(Role::Match) { self.loops } else { 0 };
        Ok((listener, (0..loops).map(hub).collect::<Result<_, _>>()?))
    }

    fn data_folder(&self) -> Result<(PathBuf, Option<TempDir>), ServerError> {
        let Some(path) = self.data_dir.clone() else {
            let scratch = TempDir::with_prefix("midlane-");
            let scratch = scratch
                .map_err(|cause| ServerError::DataDir { path: std::env::temp_dir(), cause })?;
            return Ok((scratch.path().into(), Some(scratch)));
        };
        let mut builder = std::fs::DirBuilder::new();
        // It will hold password hashes, and the key that signs tickets.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        match builder.recursive(true).create(&path) {
            Ok(()) => Ok((path, None)),
            Err(cause) => Err(ServerError::DataDir { path, cause }),
        }
    }

    fn terms(&self, mut address: SocketAddr, udp: SocketAddr) -> Terms {
        let ip = Some(self.advertise.unwrap_or(self.ip)).filter(|ip| !ip.is_unspecified());
        address.set_ip(ip.unwrap_or(Ipv4Addr::LOCALHOST.into()));
        let mut options = self.room_options.clone();
        options.record = !self.keep_replays.is_zero();
        let &Self { gathering, lease, max_rooms, .. } = self;
        let is_elastic = self.agones_port.is_some();
        Terms { options, gathering, lease, max_rooms, is_elastic, address, udp }
    }

    fn policy(&self) -> Policy {
        let (admin_token, publishers) = (self.admin_token.clone(), self.publishers.clone());
        Policy { bots_after: self.bots_after, lease: self.lease, admin_token, publishers }
    }

    fn router(&self, parts: &Arc<Parts>, secret: &Secret) -> Router {
        let of_lobby = parts.lobby.as_ref().map(Lobby::router);
        let of_node = parts.host.as_ref().map(|host| host.router(secret.node_token()));
        let wrong_method =
            async || Refused::new(StatusCode::METHOD_NOT_ALLOWED, "this path takes another method");
        let rest = match parts.lobby {
            Some(_) => files::router(self.site.as_ref()),
            None => {
                Router::new().fallback(async || Refused::not_found("this server is not a lobby"))
            }
        };
        let of_relay = parts.relay.as_ref().map(relay::Running::router);
        let routes =
            [of_lobby, of_node, of_relay].into_iter().flatten().fold(parts.router(), Router::merge);
        let routes = routes.method_not_allowed_fallback(wrong_method).merge(rest);
        routes.layer(from_fn_with_state(parts.throttle.clone(), throttle))
    }
}

impl From<StoreError> for ServerError {
    fn from(error: StoreError) -> Self {
        Self::Store(error.to_string())
    }
}
