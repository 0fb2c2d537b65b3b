//! A match node as an Agones game server, through the official SDK and its sidecar.
//!
//! Agones starts and places nodes, and lobbies fill them. A node is `Ready` while it has nothing to
//! lose, and `Allocated`, which Agones never scales away, while it has a match or a result.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ::agones::Sdk;

use crate::host::Host;

/// The port of the `GameServer` that leads to the matches.
const PORT_NAME: &str = "game";
const INTERVAL: Duration = Duration::from_millis(500);
/// For each call to the sidecar.
const PATIENCE: Duration = Duration::from_secs(3);
/// The sidecar answers from a cache, which may be from before the pod was given its address.
const ADDRESS_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub(crate) struct Agones(Sdk);

impl Agones {
    /// Gives it with the address at which clients reach this node.
    pub(crate) async fn connect(port: u16) -> Result<(Self, SocketAddr), String> {
        let unreachable = |error| format!("its sidecar does not answer on port {port}: {error}");
        let mut sdk = Sdk::new(Some(port), None).await.map_err(unreachable)?;
        let deadline = Instant::now() + ADDRESS_PATIENCE;
        let status = loop {
            let status =
                sdk.get_gameserver().await.map_err(unreachable)?.status.unwrap_or_default();
            if !status.address.is_empty() || Instant::now() > deadline {
                break status;
            }
            tokio::time::sleep(INTERVAL).await;
        };
        let named = status.ports.iter().find(|port| port.name == PORT_NAME);
        let port = named.and_then(|port| u16::try_from(port.port).ok());
        let port = port.ok_or(format!("the GameServer has no port named {PORT_NAME:?}"))?;
        let found = tokio::net::lookup_host((&*status.address, port)).await.ok();
        let address = found.and_then(|found| found.min_by_key(SocketAddr::is_ipv6));
        let unusable = || format!("the GameServer's address {:?} leads nowhere", status.address);
        Ok((Self(sdk), address.ok_or_else(unusable)?))
    }

    /// It never returns.
    pub(crate) async fn follow(mut self, host: Arc<Host>) {
        let (mut health, mut told_idle) = (self.0.health_check(), None);
        loop {
            if host.rooms().is_playing(0).await.is_ok() && health.try_send(()).is_err() {
                health = self.0.health_check();
            }
            let is_idle = host.is_idle().await;
            // One that is draining is on its way out, and must not be counted as a spare.
            if told_idle != Some(is_idle) && !(is_idle && host.is_draining()) {
                let tell =
                    async { if is_idle { self.0.ready().await } else { self.0.allocate().await } };
                match tokio::time::timeout(PATIENCE, tell).await {
                    Ok(Ok(())) => told_idle = Some(is_idle),
                    failure => {
                        // It may have been heard all the same.
                        told_idle = None;
                        tracing::warn!(?failure, "cannot tell Agones the node's state");
                    }
                }
            }
            tokio::time::sleep(INTERVAL).await;
        }
    }

    /// If it does not get through, the health checks stop, which has the same effect.
    pub(crate) async fn leave(mut self) {
        tokio::time::timeout(PATIENCE, self.0.shutdown()).await.ok();
    }
}
