//! From names to the one-byte ids that the world stores.
//!
//! An id is a hash of its name, not its place in a list, so it keeps its meaning when content is
//! swapped in the middle of a match. It moves only if a name that comes before it takes its byte.

use std::collections::{BTreeMap, BTreeSet};

use midlane_content::Error;
use midlane_world::hash_bytes;

use super::{kind::Kind, status::StatusId};

/// Every id but zero, which names nothing.
const MOST: usize = 255;

#[derive(Default)]
pub(super) struct Ids(BTreeMap<String, u8>);

impl Ids {
    /// Gives `name` its id, or the next that is free.
    pub(super) fn add(&mut self, name: &str) -> Result<u8, Error> {
        if self.0.contains_key(name) {
            return Err(Error::new(format_args!(
                "{name:?} is already defined; choose another name"
            )));
        }
        let wanted = (hash_bytes(name.as_bytes()) % MOST as u64) as usize;
        let mut ids = (wanted..wanted + MOST).map(|place| (place % MOST + 1) as u8);
        let id = ids.find(|id| !self.0.values().any(|taken| taken == id));
        let id = id.ok_or_else(|| Error::new(format_args!("there is room for {MOST} of these")))?;
        self.0.insert(name.into(), id);
        Ok(id)
    }

    fn find(&self, what: &str, name: &str) -> Result<u8, Error> {
        self.0.get(name).copied().ok_or_else(|| Error::unknown(what, name, self.0.keys()))
    }
}

/// All that files and scripts can name.
#[derive(Default)]
pub(crate) struct Names {
    pub(super) kinds: Ids,
    pub(super) statuses: Ids,
    /// The kinds that a script can create.
    pub(super) things: BTreeSet<String>,
}

impl Names {
    pub(crate) fn kind(&self, name: &str) -> Result<Kind, Error> {
        self.kinds.find("kind", name).map(Kind)
    }

    pub(crate) fn thing(&self, name: &str) -> Result<Kind, Error> {
        match self.things.contains(name) {
            true => self.kind(name),
            false => Err(Error::unknown("thing", name, &self.things)),
        }
    }

    pub(crate) fn status(&self, name: &str) -> Result<StatusId, Error> {
        self.statuses.find("status", name).map(StatusId)
    }
}

/// Definitions by id. An unknown id finds the first, which is the default.
pub(super) struct Table<T> {
    places: [u8; MOST + 1],
    items: Vec<T>,
}

impl<T: Default> Table<T> {
    pub(super) fn new(entries: impl IntoIterator<Item = (u8, T)>) -> Self {
        let mut table = Self { places: [0; MOST + 1], items: vec![T::default()] };
        for (id, item) in entries {
            table.places[usize::from(id)] = table.items.len() as u8;
            table.items.push(item);
        }
        table
    }

    #[inline]
    pub(super) fn get(&self, id: u8) -> &T {
        &self.items[usize::from(self.places[usize::from(id)])]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter().skip(1)
    }
}
