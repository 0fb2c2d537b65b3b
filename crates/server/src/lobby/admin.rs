//! What an operator can do: publish content, roll it back, and see the nodes.

use axum::body::Body;
use axum::extract::State;
use futures_util::future::join_all;
use midlane_content::Bundle;
use midlane_net::protocol::{NodeReport, Release};

use super::access::Admin;
use super::{Lobby, Shared};
use crate::catalog::Catalog;
use crate::host::Ask;
use crate::http::{Answer, Refused, read_body, reply};
use crate::limits::ROLL_BACKS;
use crate::records::{Lease, Releases};
use crate::store::Transaction;

pub(super) async fn publish(State(lobby): Shared, _: Admin, body: Body) -> Answer {
    let bundle = Bundle::open(&read_body(body, Bundle::MAX_BYTES).await?).map_err(Refused::bad)?;
    let (name, publisher) = (bundle.name(), bundle.publisher());
    if !lobby.policy.publishers.contains(&publisher) {
        return Err(Refused::forbidden(format_args!(
            "the bundle is signed by {publisher}, whom it does not trust; see --publisher"
        )));
    }
    let loaded = lobby.catalog.load(bundle.clone()).await;
    loaded.map_err(|faults| Refused::bad(format_args!("the content does not load: {faults}")))?;
    lobby.store.put_blob(&Catalog::blob_name(name), bundle.as_bytes(), None).await?;
    let push = |releases: &mut Releases| {
        if releases.bundles.last() != Some(&name) {
            releases.bundles.drain(..releases.bundles.len().saturating_sub(ROLL_BACKS - 1));
            releases.bundles.push(name);
        }
        Ok(())
    };
    lobby.change_release(&push).await
}

pub(super) async fn roll_back(State(lobby): Shared, _: Admin) -> Answer {
    let nothing = || Refused::conflict("nothing is published, so there is nothing to roll back");
    lobby.change_release(&|releases| releases.bundles.pop().map(drop).ok_or_else(nothing)).await
}

pub(super) async fn release(State(lobby): Shared, _: Admin) -> Answer {
    reply(&lobby.release().await?)
}

pub(super) async fn nodes(State(lobby): Shared, _: Admin) -> Answer {
    reply(&lobby.nodes().await)
}

impl Lobby {
    async fn change_release(
        &self,
        change: &(dyn Fn(&mut Releases) -> Result<(), Refused> + Sync),
    ) -> Answer {
        let change = |tx: Transaction| async move {
            let mut releases = tx.get(Releases::ID).await?.unwrap_or_default();
            change(&mut releases)?;
            tx.put(Releases::ID, &releases);
            Ok::<_, Refused>(releases)
        };
        let releases = self.store.transact(change).await?;
        self.catalog.note_release(releases.bundles.last().copied());
        let release = self.describe(releases).await?;
        tracing::info!(bundle = release.bundle, depth = release.depth, "release changed");
        reply(&release)
    }

    pub(super) async fn release(&self) -> Result<Release, Refused> {
        self.describe(self.store.get(Releases::ID).await?.unwrap_or_default()).await
    }

    async fn describe(&self, releases: Releases) -> Result<Release, Refused> {
        let edition = self.catalog.edition(releases.bundles.last().copied()).await?;
        Ok(filled!(Release {
            content: edition.rules.content_hash(),
            bundle: edition.bundle.as_ref().map(|bundle| bundle.name().to_string()),
            depth: releases.bundles.len() as u32,
        }))
    }

    pub(super) async fn nodes(&self) -> Vec<NodeReport> {
        let report = |node: Lease| async move {
            self.directory.ask(&node, Ask::Report).await.unwrap_or_else(|_| node.report())
        };
        let mut reports = join_all(self.directory.living().into_iter().map(report)).await;
        reports.sort_by(|one, other| one.address.cmp(&other.address));
        reports
    }
}
