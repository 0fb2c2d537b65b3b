//! All that outlives a process, or is shared between processes.
//!
//! A database only keeps [rows](backend::Backend). What they mean, and every rule about them, is
//! written once, on top, as [transactions](Store::transact).

mod backend;
mod blob;
#[cfg(feature = "mongodb")]
mod mongo;
mod schema;
mod sqlite;
#[cfg(test)]
mod tests;
mod transaction;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use backend::{Backend, Body, Row};
pub(crate) use backend::{Query, StoreError};
pub(crate) use schema::Table;
use serde::Serialize;
use serde::de::DeserializeOwned;
pub(crate) use transaction::Transaction;

use crate::clock::unix_ms;
use crate::limits::STORE_TIMEOUT;

/// Something that is kept under an id.
pub(crate) trait Record: Serialize + DeserializeOwned + Send + Sync {
    const TABLE: Table;

    /// The list that a [`Query`] finds it in, and its rank there.
    fn listed(&self) -> Option<(&str, i64)> {
        None
    }

    /// When it is forgotten.
    fn expires_at_ms(&self) -> Option<u64> {
        None
    }
}

#[derive(Clone)]
pub(crate) struct Store(Arc<dyn Backend>);

impl Store {
    pub(crate) const URL_FORMS: &str =
        "write the store's URL as sqlite:FILE or mongodb://HOST/DATABASE";

    pub(crate) fn is_url(url: &str) -> bool {
        Self::is_shared(url) || sqlite_path(url).is_some()
    }

    /// Whether `url` names a database that several machines can share.
    pub(crate) fn is_shared(url: &str) -> bool {
        url.starts_with("mongodb://") || url.starts_with("mongodb+srv://")
    }

    /// Opens the database, and brings its schema up to date. No error repeats the URL, which may
    /// hold a password.
    pub(crate) async fn open(url: &str) -> Result<Self, StoreError> {
        let backend = connect(url).await?;
        schema::migrate(&*backend, schema::MIGRATIONS).await?;
        Ok(Self(backend))
    }

    pub(crate) async fn get<R: Record>(&self, id: &str) -> Result<Option<R>, StoreError> {
        self.row(R::TABLE, id).await?.filter(is_live).map(decode).transpose()
    }

    pub(crate) async fn list<R: Record>(&self, query: Query) -> Result<Vec<R>, StoreError> {
        let rows = in_time(self.0.list(R::TABLE, query)).await?;
        rows.into_iter().filter(is_live).map(decode).collect()
    }

    /// Frees the space of what has expired. Readers do not depend on it.
    pub(crate) async fn sweep(&self) -> Result<(), StoreError> {
        for table in schema::tables() {
            self.0.sweep(table, unix_ms() as i64).await?;
        }
        Ok(())
    }

    async fn row(&self, table: Table, id: &str) -> Result<Option<Row>, StoreError> {
        in_time(self.0.get(table, id)).await
    }
}

async fn connect(url: &str) -> Result<Arc<dyn Backend>, StoreError> {
    if Store::is_shared(url) {
        #[cfg(feature = "mongodb")]
        return Ok(Arc::new(mongo::Mongo::connect(url).await?));
        #[cfg(not(feature = "mongodb"))]
        return Err(StoreError::failed("this build lacks the `mongodb` feature"));
    }
    let path = sqlite_path(url).ok_or_else(|| StoreError::failed(Store::URL_FORMS))?;
    Ok(Arc::new(sqlite::Sqlite::open(path)?))
}

fn sqlite_path(url: &str) -> Option<&Path> {
    let path = url.strip_prefix("sqlite://").or(url.strip_prefix("sqlite:"));
    path.filter(|path| !path.is_empty()).map(Path::new)
}

async fn in_time<T>(call: impl Future<Output = Result<T, StoreError>>) -> Result<T, StoreError> {
    let late = |_| StoreError::failed(format_args!("it gave no answer in {STORE_TIMEOUT:?}"));
    tokio::time::timeout(STORE_TIMEOUT, call).await.map_err(late)?
}

fn is_live(row: &Row) -> bool {
    row.expires_at_ms.is_none_or(|at| at > unix_ms() as i64)
}

fn decode<R: Record>(row: Row) -> Result<R, StoreError> {
    let Body::Json(body) = row.body else { return Err(StoreError::failed("a record is a blob")) };
    serde_json::from_value(body).map_err(|error| {
        StoreError::failed(format_args!("{} {:?} is damaged: {error}", R::TABLE.0, row.id))
    })
}

fn new_version() -> i64 {
    i64::from_le_bytes(midlane_net::internal::random_bytes())
}

/// A pause of up to `most`, so that two writers who clashed do not clash again.
fn jitter(most: Duration) -> Duration {
    most * u32::from(midlane_net::internal::random_bytes::<1>()[0]) / 255
}
