//! A server goes on from the store of any release.
//!
//! Each sample is what one [story] left in a store. It is told again on every run, so that a new
//! release can keep its own.

#[cfg(feature = "mongodb")]
mod mongodb;
mod sqlite;
mod story;

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The samples of one kind of store, from every release that has one.
fn released(kind: &str) -> Vec<PathBuf> {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/samples");
    let all = fs::read_dir(samples).unwrap().map(|release| release.unwrap().path().join(kind));
    let found: Vec<_> = all.filter(|folder| folder.is_dir()).collect();
    assert!(!found.is_empty(), "there is no sample of {kind}");
    found
}

/// A new folder for this build's sample: in `MIDLANE_NEW_SAMPLES` if it is to be kept.
fn unreleased(kind: &str, scratch: &Path) -> PathBuf {
    let folder =
        env::var_os("MIDLANE_NEW_SAMPLES").map_or(scratch.into(), PathBuf::from).join(kind);
    fs::create_dir(&folder).expect("a sample is never written over");
    folder
}

/// The tables whose rows would have expired since a sample was made, and when they are to now.
/// Replays and parties stay; leases go, so that no lobby calls the address of a node long dead.
const EXPIRIES: [(&str, i64); 3] = [("blobs", i64::MAX), ("parties", i64::MAX), ("nodes", 1)];
