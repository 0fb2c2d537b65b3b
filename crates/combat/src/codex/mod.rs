//! Heroes, units, things and statuses, as their files describe them.

mod ability;
mod hero;
mod ids;
mod kind;
mod load;
mod section;
mod status;

use core::ops::Index;
use std::sync::Arc;

use midlane_content::{Error, Errors, Files};
use midlane_world::hash_bytes;

pub(crate) use self::{
    ability::Affects, ids::Names, kind::Hits, section::choose, status::Stacking,
};
pub use self::{
    ability::{Ability, Aiming, Hint, Shape},
    kind::{Class, Kind, KindDef},
    status::{StatusDef, StatusId},
};
use crate::{
    Slot,
    script::{self, Folding, Script},
};

/// All that the kit knows of a game's content. Index it with a [`Kind`] or a [`StatusId`].
///
/// An id that it does not know, as after a swap of content, gives a definition that does nothing.
pub struct Codex {
    names: Arc<Names>,
    kinds: ids::Table<KindDef>,
    statuses: ids::Table<StatusDef>,
    heroes: Vec<Kind>,
    scripts: Vec<Arc<Script>>,
    hash: u64,
}

impl Codex {
    /// Reads `units.toml` if there is one, and each `heroes/NAME.toml` with its `NAME.rhai` and
    /// `NAME.server.rhai`. It reports every fault that it finds.
    pub fn load(files: &Files) -> Result<Self, Errors> {
        load::codex(files, Folding::On)
    }

    /// As [`load`](Self::load), with constants looked up as scripts run: a baseline for benchmarks.
    #[doc(hidden)]
    pub fn load_unfolded(files: &Files) -> Result<Self, Errors> {
        load::codex(files, Folding::Off)
    }

    /// A hash of all the files and of the scripts' language: the answer to `Game::content_hash`.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The `files` that this was loaded from, as clients get them: the answer to
    /// `Game::client_files`. Scripts lose their comments, layout and names, and behave the same.
    pub fn client_files(&self, files: &Files) -> Files {
        files.for_clients(|path, _| {
            self.scripts.iter().find(|script| script.path() == path).map(|it| it.stripped())
        })
    }

    /// Each place at which a script has failed while running, once, with its file and line. They
    /// are also logged as warnings.
    pub fn failures(&self) -> Vec<Error> {
        self.scripts.iter().flat_map(|script| script.failures()).collect()
    }

    /// Every hero, in the order of their names.
    pub fn heroes(&self) -> &[Kind] {
        &self.heroes
    }

    /// Every hero, unit and thing.
    pub fn kinds(&self) -> impl Iterator<Item = &KindDef> {
        self.kinds.iter()
    }

    /// The hero, unit or thing of this name.
    pub fn find(&self, name: &str) -> Result<Kind, Error> {
        self.names.kind(name)
    }

    /// The status of this name.
    pub fn find_status(&self, name: &str) -> Result<StatusId, Error> {
        self.names.status(name)
    }

    /// What `kind` has in `slot`.
    #[inline]
    pub fn ability(&self, kind: Kind, slot: Slot) -> Option<&Ability> {
        match slot {
            Slot::Attack => Some(&self[kind].attack),
            _ => self[kind].abilities.get(slot.index()?),
        }
    }
}

impl Index<Kind> for Codex {
    type Output = KindDef;

    #[inline]
    fn index(&self, kind: Kind) -> &KindDef {
        self.kinds.get(kind.0)
    }
}

impl Index<StatusId> for Codex {
    type Output = StatusDef;

    #[inline]
    fn index(&self, status: StatusId) -> &StatusDef {
        self.statuses.get(status.0)
    }
}

fn identity(files: &Files) -> u64 {
    hash_bytes(&[&files.hash().to_le_bytes(), script::LANGUAGE.as_bytes()].concat())
}
