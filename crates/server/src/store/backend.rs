//! What a database must do to be a store: keep versioned rows, and change several at once.

use std::ops::RangeInclusive;

use async_trait::async_trait;
use serde_json::Value;

use super::schema::{Change, Table};

/// Why a store did not do what it was asked.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    /// Nothing was written.
    #[error("someone else changed the same record")]
    Conflict,
    /// What was being written may or may not have been.
    #[error("{0}")]
    Failed(String),
}

impl StoreError {
    pub(super) fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Body {
    Json(Value),
    Bytes(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Row {
    pub id: String,
    /// Random at each write, so that a row that was deleted and made again has another.
    pub version: i64,
    /// The list that the row is in, and its rank there.
    pub listed: Option<(String, i64)>,
    pub expires_at_ms: Option<i64>,
    pub body: Body,
}

/// A change to one row, which must be as the writer last saw it.
pub(super) enum Write {
    Insert(Row),
    Replace { row: Row, version: i64 },
    Delete { id: String, version: i64 },
}

/// A stretch of one list, in order of rank and then of id.
#[derive(Clone)]
pub(crate) struct Query {
    pub(super) list: String,
    pub(super) ranks: RangeInclusive<i64>,
    pub(super) is_descending: bool,
    pub(super) limit: u32,
}

impl Query {
    pub(crate) fn lowest(list: &str, limit: u32) -> Self {
        Self { list: list.into(), ranks: i64::MIN..=i64::MAX, is_descending: false, limit }
    }

    pub(crate) fn highest(list: &str, limit: u32) -> Self {
        Self { is_descending: true, ..Self::lowest(list, limit) }
    }

    pub(crate) fn from(self, rank: i64) -> Self {
        Self { ranks: rank..=*self.ranks.end(), ..self }
    }

    pub(crate) fn up_to(self, rank: i64) -> Self {
        Self { ranks: *self.ranks.start()..=rank, ..self }
    }
}

/// A read sees only what is durable, and a write returns only once it is.
#[async_trait]
pub(super) trait Backend: Send + Sync {
    /// How many migrations have been applied.
    async fn schema_version(&self) -> Result<u32, StoreError>;

    /// Applies a migration. It may have been begun before, or be under way in another process.
    async fn migrate(&self, changes: &[Change], version: u32) -> Result<(), StoreError>;

    async fn get(&self, table: Table, id: &str) -> Result<Option<Row>, StoreError>;

    async fn list(&self, table: Table, query: Query) -> Result<Vec<Row>, StoreError>;

    /// Makes all of the writes, or none.
    async fn commit(&self, writes: Vec<(Table, Write)>) -> Result<(), StoreError>;

    /// Deletes the rows that have expired.
    async fn sweep(&self, table: Table, now_ms: i64) -> Result<(), StoreError>;
}
