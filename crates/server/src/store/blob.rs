//! Files, such as replays and bundles, cut into rows.

use super::backend::{Body, Row, Write};
use super::{Store, StoreError, Table, in_time, is_live, new_version};

/// Every chunk but the last is this long, and the last is shorter.
pub(super) const CHUNK_BYTES: usize = 1 << 20;

impl Store {
    /// Keeps bytes under a name that never stands for any others, so it may be repeated.
    pub(crate) async fn put_blob(
        &self,
        name: &str,
        bytes: &[u8],
        expires_at_ms: Option<u64>,
    ) -> Result<(), StoreError> {
        // Backwards, so that a reader who finds the first chunk finds them all.
        for index in (0..=bytes.len() / CHUNK_BYTES).rev() {
            let chunk = &bytes[index * CHUNK_BYTES..bytes.len().min((index + 1) * CHUNK_BYTES)];
            let id = format!("{name}/{index}");
            let row = Row {
                id: id.clone(),
                version: new_version(),
                listed: None,
                expires_at_ms: expires_at_ms.map(|at| at as i64),
                body: Body::Bytes(chunk.into()),
            };
            match in_time(self.0.commit(vec![(Table::BLOBS, Write::Insert(row))])).await {
                // The row that was in the way may not be durable yet.
                Err(StoreError::Conflict) if self.row(Table::BLOBS, &id).await?.is_some() => {}
                written => written?,
            }
        }
        Ok(())
    }

    pub(crate) async fn blob(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let mut bytes = Vec::new();
        loop {
            let id = format!("{name}/{}", bytes.len() / CHUNK_BYTES);
            let row = self.row(Table::BLOBS, &id).await?.filter(is_live);
            let Some(Body::Bytes(chunk)) = row.map(|row| row.body) else { return Ok(None) };
            bytes.extend(&chunk);
            if chunk.len() != CHUNK_BYTES {
                return Ok(Some(bytes));
            }
        }
    }
}
