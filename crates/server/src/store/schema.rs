//! The tables, and the migrations that lead to them.

use super::backend::{Backend, StoreError};

/// The name of a table or a collection. It is never a user's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Table(pub(super) &'static str);

impl Table {
    pub(crate) const PLAYERS: Self = Self("players");
    pub(crate) const LOGINS: Self = Self("logins");
    pub(crate) const PARTIES: Self = Self("parties");
    pub(crate) const QUEUE: Self = Self("queue");
    pub(crate) const MATCHES: Self = Self("matches");
    pub(crate) const HISTORY: Self = Self("history");
    pub(crate) const DEFENCES: Self = Self("defences");
    pub(crate) const BATTLES: Self = Self("battles");
    pub(crate) const NODES: Self = Self("nodes");
    pub(crate) const SETTINGS: Self = Self("settings");
    pub(crate) const BLOBS: Self = Self("blobs");
}

/// How a sharded database spreads a table.
#[derive(Clone, Copy)]
pub(super) enum Spread {
    /// It is small, and read as a whole.
    Nowhere,
    ById,
    /// Its rows are only added and listed.
    ByList,
}

#[derive(Clone, Copy)]
pub(super) enum Change {
    Create(Table, #[cfg_attr(not(feature = "mongodb"), expect(dead_code))] Spread),
}

/// A schema's version is the number of these that have been applied. Never edit one that has been
/// released: add another. A new field in a record needs none, only a default.
pub(super) const MIGRATIONS: &[&[Change]] = &[&[
    Change::Create(Table::PLAYERS, Spread::ById),
    Change::Create(Table::LOGINS, Spread::ById),
    Change::Create(Table::PARTIES, Spread::ById),
    Change::Create(Table::QUEUE, Spread::Nowhere),
    Change::Create(Table::MATCHES, Spread::ById),
    Change::Create(Table::HISTORY, Spread::ByList),
    Change::Create(Table::DEFENCES, Spread::ById),
    Change::Create(Table::BATTLES, Spread::ById),
    Change::Create(Table::NODES, Spread::Nowhere),
    Change::Create(Table::SETTINGS, Spread::Nowhere),
    Change::Create(Table::BLOBS, Spread::ById),
]];

pub(super) fn tables() -> impl Iterator<Item = Table> {
    MIGRATIONS.iter().copied().flatten().map(|&Change::Create(table, _)| table)
}

pub(super) async fn migrate(
    backend: &dyn Backend,
    migrations: &[&[Change]],
) -> Result<(), StoreError> {
    let (found, known) = (backend.schema_version().await?, migrations.len() as u32);
    if found > known {
        return Err(StoreError::failed(format_args!(
            "its schema is version {found}, and this build knows only up to {known}; run a newer build"
        )));
    }
    for version in found + 1..=known {
        backend.migrate(migrations[version as usize - 1], version).await?;
        tracing::info!(version, "migrated the store");
    }
    Ok(())
}
