//! Writing a project without harm to anything that is there.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::File;

/// Writes all of `files` into `folder`, or else leaves nothing behind.
pub(super) fn fill(folder: &Path, files: &[File]) -> Result<(), String> {
    let is_unused = match fs::read_dir(folder) {
        Ok(entries) => entries.flatten().all(|entry| entry.file_name() == ".git"),
        Err(error) if error.kind() == ErrorKind::NotFound => true,
        Err(error) => return Err(format!("cannot use {}: {error}", folder.display())),
    };
    if !is_unused {
        return Err(format!("{} is not empty; name a new folder", folder.display()));
    }
    let mut made = Vec::new();
    let written = files.iter().try_for_each(|(path, bytes)| {
        let path = folder.join(path);
        write(&path, bytes, &mut made)
            .map_err(|it| format!("cannot write {}: {it}", path.display()))
    });
    if written.is_err() {
        for path in made.iter().rev() {
            fs::remove_file(path).or_else(|_| fs::remove_dir(path)).ok();
        }
    }
    written
}

/// Notes in `made` each folder and file that it makes.
fn write(path: &Path, bytes: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let mut folders: Vec<_> = path.ancestors().skip(1).collect();
    while let Some(folder) = folders.pop() {
        if !folder.as_os_str().is_empty() && !folder.exists() {
            fs::create_dir(folder)?;
            made.push(folder.into());
        }
    }
    let mut file = fs::File::create_new(path)?;
    made.push(path.into());
    file.write_all(bytes)
}
