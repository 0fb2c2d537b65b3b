//! The store in a MongoDB replica set, or a sharded cluster of them.

use std::sync::Arc;

use async_trait::async_trait;
use futures_util::TryStreamExt;
use mongodb::bson::spec::BinarySubtype;
use mongodb::bson::{self, Binary, Bson, Document, doc};
use mongodb::error::{Error, ErrorKind, TRANSIENT_TRANSACTION_ERROR, WriteFailure};
use mongodb::options::{ClientOptions, ReadConcern, ReadPreference, WriteConcern};
use mongodb::{Client, ClientSession, Collection, Database};
use tokio::sync::Semaphore;

use super::backend::{Backend, Body, Query, Row, StoreError, Write};
use super::schema::{Change, Spread, Table};
use crate::limits::STORE_TIMEOUT;

const DEFAULT_DATABASE: &str = "midlane";
const SCHEMA: Table = Table("schema");
const DUPLICATE_KEY: i32 = 11000;
/// Unless the URL gives `maxPoolSize`. The driver's own 10 would be taken by ten slow commits.
const CONNECTIONS: u32 = 64;

#[derive(Clone)]
pub(super) struct Mongo {
    client: Client,
    database: Database,
    is_sharded: bool,
    /// One for each connection.
    turns: Arc<Semaphore>,
}

impl Mongo {
    pub(super) async fn connect(url: &str) -> Result<Self, StoreError> {
        let mut options = ClientOptions::parse(url).await?;
        // Whatever the URL says: anything weaker can be undone when the primary fails.
        let mut majority = WriteConcern::majority();
        // Without this, a write keeps its connection for as long as there is no majority.
        majority.w_timeout = Some(STORE_TIMEOUT);
        options.write_concern = Some(majority);
        options.read_concern = Some(ReadConcern::majority());
        options.selection_criteria = Some(ReadPreference::Primary.into());
        options.server_selection_timeout.get_or_insert(2 * STORE_TIMEOUT);
        options.app_name.get_or_insert("midlane".into());
        let connections = *options.max_pool_size.get_or_insert(CONNECTIONS);
        let turns = Arc::new(Semaphore::new(connections as usize));
        let client = Client::with_options(options)?;
        let database = client.default_database().unwrap_or(client.database(DEFAULT_DATABASE));
        let hello = database.run_command(doc! { "hello": 1 }).await?;
        let is_sharded = hello.get_str("msg").is_ok_and(|kind| kind == "isdbgrid");
        if !is_sharded && !hello.contains_key("setName") {
            return Err(StoreError::failed(
                "this mongod is in no replica set, and so has no transactions; start it with --replSet",
            ));
        }
        Ok(Self { client, database, is_sharded, turns })
    }

    /// A call that is dropped half-way can leave the driver inconsistent, and callers do give up.
    /// So each runs to its end as a task. Callers queue first, so that such tasks cannot pile up.
    async fn with<T: Send + 'static>(
        &self,
        call: impl Future<Output = Result<T, StoreError>> + Send + 'static,
    ) -> Result<T, StoreError> {
        let turn = self.turns.clone().acquire_owned().await.map_err(StoreError::failed)?;
        let task = tokio::spawn(async move {
            let _turn = turn;
            call.await
        });
        task.await.map_err(StoreError::failed)?
    }

    fn collection(&self, table: Table) -> Collection<Document> {
        self.database.collection(table.0)
    }

    async fn apply_all(&self, writes: Vec<(Table, Write)>) -> Result<(), StoreError> {
        let mut session = self.client.start_session().await?;
        // One write is atomic as it is.
        let is_transaction = writes.len() > 1;
        if is_transaction {
            session.start_transaction().await?;
        }
        // On an early return, dropping the session aborts its transaction.
        for (table, write) in writes {
            self.apply(&mut session, table, write).await?;
        }
        if is_transaction {
            session.commit_transaction().await?;
        }
        Ok(())
    }

    async fn apply(
        &self,
        session: &mut ClientSession,
        table: Table,
        write: Write,
    ) -> Result<(), StoreError> {
        let collection = self.collection(table);
        let matched = match write {
            Write::Insert(row) => {
                collection.insert_one(write_row(row)?).session(session).await.map(|_| 1)?
            }
            Write::Replace { row, version } => {
                let filter = doc! { "_id": &row.id, "version": version };
                collection
                    .replace_one(filter, write_row(row)?)
                    .session(session)
                    .await?
                    .matched_count
            }
            Write::Delete { id, version } => {
                let filter = doc! { "_id": id, "version": version };
                collection.delete_one(filter).session(session).await?.deleted_count
            }
        };
        if matched == 1 { Ok(()) } else { Err(StoreError::Conflict) }
    }
}

#[async_trait]
impl Backend for Mongo {
    async fn schema_version(&self) -> Result<u32, StoreError> {
        let found = self.collection(SCHEMA).find_one(doc! { "_id": "schema" }).await?;
        let version = found.map(|found| found.get_i64("version")).transpose();
        Ok(version.map_err(StoreError::failed)?.unwrap_or(0) as u32)
    }

    async fn migrate(&self, changes: &[Change], version: u32) -> Result<(), StoreError> {
        for &Change::Create(Table(table), spread) in changes {
            let indexes = [
                doc! { "name": "by_list", "key": { "list": 1, "rank": 1, "_id": 1 },
                "partialFilterExpression": { "list": { "$exists": true } } },
                doc! { "name": "by_expiry", "key": { "expires_at_ms": 1 }, "sparse": true },
            ];
            let key = match spread {
                Spread::Nowhere => None,
                Spread::ById => Some(doc! { "_id": "hashed" }),
                Spread::ByList => Some(doc! { "list": "hashed" }),
            };
            if let Some(key) = key.filter(|_| self.is_sharded) {
                let name = format!("{}.{table}", self.database.name());
                let shard = doc! { "shardCollection": name, "key": key };
                self.client.database("admin").run_command(shard).await?;
            }
            let create = doc! { "createIndexes": table, "indexes": indexes.to_vec() };
            self.database.run_command(create).await?;
        }
        let raise = doc! { "$max": { "version": i64::from(version) } };
        self.collection(SCHEMA).update_one(doc! { "_id": "schema" }, raise).upsert(true).await?;
        Ok(())
    }

    async fn get(&self, table: Table, id: &str) -> Result<Option<Row>, StoreError> {
        let (collection, filter) = (self.collection(table), doc! { "_id": id });
        self.with(async move { collection.find_one(filter).await?.map(read_row).transpose() }).await
    }

    async fn list(&self, table: Table, query: Query) -> Result<Vec<Row>, StoreError> {
        let ranks = doc! { "$gte": *query.ranks.start(), "$lte": *query.ranks.end() };
        let order = if query.is_descending { -1 } else { 1 };
        let collection = self.collection(table);
        self.with(async move {
            let find = collection.find(doc! { "list": query.list, "rank": ranks });
            let cursor = find.sort(doc! { "rank": order, "_id": order }).limit(query.limit.into());
            cursor.await?.try_collect::<Vec<_>>().await?.into_iter().map(read_row).collect()
        })
        .await
    }

    async fn commit(&self, writes: Vec<(Table, Write)>) -> Result<(), StoreError> {
        let this = self.clone();
        self.with(async move { this.apply_all(writes).await }).await
    }

    async fn sweep(&self, table: Table, now_ms: i64) -> Result<(), StoreError> {
        let (collection, expired) =
            (self.collection(table), doc! { "expires_at_ms": { "$lte": now_ms } });
        self.with(async move { Ok(collection.delete_many(expired).await.map(drop)?) }).await
    }
}

fn write_row(row: Row) -> Result<Document, StoreError> {
    let body = match row.body {
        Body::Json(value) => bson::serialize_to_bson(&value).map_err(StoreError::failed)?,
        Body::Bytes(bytes) => Binary { subtype: BinarySubtype::Generic, bytes }.into(),
    };
    let mut document = doc! { "_id": row.id, "version": row.version, "body": body };
    if let Some((list, rank)) = row.listed {
        document.extend(doc! { "list": list, "rank": rank });
    }
    if let Some(at) = row.expires_at_ms {
        document.insert("expires_at_ms", at);
    }
    Ok(document)
}

fn read_row(mut document: Document) -> Result<Row, StoreError> {
    let body = match document.remove("body").unwrap_or_default() {
        Bson::Binary(binary) => Body::Bytes(binary.bytes),
        body => Body::Json(bson::deserialize_from_bson(body).map_err(StoreError::failed)?),
    };
    Ok(Row {
        id: document.get_str("_id").map_err(StoreError::failed)?.into(),
        version: document.get_i64("version").map_err(StoreError::failed)?,
        listed: document.get_str("list").ok().map(Into::into).zip(document.get_i64("rank").ok()),
        expires_at_ms: document.get_i64("expires_at_ms").ok(),
        body,
    })
}

impl From<Error> for StoreError {
    fn from(error: Error) -> Self {
        match &*error.kind {
            ErrorKind::Write(WriteFailure::WriteError(write)) if write.code == DUPLICATE_KEY => {
                Self::Conflict
            }
            ErrorKind::Command(_) if error.contains_label(TRANSIENT_TRANSACTION_ERROR) => {
                Self::Conflict
            }
            kind => Self::failed(kind),
        }
    }
}
