//! The verifier role: it replays the battles that have been reported, and ends the abandoned ones.

use std::sync::Arc;
use std::time::Duration;

use midlane_net::protocol::{BattleState, MatchState, Verdict};

use crate::catalog::Catalog;
use crate::clock::{ms, repeat, unix_ms};
use crate::http::Refused;
use crate::ledger::{Ended, conclude, settle};
use crate::metrics::{Counter, Figures};
use crate::records::{Match, Raid};
use crate::rules::Replayed;
use crate::store::{Query, Store, StoreError, Transaction};

const INTERVAL: Duration = Duration::from_millis(200);
/// How long a battle is one verifier's, before another takes it over.
const CLAIM: Duration = Duration::from_secs(60);
const BATTLES_A_ROUND: u32 = 64;

pub(crate) struct Verifier {
    store: Store,
    catalog: Arc<Catalog>,
    keep_replays: Duration,
    believed: Counter,
    refused: Counter,
}

impl Verifier {
    pub(crate) fn new(store: Store, catalog: Arc<Catalog>, keep_replays: Duration) -> Self {
        Self {
            store,
            catalog,
            keep_replays,
            believed: Counter::default(),
            refused: Counter::default(),
        }
    }

    /// It never returns. It replays one battle at a time, and so takes at most one core.
    pub(crate) async fn run(&self) {
        repeat("verifier", INTERVAL, || self.round()).await;
    }

    pub(crate) fn metrics(&self) -> String {
        let figures = [
            (
                "battles_verified_total",
                "Reports that were replayed and believed.",
                self.believed.get(),
            ),
            ("battles_refused_total", "Reports that were refused.", self.refused.get()),
        ];
        Figures(&figures).to_string()
    }

    async fn round(&self) -> Result<(), Refused> {
        let due = Query::lowest(Raid::UNSETTLED, BATTLES_A_ROUND).up_to(unix_ms() as i64);
        for Raid { battle, .. } in self.store.list::<Raid>(due).await? {
            if let Some(raid) = self.claim(&battle.record.id).await? {
                self.verify(raid).await?;
            }
        }
        Ok(())
    }

    /// Takes a battle that has a report, unless another verifier has. One that has none is lost.
    async fn claim(&self, id: &str) -> Result<Option<Raid>, StoreError> {
        let claim = |tx: Transaction| async move {
            let raid = tx.get::<Raid>(id).await?.filter(|raid| raid.due_at_ms <= unix_ms());
            match raid.map(|raid| (raid.battle.state, raid)) {
                Some((BattleState::Open, raid)) => forfeit(&tx, raid, None).await.map(|()| None),
                Some((BattleState::Verifying, mut raid)) => {
                    raid.due_at_ms = unix_ms() + ms(CLAIM);
                    tx.put(id, &raid);
                    Ok(Some(raid))
                }
                _ => Ok(None),
            }
        };
        self.store.transact(claim).await
    }

    async fn verify(&self, Raid { battle, report, .. }: Raid) -> Result<(), Refused> {
        let id = &battle.record.id;
        let replayed = &self
            .replay(battle.bundle.map(|bundle| bundle.name), battle.content, battle.order, report)
            .await?;
        if let Some(Ok(Replayed { replay, .. })) = replayed
            && !self.keep_replays.is_zero()
        {
            let expires_at_ms = Some(unix_ms() + ms(self.keep_replays));
            self.store.put_blob(&Match::replay_name(id), replay, expires_at_ms).await?;
        }
        let judge = |tx: Transaction| async move {
            let unsettled = |raid: &Raid| raid.battle.state != BattleState::Settled;
            let Some(mut raid) = tx.get::<Raid>(id).await?.filter(unsettled) else { return Ok(()) };
            let record = &mut raid.battle.record;
            match replayed {
                Some(Ok(replayed)) => {
                    conclude(record, replayed.outcome);
                    record.length_ms = ms(replayed.length);
                }
                Some(Err(cause)) => return forfeit(&tx, raid, Some(cause.clone())).await,
                None => record.state = MatchState::Void,
            }
            let is_whole = matches!(replayed, Some(Ok(Replayed { is_whole: true, .. })));
            close(&tx, raid, Vec::from_iter(is_whole.then_some(0))).await
        };
        self.store.transact(judge).await?;
        let refusal = replayed.as_ref().and_then(|replayed| replayed.as_ref().err());
        tracing::info!(id, refusal, "battle settled");
        if refusal.is_none() { &self.believed } else { &self.refused }.count();
        Ok(())
    }

    /// None if it cannot be replayed, through no fault of the player's: the server's rules or its
    /// own content have changed since, the report has expired, or the rules panic.
    async fn replay(
        &self,
        bundle: Option<midlane_content::BundleName>,
        content: u64,
        order: Vec<u8>,
        report: Option<String>,
    ) -> Result<Option<Result<Replayed, String>>, Refused> {
        let rules = match self.catalog.edition(bundle).await {
            Ok(edition) if edition.rules.content_hash() == content => edition.rules.clone(),
            Err(refused) if refused.status().is_server_error() => return Err(refused),
            _ => return Ok(None),
        };
        let Some(report) = self.store.blob(&report.unwrap_or_default()).await? else {
            return Ok(None);
        };
        Ok(tokio::task::spawn_blocking(move || rules.verify(&order, &report)).await.unwrap_or(None))
    }
}

/// The attacker loses, having sent no report, or one that was refused. The defender gains nothing.
pub(crate) async fn forfeit(
    tx: &Transaction,
    mut raid: Raid,
    refusal: Option<String>,
) -> Result<(), StoreError> {
    raid.battle.refusal = refusal;
    raid.battle.record.state = MatchState::Abandoned;
    raid.battle.record.seats[0].verdict = Some(Verdict::Lost);
    close(tx, raid, Vec::new()).await
}

async fn close(tx: &Transaction, mut raid: Raid, earners: Vec<u8>) -> Result<(), StoreError> {
    let ended = Ended { record: raid.battle.record, is_rated: true, earners };
    (raid.battle.record, raid.battle.state) = (settle(tx, ended).await?, BattleState::Settled);
    tx.put(&raid.battle.record.id, &raid);
    Ok(())
}
