//! Changes to several records, made all at once or not at all.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::backend::{Body, Row, Write};
use super::{Record, Store, StoreError, Table, decode, in_time, is_live, jitter, new_version};
use crate::lock;

/// How often a transaction is run before its conflict is passed on.
const ATTEMPTS: u32 = 12;

/// What one attempt has read, and means to write. It reads its own writes.
#[derive(Clone)]
pub(crate) struct Transaction {
    store: Store,
    seen: Arc<Mutex<BTreeMap<(Table, String), Seen>>>,
}

#[derive(Default)]
struct Seen {
    /// None if there was no such row, or if it was never read.
    version: Option<i64>,
    row: Option<Row>,
    is_changed: bool,
}

impl Store {
    /// Runs `work`, and commits its writes unless it fails. If someone else has meanwhile changed a
    /// record that it writes, it is run again, so it must have no other effect.
    pub(crate) async fn transact<T, E: From<StoreError>, F: Future<Output = Result<T, E>>>(
        &self,
        work: impl Fn(Transaction) -> F,
    ) -> Result<T, E> {
        for attempt in 1..=ATTEMPTS {
            let transaction = Transaction { store: self.clone(), seen: Arc::default() };
            let value = work(transaction.clone()).await?;
            match transaction.commit().await {
                Ok(()) => return Ok(value),
                Err(StoreError::Conflict) => {}
                Err(error) => return Err(error.into()),
            }
            tokio::time::sleep(jitter(Duration::from_millis(4) * attempt * attempt)).await;
        }
        Err(StoreError::Conflict.into())
    }
}

impl Transaction {
    pub(crate) async fn get<R: Record>(&self, id: &str) -> Result<Option<R>, StoreError> {
        let key = (R::TABLE, id.to_owned());
        if !lock(&self.seen).contains_key(&key) {
            let row = self.store.row(R::TABLE, id).await?;
            let version = row.as_ref().map(|row| row.version);
            let seen = Seen { version, row: row.filter(is_live), is_changed: false };
            lock(&self.seen).insert(key.clone(), seen);
        }
        lock(&self.seen)[&key].row.clone().map(decode).transpose()
    }

    /// Replaces a record that it has read, or adds one.
    pub(crate) fn put<R: Record>(&self, id: &str, record: &R) {
        let row = Row {
            id: id.into(),
            version: new_version(),
            listed: record.listed().map(|(list, rank)| (list.into(), rank)),
            expires_at_ms: record.expires_at_ms().map(|at| at as i64),
            body: Body::Json(serde_json::to_value(record).expect("records have no odd maps")),
        };
        self.set(R::TABLE, id, Some(row));
    }

    /// Deletes a record that it has read.
    pub(crate) fn delete<R: Record>(&self, id: &str) {
        self.set(R::TABLE, id, None);
    }

    fn set(&self, table: Table, id: &str, row: Option<Row>) {
        let mut seen = lock(&self.seen);
        let seen = seen.entry((table, id.into())).or_default();
        (seen.row, seen.is_changed) = (row, true);
    }

    async fn commit(self) -> Result<(), StoreError> {
        let write = |((table, id), seen): ((Table, String), Seen)| {
            let write = match (seen.is_changed, seen.row, seen.version) {
                (false, ..) | (true, None, None) => return None,
                (true, Some(row), None) => Write::Insert(row),
                (true, Some(row), Some(version)) => Write::Replace { row, version },
                (true, None, Some(version)) => Write::Delete { id, version },
            };
            Some((table, write))
        };
        let seen = std::mem::take(&mut *lock(&self.seen));
        let writes: Vec<_> = seen.into_iter().filter_map(write).collect();
        if writes.is_empty() { Ok(()) } else { in_time(self.store.0.commit(writes)).await }
    }
}
