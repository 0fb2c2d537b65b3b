//! The files that released builds wrote, in `tests/samples`, open whole.
//!
//! Every value here is a fact of a sample, and none of today's rules or content.

mod content;
mod ground;
mod newer;
mod player;
mod replay;

use std::fs;

use tempfile::TempDir;

fn sample(name: &str) -> Vec<u8> {
    let path = format!("{}/../../../tests/samples/{name}", env!("CARGO_MANIFEST_DIR"));
    fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn text(name: &str) -> String {
    String::from_utf8(sample(name)).unwrap()
}

/// A file to give to a command, which so cannot harm a sample.
fn file(folder: &TempDir, name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path.display().to_string()
}
