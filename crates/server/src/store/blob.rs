//! Files, such as replays and bundles, cut into rows.

use std::io::SeekFrom;
use std::ops::Range;

use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncSeekExt};

use super::backend::{Body, Row, Write};
use super::{Store, StoreError, Table, in_time, is_live, new_version};

/// Every chunk but the last is this long, and the last is shorter. It is small because each thread
/// that has written one keeps the memory of its several copies.
pub(super) const CHUNK_BYTES: usize = 256 << 10;

impl Store {
    /// Keeps bytes under a name that never stands for any others, so it may be repeated.
    pub(crate) async fn put_blob(
        &self,
        name: &str,
        bytes: &[u8],
        expires_at_ms: Option<u64>,
    ) -> Result<(), StoreError> {
        for span in chunks(bytes.len()) {
            self.put_chunk(name, span.start, bytes[span].into(), expires_at_ms).await?;
        }
        Ok(())
    }

    /// As [`Self::put_blob`], with only one chunk in memory at a time.
    pub(crate) async fn put_file(
        &self,
        name: &str,
        mut file: File,
        expires_at_ms: Option<u64>,
    ) -> Result<(), StoreError> {
        let unreadable = |error| StoreError::failed(format_args!("cannot read {name}: {error}"));
        for span in chunks(file.metadata().await.map_err(unreadable)?.len() as usize) {
            let mut chunk = vec![0; span.len()];
            file.seek(SeekFrom::Start(span.start as u64)).await.map_err(unreadable)?;
            file.read_exact(&mut chunk).await.map_err(unreadable)?;
            self.put_chunk(name, span.start, chunk, expires_at_ms).await?;
        }
        Ok(())
    }

    pub(crate) async fn blob(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let mut bytes = Vec::new();
        loop {
            let row = self.row(Table::BLOBS, &chunk_id(name, bytes.len())).await?.filter(is_live);
            let Some(Body::Bytes(chunk)) = row.map(|row| row.body) else { return Ok(None) };
            bytes.extend(&chunk);
            if chunk.len() != CHUNK_BYTES {
                return Ok(Some(bytes));
            }
        }
    }

    async fn put_chunk(
        &self,
        name: &str,
        offset: usize,
        bytes: Vec<u8>,
        expires_at_ms: Option<u64>,
    ) -> Result<(), StoreError> {
        let id = chunk_id(name, offset);
        let row = Row {
            id: id.clone(),
            version: new_version(),
            listed: None,
            expires_at_ms: expires_at_ms.map(|at| at as i64),
            body: Body::Bytes(bytes),
        };
        match in_time(self.0.commit(vec![(Table::BLOBS, Write::Insert(row))])).await {
            // The row that was in the way may not be durable yet.
            Err(StoreError::Conflict) if self.row(Table::BLOBS, &id).await?.is_some() => Ok(()),
            written => written,
        }
    }
}

/// Backwards, so that a reader who finds the first chunk finds them all.
fn chunks(length: usize) -> impl Iterator<Item = Range<usize>> {
    let starts = (0..=length / CHUNK_BYTES).rev().map(|index| index * CHUNK_BYTES);
    starts.map(move |start| start..length.min(start + CHUNK_BYTES))
}

fn chunk_id(name: &str, offset: usize) -> String {
    format!("{name}/{}", offset / CHUNK_BYTES)
}
