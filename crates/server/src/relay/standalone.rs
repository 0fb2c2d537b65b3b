//! A relay and a web client with no lobby: what a player's own device runs for browsers.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use midlane_sync::{RelayCounts, RelayOptions};

use super::{Running, Settings};
use crate::executor::Executor;
use crate::files::{self, Site};
use crate::{ServerError, http};

/// The settings of a [`RelayServer`] that has not started yet.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `start` is called"]
pub struct RelayBuilder {
    address: SocketAddr,
    site: Option<Site>,
    options: RelayOptions,
}

impl RelayBuilder {
    /// The address to listen on; 127.0.0.1 by default.
    pub fn bind(mut self, ip: IpAddr) -> Self {
        self.address.set_ip(ip);
        self
    }

    /// The port, TCP and UDP alike; by default 0, which takes any that are free.
    pub fn port(mut self, port: u16) -> Self {
        self.address.set_port(port);
        self
    }

    /// The folder of the built web client. Everything in it is public.
    pub fn web_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { site: Some(Site::Folder(folder.into())), ..self }
    }

    /// Serves a web client that is part of the program, in place of a folder. Each file has its
    /// path, such as `index.html` or `art/map.png`; `PATH.gz` is sent for `PATH` where it can be.
    pub fn web_files(self, files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self { site: Some(Site::Embedded(files)), ..self }
    }

    /// Its limits.
    pub fn options(self, options: RelayOptions) -> Self {
        Self { options, ..self }
    }

    /// Binds both ports and starts its threads.
    ///
    /// # Errors
    /// If a port cannot be had.
    pub fn start(self) -> Result<RelayServer, ServerError> {
        let Self { address, site, options } = self;
        let listener = http::bind(address).map_err(|cause| ServerError::Bind {
            protocol: "TCP",
            address,
            cause,
        })?;
        let settings = Settings { udp_port: address.port(), public_udp: None, options };
        let relay = Running::start(address.ip(), settings)?;
        let router = relay.router().merge(files::router(site.as_ref()));
        let address = listener.local_addr()?;

        let executor = Executor::start()?;
        executor.wait(async move {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            tokio::spawn(http::serve(listener, router));
            Ok::<_, ServerError>(())
        })?;
        Ok(RelayServer { address, relay, _executor: executor })
    }
}

/// A relay for rooms of any game, with no lobby and no matches. Dropping it closes every room.
///
/// ```
/// let relay = midlane_server::RelayServer::builder().start()?;
/// println!("host a room with `Join::new({:?})`", relay.url());
/// # Ok::<(), midlane_server::ServerError>(())
/// ```
pub struct RelayServer {
    address: SocketAddr,
    /// Dropped first, so that its last words still reach the WebSockets.
    relay: Running,
    _executor: Executor,
}

impl RelayServer {
    /// The default settings.
    pub fn builder() -> RelayBuilder {
        let address = (Ipv4Addr::LOCALHOST, 0).into();
        RelayBuilder { address, site: None, options: RelayOptions::default() }
    }

    /// The address at which it takes HTTP, with its port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Its URL, as this machine reaches it.
    pub fn url(&self) -> String {
        let ip = Some(self.address.ip()).filter(|ip| !ip.is_unspecified());
        let ip = ip.unwrap_or(Ipv4Addr::LOCALHOST.into());
        format!("http://{}", SocketAddr::new(ip, self.address.port()))
    }

    /// What it holds, and has done.
    pub fn counts(&self) -> RelayCounts {
        self.relay.counts()
    }
}

impl fmt::Debug for RelayServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RelayServer").field("address", &self.address).finish_non_exhaustive()
    }
}
