//! The store in one SQLite file.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use rusqlite::types::{Type, Value, ValueRef};
use rusqlite::{Connection, ErrorCode, OptionalExtension, TransactionBehavior, params};
use tokio::sync::Mutex;

use super::backend::{Backend, Body, Query, Row, StoreError, Write};
use super::schema::{Change, Table};
use crate::limits::STORE_TIMEOUT;

const COLUMNS: &str = "id, version, list, rank, expires_at_ms, body";
/// Deleted at a time. Everyone else waits meanwhile, and a row of a replay has 256 KiB to read.
pub(super) const SWEPT_ROWS: usize = 64;

pub(super) struct Sqlite(Arc<Mutex<Connection>>);

impl Sqlite {
    pub(super) fn open(path: &Path) -> Result<Self, StoreError> {
        let open = || {
            let connection = Connection::open(path)?;
            connection.busy_timeout(STORE_TIMEOUT)?;
            // With FULL, a commit is on the disk before it returns, even if the power fails.
            // On macOS that takes `fullfsync` too. Without a limit, the log never shrinks.
            connection.execute_batch(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                PRAGMA journal_size_limit = 67108864",
            )?;
            Ok::<_, rusqlite::Error>(connection)
        };
        // Two processes that both turn a new file to WAL do not wait for each other.
        let mut opened = open();
        for _ in 0..20 {
            let code = opened.as_ref().err().and_then(rusqlite::Error::sqlite_error_code);
            if code == Some(ErrorCode::DatabaseBusy) {
                std::thread::sleep(Duration::from_millis(50));
                opened = open();
            }
        }
        let failed = |error| StoreError::failed(format_args!("{}: {error}", path.display()));
        Ok(Self(Arc::new(Mutex::new(opened.map_err(failed)?))))
    }

    /// Callers queue for the connection before they take a thread, so a slow disk holds only one.
    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, StoreError> {
        let mut connection = self.0.clone().lock_owned().await;
        let done = tokio::task::spawn_blocking(move || work(&mut connection)).await;
        done.map_err(StoreError::failed)?.map_err(StoreError::failed)
    }
}

#[async_trait]
impl Backend for Sqlite {
    async fn schema_version(&self) -> Result<u32, StoreError> {
        self.with(|connection| user_version(connection)).await
    }

    async fn migrate(&self, changes: &[Change], version: u32) -> Result<(), StoreError> {
        let statements = changes.iter().map(|Change::Create(Table(table), _)| {
            format!(
                "CREATE TABLE {table} (id TEXT PRIMARY KEY NOT NULL, version INTEGER NOT NULL,
                    list TEXT, rank INTEGER, expires_at_ms INTEGER, body ANY NOT NULL) STRICT;
                CREATE INDEX {table}_by_list ON {table} (list, rank, id) WHERE list IS NOT NULL;
                CREATE INDEX {table}_by_expiry ON {table} (expires_at_ms)
                    WHERE expires_at_ms IS NOT NULL;"
            )
        });
        let script = format!("{} PRAGMA user_version = {version}", statements.collect::<String>());
        self.with(move |connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            if user_version(&transaction)? < version {
                transaction.execute_batch(&script)?;
            }
            transaction.commit()
        })
        .await
    }

    async fn get(&self, Table(table): Table, id: &str) -> Result<Option<Row>, StoreError> {
        let (sql, id) = (format!("SELECT {COLUMNS} FROM {table} WHERE id = ?"), id.to_owned());
        self.with(move |connection| connection.query_row(&sql, [id], read).optional()).await
    }

    async fn list(&self, Table(table): Table, query: Query) -> Result<Vec<Row>, StoreError> {
        let order = if query.is_descending { "DESC" } else { "ASC" };
        let sql = format!(
            "SELECT {COLUMNS} FROM {table} WHERE list = ? AND rank BETWEEN ? AND ?
            ORDER BY rank {order}, id {order} LIMIT ?"
        );
        self.with(move |connection| {
            let values = params![query.list, query.ranks.start(), query.ranks.end(), query.limit];
            connection.prepare(&sql)?.query_map(values, read)?.collect()
        })
        .await
    }

    async fn commit(&self, writes: Vec<(Table, Write)>) -> Result<(), StoreError> {
        let commit = move |connection: &mut Connection| {
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for (table, write) in writes {
                if !apply(&transaction, table, write)? {
                    return Ok(Err(StoreError::Conflict));
                }
            }
            transaction.commit().map(Ok)
        };
        self.with(commit).await?
    }

    async fn sweep(&self, Table(table): Table, now_ms: i64) -> Result<(), StoreError> {
        loop {
            let sql = format!(
                "DELETE FROM {table} WHERE rowid IN
                (SELECT rowid FROM {table} WHERE expires_at_ms <= ? LIMIT {SWEPT_ROWS})"
            );
            if self.with(move |connection| connection.execute(&sql, [now_ms])).await? < SWEPT_ROWS {
                return Ok(());
            }
        }
    }
}

fn user_version(connection: &Connection) -> rusqlite::Result<u32> {
    connection.query_row("PRAGMA user_version", [], |row| row.get(0))
}

/// Says whether the row was as the writer expected.
fn apply(connection: &Connection, Table(table): Table, write: Write) -> rusqlite::Result<bool> {
    let delete = |id: &str, version: i64| {
        let sql = format!("DELETE FROM {table} WHERE id = ? AND version = ?");
        connection.execute(&sql, params![id, version]).map(|rows| rows == 1)
    };
    let insert = |row: Row| {
        let sql = format!(
            "INSERT INTO {table} ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
        );
        let (list, rank) = row.listed.unzip();
        let body = match row.body {
            Body::Json(value) => Value::Text(value.to_string()),
            Body::Bytes(bytes) => Value::Blob(bytes),
        };
        let values = params![row.id, row.version, list, rank, row.expires_at_ms, body];
        connection.execute(&sql, values).map(|rows| rows == 1)
    };
    match write {
        Write::Insert(row) => insert(row),
        Write::Replace { row, version } => Ok(delete(&row.id, version)? && insert(row)?),
        Write::Delete { id, version } => delete(&id, version),
    }
}

fn read(row: &rusqlite::Row) -> rusqlite::Result<Row> {
    let damaged = |error| rusqlite::Error::FromSqlConversionFailure(5, Type::Text, Box::new(error));
    let body = match row.get_ref(5)? {
        ValueRef::Text(text) => Body::Json(serde_json::from_slice(text).map_err(damaged)?),
        _ => Body::Bytes(row.get(5)?),
    };
    Ok(Row {
        id: row.get(0)?,
        version: row.get(1)?,
        listed: row.get::<_, Option<_>>(2)?.zip(row.get::<_, Option<_>>(3)?),
        expires_at_ms: row.get(4)?,
        body,
    })
}
