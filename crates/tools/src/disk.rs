//! Reading and writing users' files, safely.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

/// Reads a plain file. One of over `most_bytes` is refused unread, and so is a device or a pipe.
pub(crate) fn read(path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
    let about = fs::metadata(path)?;
    if !about.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    } else if about.len() > most_bytes as u64 {
        let size = about.len();
        return Err(io::Error::other(format!("it has {size} bytes; the limit is {most_bytes}")));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most_bytes as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Replaces a file at one stroke: after a crash it is the old one or the new, and whole. A link is
/// followed, and permissions are kept.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let draft = target.with_added_extension(format!("{}.part", std::process::id()));
    let written = (|| {
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is not a plain file"));
        }
        let mut file = File::create(&draft)?;
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(&draft, &target)
    })();
    written.map_err(|error| {
        fs::remove_file(&draft).ok();
        format!("cannot write {}: {error}", path.display())
    })
}
