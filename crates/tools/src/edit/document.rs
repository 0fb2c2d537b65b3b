//! A map, its history and its file.

use std::collections::VecDeque;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use midlane_content::{Map, internal::decode};

use super::draft::Draft;
use crate::disk;

/// The most edits that can be undone.
const MOST_UNDOS: usize = 1000;

/// A draft that is known to make a map.
#[derive(Clone)]
pub(super) struct Version {
    pub(super) draft: Draft,
    pub(super) text: String,
    pub(super) map: Map,
}

impl Version {
    pub(super) fn of(draft: Draft) -> Result<Self, String> {
        let (text, map) = draft.write().map_err(|error| error.cause().to_owned())?;
        Ok(Self { draft, text, map })
    }

    fn read(path: &Path, bytes: &[u8]) -> Result<Self, String> {
        let draft = decode(bytes).and_then(|text| Draft::parse(&text));
        Self::of(draft.map_err(|error| error.in_file(path.display()).to_string())?)
    }
}

pub(super) struct Document {
    path: PathBuf,
    now: Version,
    undos: VecDeque<Draft>,
    redos: Vec<Draft>,
    /// The file as it was opened: while the map is that one, so are the bytes, however laid out.
    opened: Option<(String, Vec<u8>)>,
    /// What the file held when it was last read or written.
    on_disk: Option<Vec<u8>>,
}

impl Document {
    /// Opens the map at `path`, or starts one if there is no such file. Work that was never saved
    /// comes back as an edit that can be undone; the message says so.
    pub(super) fn open(path: &Path) -> Result<(Self, Option<String>), String> {
        let on_disk = read_if_there(path)?;
        let now = match &on_disk {
            Some(bytes) => Version::read(path, bytes)?,
            None if path
                .parent()
                .is_some_and(|dir| !dir.as_os_str().is_empty() && !dir.is_dir()) =>
            {
                return Err(format!("{}: there is no such folder", path.display()));
            }
            None => {
                Version::of(Draft::blank(&path.file_stem().unwrap_or_default().to_string_lossy()))?
            }
        };
        let opened = on_disk.clone().map(|bytes| (now.text.clone(), bytes));
        let (undos, redos) = (VecDeque::new(), Vec::new());
        let mut document = Self { path: path.into(), now, undos, redos, opened, on_disk };
        let rescue = document.rescue_path();
        let Some(bytes) = read_if_there(&rescue)? else { return Ok((document, None)) };
        let rescued = Version::read(&rescue, &bytes).map_err(|cause| {
            format!("{cause}\nThat file holds unsaved work; mend or delete it.")
        })?;
        if !document.commit(rescued) {
            return Ok((document, None));
        }
        let mut message = String::from("Unsaved work is back. Undo gives the saved map.");
        let changed_at = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
        if changed_at(path) > changed_at(&rescue) {
            // The work was not made on this version, so a save must keep it as another program's.
            document.on_disk = None;
            message += " That has changed since; saving keeps a copy of it.";
        }
        Ok((document, Some(message)))
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn now(&self) -> &Version {
        &self.now
    }

    /// Makes `next` the map, as one edit. False if it is the map already.
    pub(super) fn commit(&mut self, next: Version) -> bool {
        let is_new = next.draft != self.now.draft;
        if is_new {
            self.undos.drain(..(self.undos.len() + 1).saturating_sub(MOST_UNDOS));
            self.undos.push_back(std::mem::replace(&mut self.now, next).draft);
            self.redos.clear();
        }
        is_new
    }

    pub(super) fn undo(&mut self) -> bool {
        let left = self.undos.pop_back().map(|draft| self.go_to(draft));
        left.map(|left| self.redos.push(left)).is_some()
    }

    pub(super) fn redo(&mut self) -> bool {
        let left = self.redos.pop().map(|draft| self.go_to(draft));
        left.map(|left| self.undos.push_back(left)).is_some()
    }

    pub(super) fn is_saved(&self) -> bool {
        self.on_disk.as_deref() == Some(self.bytes())
    }

    /// Writes the file. If another program has changed it meanwhile, that version is kept beside
    /// it, and the path of the copy is returned.
    pub(super) fn save(&mut self) -> Result<Option<PathBuf>, String> {
        let theirs =
            read_if_there(&self.path)?.filter(|found| Some(found) != self.on_disk.as_ref());
        let copy = theirs.map(|theirs| {
            let names = (1..).map(|number| self.path.with_added_extension(format!("{number}.bak")));
            let copy = { names }.find(|name| !name.exists()).expect("numbers do not run out");
            disk::write(&copy, &theirs).map(|()| copy)
        });
        let copy = copy.transpose()?;
        disk::write(&self.path, self.bytes())?;
        self.on_disk = Some(self.bytes().to_vec());
        self.keep_safe().map(|()| copy)
    }

    /// Puts unsaved work where the next [`open`](Self::open) finds it.
    pub(super) fn keep_safe(&self) -> Result<(), String> {
        let rescue = self.rescue_path();
        if !self.is_saved() {
            return disk::write(&rescue, self.now.text.as_bytes());
        }
        match fs::remove_file(&rescue) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(format!("cannot remove {}: {error}", rescue.display()))
            }
            _ => Ok(()),
        }
    }

    fn go_to(&mut self, draft: Draft) -> Draft {
        let version = Version::of(draft).expect("it was a map when it was committed");
        std::mem::replace(&mut self.now, version).draft
    }

    fn bytes(&self) -> &[u8] {
        let unchanged = self.opened.as_ref().filter(|(text, _)| *text == self.now.text);
        unchanged.map_or(self.now.text.as_bytes(), |(_, bytes)| bytes)
    }

    fn rescue_path(&self) -> PathBuf {
        self.path.with_added_extension("unsaved")
    }
}

fn read_if_there(path: &Path) -> Result<Option<Vec<u8>>, String> {
    match disk::read(path, midlane_content::internal::MOST_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| format!("{}: {error}", path.display())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_1001_edits_the_first_cannot_be_undone() {
        let folder = tempfile::tempdir().unwrap();
        let (mut document, _) = Document::open(&folder.path().join("map.toml")).unwrap();
        for number in 1..=1001 {
            assert!(document.commit(Version::of(Draft::blank(&format!("edit-{number}"))).unwrap()));
        }
        assert!((0..1000).all(|_| document.undo()));
        assert!(!document.undo());
        assert_eq!(document.now().map.name, "edit-1");
    }
}
