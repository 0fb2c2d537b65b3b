//! The folder in which replays grow, and results wait for the store.
//!
//! A match has `ID.replay`, and once it has ended, `ID.result`. Both go when the store has them.
//! Whichever process next opens the folder delivers what an earlier one left.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};

use crate::clock::{ms, unix_ms};
use crate::ledger::{Ended, settle};
use crate::lock;
use crate::records::Match;
use crate::store::{Store, StoreError};

/// A file this old that has no result is left from a crash.
const ORPHANED: Duration = Duration::from_secs(24 * 3600);
const DELIVERIES_AT_ONCE: usize = 8;

/// What to do for one match.
pub(super) enum Entry {
    Replay(String, Vec<u8>),
    Result(Ended),
    /// It gets no result.
    Forget(String),
}

/// A result as a file.
#[derive(Serialize, Deserialize)]
#[serde(tag = "format")]
enum Filed {
    #[serde(rename = "1")]
    V1(Ended),
}

#[derive(Clone)]
pub(crate) struct Spool(Arc<Folder>);

struct Folder {
    path: PathBuf,
    keep_replays: Duration,
    /// Here too, so that a full disk does not keep a result from the store.
    results: Mutex<BTreeMap<String, Ended>>,
    /// The running matches whose replays have lost some bytes, and so get no more.
    broken: Mutex<BTreeSet<String>>,
}

impl Spool {
    pub(crate) fn open(path: PathBuf, keep_replays: Duration) -> io::Result<Self> {
        fs::create_dir_all(&path)?;
        let mut results = BTreeMap::new();
        for file in fs::read_dir(&path)? {
            let file = file?.path();
            let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();
            if file.extension().is_some_and(|kind| kind == "result") {
                match fs::read(&file).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)) {
                    Ok(Filed::V1(ended)) => drop(results.insert(ended.record.id.clone(), ended)),
                    Err(error) => {
                        tracing::error!(?file, %error, "a result is damaged, or from a newer build; it is kept")
                    }
                }
            } else if age() > Some(ORPHANED) && !file.with_extension("result").exists() {
                fs::remove_file(file).ok();
            }
        }
        let (results, broken) = (Mutex::new(results), Mutex::default());
        Ok(Self(Arc::new(Folder { path, keep_replays, results, broken })))
    }

    pub(super) fn waiting(&self) -> u64 {
        lock(&self.0.results).len() as u64
    }

    /// Returns once any result among them is on the disk.
    pub(super) async fn write(&self, entries: Vec<Entry>) {
        if !entries.is_empty() {
            let folder = self.0.clone();
            let write = move || entries.into_iter().for_each(|entry| folder.write(entry));
            tokio::task::spawn_blocking(write).await.ok();
        }
    }

    /// Hands the store what is waiting. One that it will not take holds no other back.
    pub(super) async fn deliver(&self, store: &Store) -> Result<(), StoreError> {
        let waiting: Vec<_> = lock(&self.0.results).values().cloned().collect();
        let deliveries = stream::iter(waiting).map(|ended| self.deliver_one(store, ended));
        let done: Vec<_> = deliveries.buffer_unordered(DELIVERIES_AT_ONCE).collect().await;
        done.into_iter().collect()
    }

    async fn deliver_one(&self, store: &Store, ended: Ended) -> Result<(), StoreError> {
        let (ended, id) = (&ended, &ended.record.id);
        // The replay first, so that whoever sees the result can have it.
        if let Ok(replay) = tokio::fs::File::open(self.0.file(id, "replay")).await {
            let expires_at_ms = unix_ms() + ms(self.0.keep_replays);
            store.put_file(&Match::replay_name(id), replay, Some(expires_at_ms)).await?;
        }
        store.transact(|tx| async move { settle(&tx, ended.clone()).await }).await?;
        for kind in ["replay", "result"] {
            // One that stays is delivered again, to no effect.
            tokio::fs::remove_file(self.0.file(id, kind)).await.ok();
        }
        lock(&self.0.results).remove(id);
        Ok(())
    }
}

impl Folder {
    fn file(&self, id: &str, kind: &str) -> PathBuf {
        self.path.join(format!("{id}.{kind}"))
    }

    fn write(&self, entry: Entry) {
        match entry {
            Entry::Replay(id, _) if lock(&self.broken).contains(&id) => {}
            Entry::Replay(id, bytes) => {
                let file = File::options().create(true).append(true).open(self.file(&id, "replay"));
                if let Err(error) = file.and_then(|mut file| file.write_all(&bytes)) {
                    tracing::error!(id, %error, "cannot write a replay; it ends here");
                    lock(&self.broken).insert(id);
                }
            }
            Entry::Result(ended) => {
                let id = ended.record.id.clone();
                if let Err(error) =
                    write_durably(&self.file(&id, "result"), &Filed::V1(ended.clone()))
                {
                    tracing::error!(id, %error, "cannot write a result; it waits in memory only");
                }
                lock(&self.broken).remove(&id);
                lock(&self.results).insert(id, ended);
            }
            Entry::Forget(id) => {
                fs::remove_file(self.file(&id, "replay")).ok();
                lock(&self.broken).remove(&id);
            }
        }
    }
}

/// A crash leaves all of the file, or none.
fn write_durably(path: &Path, result: &Filed) -> io::Result<()> {
    let draft = path.with_extension("draft");
    let mut file = File::create(&draft)?;
    file.write_all(&serde_json::to_vec(result)?)?;
    file.sync_all()?;
    drop(file);
    fs::rename(draft, path)?;
    // Only Unix lets a folder be opened, and needs it for the new name to last.
    path.parent().filter(|_| cfg!(unix)).map_or(Ok(()), |folder| File::open(folder)?.sync_all())
}
