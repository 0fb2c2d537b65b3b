//! A folder of content on a disk.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use midlane_content::{Error, Errors, Files};
use midlane_world::Game;

use crate::disk;

const TEXT: [&str; 2] = ["toml", "rhai"];
/// The most files and folders that are looked at, which also ends a loop of links.
const MOST_ENTRIES: usize = 50_000;

/// A file of content as it was last saved.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    /// Within the folder.
    path: PathBuf,
    size: u64,
    saved: Option<SystemTime>,
}

/// The TOML files, scripts and models in `dir` and below, in order. Hidden ones, which editors and file
/// managers leave about, are not content.
pub(crate) fn list(dir: &Path) -> Result<Vec<Entry>, String> {
    let (mut entries, mut folders, mut seen) = (Vec::new(), vec![PathBuf::new()], 0);
    while let Some(folder) = folders.pop() {
        let unreadable = |error| format!("cannot read {}: {error}", dir.join(&folder).display());
        for found in fs::read_dir(dir.join(&folder)).map_err(unreadable)? {
            let name = found.map_err(unreadable)?.file_name();
            seen += 1;
            if seen > MOST_ENTRIES {
                return Err(format!("{} holds over {MOST_ENTRIES} files", dir.display()));
            } else if name.as_encoded_bytes().starts_with(b".") {
                continue;
            }
            let path = folder.join(name);
            let about = fs::metadata(dir.join(&path)).ok();
            if about.as_ref().is_some_and(fs::Metadata::is_dir) {
                folders.push(path);
            } else if extension(&path).is_some() {
                let size = about.as_ref().map_or(0, fs::Metadata::len);
                let saved = about.and_then(|about| about.modified().ok());
                entries.push(Entry { path, size, saved });
            }
        }
    }
    if entries.is_empty() {
        return Err(format!("{} holds no .toml or .rhai file", dir.display()));
    }
    entries.sort();
    Ok(entries)
}

/// The game with these files as its content, or all that is wrong with them.
pub(super) fn load<G: Game>(game: &G, dir: &Path, entries: &[Entry]) -> Result<G, Errors> {
    // The rules would only complain that the unreadable files are missing.
    game.with_files(read(dir, entries)?)
}

pub(crate) fn read(dir: &Path, entries: &[Entry]) -> Result<Files, Errors> {
    let (mut files, mut errors) = (Files::new(), Errors::default());
    for Entry { path, .. } in entries {
        let name = path.with_extension(extension(path).unwrap_or_default());
        let name = name.to_string_lossy();
        let bytes = disk::read(&dir.join(path), Files::MAX_BYTES);
        let bytes = bytes.map_err(|error| Error::new(error).in_file(&name));
        errors.keep(bytes.and_then(|bytes| files.insert(&name, bytes)));
    }
    errors.into_result().map(|()| files)
}

/// In lower case, however Windows has spelt it.
fn extension(path: &Path) -> Option<&'static str> {
    let found = path.extension()?;
    TEXT.into_iter()
        .chain(Files::BINARY.iter().copied())
        .find(|known| found.eq_ignore_ascii_case(known))
}
