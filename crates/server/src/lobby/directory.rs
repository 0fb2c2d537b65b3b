//! The match nodes that a lobby knows of, and which of them gets a match.

use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use serde::de::DeserializeOwned;

use crate::clock::unix_ms;
use crate::host::{Ask, Host, Pass};
use crate::http::{Reached, Refused};
use crate::lock;
use crate::records::Lease;
use crate::store::{Query, Store, StoreError};

const MOST_NODES: u32 = 4096;
/// How many nodes are asked to take one match.
const ATTEMPTS: usize = 4;
/// In thousandths, how full the others must be before an empty node that can be scaled away is used.
/// Were it used at once, an autoscaler would start another for each match.
const SPARE_LOAD: u64 = 750;

pub(crate) struct Directory {
    /// The node in this process.
    pub(super) local: Option<Arc<Host>>,
    pub(super) node_token: String,
    /// None if the local node is the only one.
    store: Option<Store>,
    view: Mutex<View>,
}

#[derive(Default)]
struct View {
    /// The leases of other processes, newest first.
    leases: Vec<Lease>,
    /// Leases are judged as of this time, so that while the store is down they all stand.
    read_at_ms: u64,
}

impl Directory {
    pub(crate) fn new(local: Option<Arc<Host>>, store: Option<Store>, node_token: String) -> Self {
        Self { local, node_token, store, view: Mutex::default() }
    }

    pub(crate) async fn refresh(&self) -> Result<(), StoreError> {
        let Some(store) = &self.store else { return Ok(()) };
        let read_at_ms = unix_ms();
        let mut leases: Vec<Lease> = store.list(Query::highest(Lease::ALL, MOST_NODES)).await?;
        leases.retain(|lease| self.host(lease).is_none());
        *lock(&self.view) = View { leases, read_at_ms };
        Ok(())
    }

    /// The node, if it is the one in this process.
    pub(super) fn host(&self, node: &Lease) -> Option<&Arc<Host>> {
        self.local.as_ref().filter(|host| host.id() == node.id)
    }

    /// The nodes whose leases hold, the local one first.
    pub(super) fn living(&self) -> Vec<Lease> {
        self.known(|lease, read_at_ms| lease.until_ms > read_at_ms)
    }

    fn known(&self, wanted: impl Fn(&Lease, u64) -> bool) -> Vec<Lease> {
        let local = self.local.as_ref().map(|host| host.lease());
        let view = lock(&self.view);
        let all = local.iter().chain(&view.leases);
        all.filter(|lease| wanted(lease, view.read_at_ms)).cloned().collect()
    }

    /// Asks the emptiest nodes in turn, until one says yes, or that the caller is at fault.
    /// Lobbies agree on the order, so people who come at the same time meet.
    pub(super) async fn place<T: DeserializeOwned>(
        &self,
        ask: impl Fn() -> Ask,
    ) -> Result<(Lease, T), Refused> {
        if self.living().iter().all(|node| node.is_draining) {
            self.refresh().await?;
        }
        let mut nodes = self.living();
        nodes.retain(|node| !node.is_draining);
        let is_spare = |node: &Lease| node.is_elastic && node.rooms == 0;
        let load = |node: &Lease| match is_spare(node) {
            true => SPARE_LOAD,
            false => 1000 * u64::from(node.rooms) / u64::from(node.most_rooms.max(1)),
        };
        nodes.sort_by(|one, other| (load(one), &one.id).cmp(&(load(other), &other.id)));
        // Nodes can be full by their load while they have few rooms, so a spare is always asked.
        let spare = nodes.iter().skip(ATTEMPTS).find(|node| is_spare(node)).cloned();
        let mut last = Refused::unavailable("no match node takes new matches");
        for node in nodes.into_iter().take(ATTEMPTS).chain(spare) {
            match self.ask(&node, ask()).await {
                Ok(answer) => return Ok((node, answer)),
                Err(refused) if refused.status() == StatusCode::BAD_REQUEST => return Err(refused),
                Err(refused) if refused.is_too_many() => return Err(refused),
                Err(refused) if refused.is_gone() => {}
                Err(refused) => last = refused,
            }
        }
        Err(last)
    }

    /// Until its lease says so itself, so that a burst of matches is spread.
    pub(super) fn count_room(&self, node: &Lease) {
        let mut view = lock(&self.view);
        view.leases
            .iter_mut()
            .filter(|lease| lease.id == node.id)
            .for_each(|lease| lease.rooms += 1);
    }

    /// The node that gave out a pass, living or not.
    pub(super) async fn holder(&self, pass: Pass) -> Result<Lease, Refused> {
        let id = hex::encode(pass.node);
        match (self.known(|lease, _| lease.id == id).pop(), &self.store) {
            (Some(lease), _) => Ok(lease),
            (None, Some(store)) => store.get(&id).await?.ok_or_else(Refused::gone),
            (None, None) => Err(Refused::gone()),
        }
    }

    pub(super) async fn ask_holder<T: DeserializeOwned>(
        &self,
        pass: Pass,
        ask: Ask,
    ) -> Result<T, Refused> {
        self.ask(&self.holder(pass).await?, ask).await
    }

    /// Why a node did not answer: with no lease either, it is dead.
    pub(super) fn explain_silence(&self, node: &Lease) -> Refused {
        if node.until_ms > lock(&self.view).read_at_ms {
            Refused::unavailable("a match node does not answer")
        } else {
            Refused::gone()
        }
    }

    /// The node and port that a client knows as `udp`. Failing that, the local node's first.
    pub(super) fn at(&self, udp: Option<SocketAddr>, reached: Reached) -> Option<(Lease, usize)> {
        let port_index = |node: &Lease| {
            (0..node.udp_ports.len()).find(|&index| self.udp_address(node, index, reached) == udp)
        };
        let node = self.known(|node, _| port_index(node).is_some()).into_iter().next();
        let found = node.and_then(|node| port_index(&node).map(|index| (node, index)));
        found.or_else(|| Some((self.local.as_ref()?.lease(), 0)))
    }

    /// Where a client sends UDP for one of a node's ports.
    pub(super) fn udp_address(
        &self,
        node: &Lease,
        index: usize,
        reached: Reached,
    ) -> Option<SocketAddr> {
        let known = if self.host(node).is_some() { reached.0 } else { node.address };
        let ip = node.udp_ip.unwrap_or(known.ip()).to_canonical();
        Some((ip, *node.udp_ports.get(index)?).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Transaction;

    #[tokio::test]
    async fn of_4097_nodes_the_one_with_the_oldest_lease_is_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let url = format!("sqlite:{}", folder.path().join("nodes.sqlite").display());
        let (store, soon_ms) = (Store::open(&url).await.unwrap(), unix_ms() + 600_000);
        let leases = Vec::from_iter((0..=4096_u64).map(|number| Lease {
            id: number.to_string(),
            address: SocketAddr::from(([127, 0, 0, 1], 0)),
            udp_ip: None,
            udp_ports: Vec::new(),
            rooms: 0,
            most_rooms: 1,
            is_elastic: false,
            is_draining: false,
            until_ms: soon_ms + number,
        }));
        // In parts, so that no commit is late on a busy machine.
        for part in leases.chunks(512) {
            let put = |tx: Transaction| async move {
                part.iter().for_each(|lease| tx.put(&lease.id, lease));
                Ok::<_, StoreError>(())
            };
            store.transact(put).await.unwrap();
        }

        let directory = Directory::new(None, Some(store), String::new());
        directory.refresh().await.unwrap();
        let living = directory.living();
        assert_eq!(living.len(), 4096);
        assert!(living.iter().all(|node| node.id != "0"));
    }
}
