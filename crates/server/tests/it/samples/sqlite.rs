//! A data folder: its SQLite file, and a result that was still in its spool.

use std::fs;
use std::path::{Path, PathBuf};

use midlane_sync::replay::{Ending, Replay};
use rusqlite::Connection;
use tempfile::{TempDir, tempdir};

use super::{EXPIRIES, released, story, unreleased};
use crate::people::*;
use crate::process::serve_if_told_to;
use crate::support::wait_until;

const FILE: &str = "midlane.sqlite";

fn spooled(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder.join("spool")).unwrap().map(|file| file.unwrap().path()).collect()
}

/// A server writes to its folder, so it never gets the sample itself.
fn copy_of(sample: &Path) -> TempDir {
    let copy = tempdir().unwrap();
    fs::create_dir(copy.path().join("spool")).unwrap();
    for file in spooled(sample).into_iter().chain([sample.join(FILE)]) {
        fs::copy(&file, copy.path().join(file.strip_prefix(sample).unwrap())).unwrap();
    }
    let store = Connection::open(copy.path().join(FILE)).unwrap();
    for (table, at) in EXPIRIES {
        store.execute(&format!("UPDATE {table} SET expires_at_ms = ?"), [at]).unwrap();
    }
    copy
}

fn check(sample: &Path) {
    let copy = copy_of(sample);
    let server = story::on(copy.path(), "").start().unwrap();
    story::check(sample, &server);

    let [.., wujing, aolie, _] = story::returning(sample, &server);
    wait_until("the spool is delivered", || wujing.profile().wins == 1);
    assert_eq!([&wujing, &aolie].map(|each| each.profile().rating), [1016, 984]);
    let replay = ok(aolie.lobby.replay(&ok(aolie.lobby.history(None))[0].id));
    assert!(matches!(Replay::open(replay).unwrap().ending(), Ending::Decided(_)));
}

#[test]
fn a_server_goes_on_from_the_data_folder_of_every_release() {
    released("sqlite").iter().for_each(|sample| check(sample));
}

#[test]
fn this_build_makes_such_a_data_folder() {
    serve_if_told_to();
    let scratch = tempdir().unwrap();
    let sample = unreleased("sqlite", scratch.path());
    let (process, id, mut players) = story::tell(&sample, "");
    let jam = Connection::open(sample.join(FILE)).unwrap();
    jam.execute_batch("BEGIN IMMEDIATE").unwrap();
    first_wins(&mut players);
    wait_until("it is in the spool", || sample.join(format!("spool/{id}.result")).exists());
    // The last connection to close folds the log into the file.
    drop((process, jam));
    check(&sample);
}

#[test]
fn a_newer_schema_is_refused_and_its_file_is_untouched() {
    let copy = copy_of(&released("sqlite")[0]);
    let file = copy.path().join(FILE);
    Connection::open(&file).unwrap().execute_batch("PRAGMA user_version = 999").unwrap();
    let before = fs::read(&file).unwrap();
    let error = story::on(copy.path(), "").start().unwrap_err().to_string();
    assert!(error.contains("its schema is version 999"), "{error}");
    assert!(fs::read(&file).unwrap() == before && spooled(copy.path()).len() == 2);
}

#[test]
fn a_newer_result_stays_in_the_spool_with_its_replay() {
    let sample = &released("sqlite")[0];
    let copy = copy_of(sample);
    let file = spooled(copy.path())[0].with_extension("result");
    let newer = fs::read_to_string(&file).unwrap().replace(r#""format":""#, r#""format":"99"#);
    fs::write(&file, &newer).unwrap();

    let server = story::on(copy.path(), "").start().unwrap();
    let [.., wujing, _, _] = story::returning(sample, &server);
    assert_eq!(wujing.profile().wins, 0);
    // A server that stops first delivers all that it can.
    drop(server);
    assert_eq!(fs::read_to_string(&file).unwrap(), newer);
    assert!(file.with_extension("replay").exists());
}
