//! All of a game's content, by path.

use std::{collections::BTreeMap, sync::Arc};

use serde::de::DeserializeOwned;
use twox_hash::XxHash3_64;

use crate::{Error, document, text};

/// The text files that a game is loaded from, under paths such as `heroes/bajie.toml`.
///
/// They may be built in, read from a folder or opened from a bundle: the game cannot tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files {
    /// A server-only script is there without its text on a client.
    pub(crate) texts: BTreeMap<String, Option<Arc<str>>>,
    /// The hash of the sources, if these were made from them for clients.
    pub(crate) origin: Option<u64>,
}

impl Files {
    /// The most files in a game's content.
    pub const MOST: usize = 4096;
    /// The most bytes in all their paths and texts: 15 MiB.
    pub const MOST_BYTES: usize = 15 << 20;

    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file. UTF-16, byte order marks, `\r\n` and `\` in the path are undone.
    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        let path = path.replace('\\', "/");
        let text = text::decode(bytes.as_ref()).map_err(|error| error.in_file(&path))?;
        let others = self.texts.iter().filter(|(other, _)| **other != path);
        let sizes = others.map(|(path, text)| path.len() + text.as_deref().map_or(0, str::len));
        let (count, size) =
            sizes.fold((1, path.len() + text.len()), |(n, sum), size| (n + 1, sum + size));
        if count > Self::MOST || size > Self::MOST_BYTES {
            let (files, bytes) = (Self::MOST, Self::MOST_BYTES);
            let cause = format!("content has at most {files} files and {bytes} bytes in all");
            return Err(Error::new(cause).in_file(path));
        }
        self.texts.insert(path, Some(text.into()));
        self.origin = None;
        Ok(())
    }

    /// Takes a file out, and says whether it was there.
    pub fn remove(&mut self, path: &str) -> bool {
        self.origin = None;
        self.texts.remove(path).is_some()
    }

    /// Every path, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.texts.keys().map(String::as_str)
    }

    /// The text of a file.
    pub fn text(&self, path: &str) -> Result<&str, Error> {
        match self.texts.get(path) {
            Some(Some(text)) => Ok(text),
            Some(None) => Err(Error::new("only a server has this script").in_file(path)),
            None => Err(Error::unknown("file", path, self.paths())),
        }
    }

    /// Reads a TOML file into a type of the game's own, as [`read`](crate::read) does.
    pub fn read<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        document::read(self.text(path)?).map_err(|error| error.in_file(path))
    }

    /// Whether `path` names a script that clients never get: it ends in `.server.rhai`.
    pub fn is_server_only(path: &str) -> bool {
        path.ends_with(".server.rhai")
    }

    /// Whether `path` is a server-only script and this is a client's copy.
    pub fn is_withheld(&self, path: &str) -> bool {
        matches!(self.texts.get(path), Some(None))
    }

    /// The copy that clients get, with the same [`hash`](Self::hash). Server-only scripts are
    /// withheld, and `rewrite` may give another text for any other path and text.
    pub fn for_clients(&self, mut rewrite: impl FnMut(&str, &str) -> Option<String>) -> Self {
        let copy = |(path, text): (&String, &Option<Arc<str>>)| {
            let text = text.as_ref().filter(|_| !Self::is_server_only(path));
            (path.clone(), text.map(|text| rewrite(path, text).map_or(text.clone(), Into::into)))
        };
        Self { texts: self.texts.iter().map(copy).collect(), origin: Some(self.hash()) }
    }

    /// A hash of what the files say. A TOML file's comments and layout do not change it.
    pub fn hash(&self) -> u64 {
        self.origin.unwrap_or_else(|| {
            let hash = |text: &str| XxHash3_64::oneshot(text.as_bytes());
            let each = self.texts.iter().flat_map(|(path, text)| {
                let text = text.as_deref().unwrap_or_default();
                let meaning = path.ends_with(".toml").then(|| document::hash(text).ok()).flatten();
                [hash(path), meaning.unwrap_or_else(|| hash(text.trim_end()))]
            });
            XxHash3_64::oneshot(&each.flat_map(u64::to_le_bytes).collect::<Vec<_>>())
        })
    }
}
