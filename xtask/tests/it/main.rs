//! The repository itself: its layers, and its docs.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it reads the tree")]

mod layers;
mod links;

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The files under `folder` whose names end in `ending`, but for those that tools have made.
fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !entry.file_type().unwrap().is_dir() {
            found.extend(name.ends_with(ending).then(|| entry.path()));
        } else if !name.starts_with('.') && name != "target" && name != "node_modules" {
            found.extend(files(&entry.path(), ending));
        }
    }
    found
}
