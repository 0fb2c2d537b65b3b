//! A node's word to the lobbies that it is alive, and its leaving.

use std::sync::atomic::Ordering::Relaxed;

use midlane_net::protocol::NodeReport;

use super::Host;
use crate::clock::{ms, unix_ms};
use crate::lock;
use crate::records::Lease;
use crate::store::StoreError;

impl Host {
    /// The lease as it would be written now.
    pub(crate) fn lease(&self) -> Lease {
        let (udp, ports) = (self.terms.udp, self.rooms.ports());
        // Behind a NAT, the ports are taken to be forwarded as one block.
        let public = |port: &u16| port.wrapping_sub(ports[0]).wrapping_add(udp.port());
        Lease {
            id: self.id(),
            address: self.terms.address,
            udp_ip: Some(udp.ip()).filter(|ip| !ip.is_unspecified()),
            udp_ports: ports.iter().map(public).collect(),
            rooms: lock(&self.matches).len() as u32,
            most_rooms: self.terms.max_rooms.try_into().unwrap_or(u32::MAX),
            is_elastic: self.terms.is_elastic,
            is_draining: self.is_draining(),
            until_ms: unix_ms() + ms(self.terms.lease),
        }
    }

    pub(crate) async fn renew_lease(&self) -> Result<(), StoreError> {
        let renew = |tx: crate::store::Transaction| async move {
            tx.get::<Lease>(&self.id()).await?;
            tx.put(&self.id(), &self.lease());
            Ok(())
        };
        self.store.transact(renew).await
    }

    pub(super) async fn give_up_lease(&self) -> Result<(), StoreError> {
        let give_up = |tx: crate::store::Transaction| async move {
            tx.get::<Lease>(&self.id()).await?;
            tx.delete::<Lease>(&self.id());
            Ok(())
        };
        self.store.transact(give_up).await
    }

    /// Running matches go on, and their players can still rejoin.
    pub(crate) fn stop_taking_matches(&self) {
        self.is_draining.store(true, Relaxed);
    }

    pub(crate) fn is_draining(&self) -> bool {
        self.is_draining.load(Relaxed)
    }

    /// Whether it has no match, and no result that the store has yet to take.
    pub(crate) async fn is_idle(&self) -> bool {
        let _rolling = self.rolling.lock().await;
        lock(&self.matches).is_empty() && self.spool.waiting() == 0
    }
}

impl Lease {
    /// What is known of the node without asking it.
    pub(crate) fn report(&self) -> NodeReport {
        filled!(NodeReport {
            id: self.id.clone(),
            address: self.address.to_string(),
            is_draining: self.is_draining,
            most_rooms: self.most_rooms,
        })
    }
}
