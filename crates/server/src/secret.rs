//! The cluster's one secret, and what is made of it.

use midlane_link::Issuer;
use midlane_net::internal::random_bytes;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::store::{Record, Store, StoreError, Table};

/// The first server to use a store draws it. So to be in the cluster is to have the store.
#[derive(Serialize, Deserialize)]
pub(crate) struct Secret {
    #[serde(with = "hex")]
    seed: [u8; 32],
}

impl Record for Secret {
    const TABLE: Table = Table::SETTINGS;
}

impl Secret {
    pub(crate) async fn of(store: &Store) -> Result<Self, StoreError> {
        let find_or_draw = |tx: crate::store::Transaction| async move {
            Ok(tx.get("secret").await?.unwrap_or_else(|| {
                let secret = Self { seed: random_bytes() };
                tx.put("secret", &secret);
                secret
            }))
        };
        store.transact(find_or_draw).await
    }

    pub(crate) fn issuer(&self) -> Issuer {
        Issuer::from_seed(self.seed)
    }

    /// What a lobby shows a match node.
    pub(crate) fn node_token(&self) -> String {
        digest(&[b"node token", &self.seed[..]].concat())
    }
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Compares in a time that tells nothing of either, not even a length.
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    Sha256::digest(one)[..].ct_eq(&Sha256::digest(other)[..]).into()
}

/// `N` random bytes, as text.
pub(crate) fn random_id<const N: usize>() -> String {
    hex::encode(random_bytes::<N>())
}
