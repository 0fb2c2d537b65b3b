//! All of a game's content, by path.

use std::{collections::BTreeMap, sync::Arc};

use serde::de::DeserializeOwned;
use twox_hash::XxHash3_64;

use crate::{Error, Errors, document, text};

/// The files that a game is loaded from, under paths such as `heroes/bajie.toml`.
///
/// They may be built in, read from a folder or opened from a bundle: the game cannot tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Files {
    /// A server-only script is there without its text on a client.
    pub(crate) bodies: BTreeMap<String, Option<Arc<[u8]>>>,
    /// The hash of the sources, if these were made from them for clients.
    pub(crate) origin: Option<u64>,
}

impl Files {
    /// The most files in a game's content.
    pub const MAX_FILES: usize = 4096;
    /// The most bytes in all their paths and contents: 15 MiB.
    pub const MAX_BYTES: usize = 15 << 20;

    /// The extensions of models and their parts, which are kept as they are. All else is text.
    #[doc(hidden)]
    pub const BINARY: &[&str] = &["glb", "bin", "png", "jpg", "jpeg", "gltf"];

    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds or replaces a file. In text, UTF-16, byte order marks, `\r\n` and `\` in the path are undone.
    pub fn insert(&mut self, path: &str, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        let path = path.replace('\\', "/");
        let body: Vec<u8> = match path.rsplit_once('.') {
            Some((_, extension)) if Self::BINARY.contains(&extension) => bytes.as_ref().into(),
            _ => text::decode(bytes.as_ref()).map_err(|error| error.in_file(&path))?.into_bytes(),
        };
        let others = self.bodies.iter().filter(|(other, _)| **other != path);
        let sizes = others.map(|(path, body)| path.len() + body.as_deref().map_or(0, <[u8]>::len));
        let (count, size) =
            sizes.fold((1, path.len() + body.len()), |(n, sum), size| (n + 1, sum + size));
        if count > Self::MAX_FILES || size > Self::MAX_BYTES {
            return Err(Self::too_much().in_file(path));
        }
        self.bodies.insert(path, Some(body.into()));
        self.origin = None;
        Ok(())
    }

    pub(crate) fn too_much() -> Error {
        let (files, bytes) = (Self::MAX_FILES, Self::MAX_BYTES);
        Error::new(format_args!("content has at most {files} files and {bytes} bytes in all"))
    }

    /// Takes a file out, and says whether it was there.
    pub fn remove(&mut self, path: &str) -> bool {
        self.origin = None;
        self.bodies.remove(path).is_some()
    }

    /// Every path, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.bodies.keys().map(String::as_str)
    }

    /// The text of a file.
    pub fn text(&self, path: &str) -> Result<&str, Error> {
        str::from_utf8(self.bytes(path)?).map_err(|_| Error::new("this is not text").in_file(path))
    }

    /// The bytes of a file.
    pub fn bytes(&self, path: &str) -> Result<&[u8], Error> {
        match self.bodies.get(path) {
            Some(Some(body)) => Ok(body),
            Some(None) => Err(Error::new("only a server has this script").in_file(path)),
            None => Err(Error::unknown("file", path, self.paths())),
        }
    }

    /// Reads a TOML file into a type of the game's own, as [`read`](crate::read) does, but goes on
    /// past misspelt keys, and reports each.
    pub fn read<T: DeserializeOwned>(&self, path: &str) -> Result<T, Errors> {
        let mut errors = Errors::default();
        let value = document::read_on(self.text(path)?, |error| errors.push(error.in_file(path)));
        value.filter(|_| errors.is_empty()).ok_or(errors)
    }

    /// Whether `path` names a script that clients never get: it ends in `.server.rhai`.
    pub fn is_server_only(path: &str) -> bool {
        path.ends_with(".server.rhai")
    }

    /// Whether `path` is a server-only script and this is a client's copy.
    pub fn is_withheld(&self, path: &str) -> bool {
        matches!(self.bodies.get(path), Some(None))
    }

    /// The copy that clients get, with the same [`hash`](Self::hash). Server-only scripts are
    /// withheld, and `rewrite` may give another text for any other path and text.
    pub fn for_clients(&self, mut rewrite: impl FnMut(&str, &str) -> Option<String>) -> Self {
        let copy = |(path, body): (&String, &Option<Arc<[u8]>>)| {
            let body = body.clone().filter(|_| !Self::is_server_only(path));
            let rewritten =
                body.as_ref().and_then(|body| rewrite(path, str::from_utf8(body).ok()?));
            (path.clone(), rewritten.map(|text| text.as_bytes().into()).or(body))
        };
        Self { bodies: self.bodies.iter().map(copy).collect(), origin: Some(self.hash()) }
    }

    /// A hash of what the files say. A TOML file's comments and layout do not change it.
    pub fn hash(&self) -> u64 {
        self.origin.unwrap_or_else(|| {
            let each = self.bodies.iter().flat_map(|(path, body)| {
                let text = self.text(path).ok();
                let meaning =
                    text.filter(|_| path.ends_with(".toml")).and_then(|it| document::hash(it).ok());
                let plain = text.map(|text| text.trim_end().as_bytes()).or(body.as_deref());
                let plain = || XxHash3_64::oneshot(plain.unwrap_or_default());
                [XxHash3_64::oneshot(path.as_bytes()), meaning.unwrap_or_else(plain)]
            });
            XxHash3_64::oneshot(&each.flat_map(u64::to_le_bytes).collect::<Vec<_>>())
        })
    }
}
