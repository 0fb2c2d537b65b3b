//! One past each limit of the commands.

use std::fs;
use std::net::TcpListener;

use tempfile::TempDir;

use crate::commands::{assert_fails, midlane};

#[cfg(unix)]
#[test]
fn a_content_folder_of_over_50000_entries_is_refused() {
    // One folder of 249 files, under 200 names.
    let folder = TempDir::new().unwrap();
    let (dir, first) = (folder.path(), folder.path().join("0"));
    fs::create_dir(&first).unwrap();
    for number in 0..249 {
        fs::write(first.join(format!(".{number}")), "").unwrap();
    }
    for number in 1..200 {
        std::os::unix::fs::symlink(&first, dir.join(number.to_string())).unwrap();
    }
    let check = format!("content check {}", dir.display());
    assert_fails(&check, 2, "holds no .toml or .rhai file");
    fs::write(dir.join("one-more"), "").unwrap();
    assert_fails(&check, 2, "holds over 50000 files");
}

#[test]
fn a_config_file_of_over_1_mib_is_refused() {
    let folder = TempDir::new().unwrap();
    let (path, setting) = (folder.path().join("long.toml"), "lan = 1\n#");
    // The wrong setting shows that the file was read.
    for (size, cause) in [(1 << 20, "lan is true or false"), ((1 << 20) + 1, "at most 1 MiB")] {
        fs::write(&path, [setting, &"x".repeat(size - setting.len())].concat()).unwrap();
        assert_fails(&format!("serve --port 0 --config {}", path.display()), 2, cause);
    }
}

#[test]
fn more_than_500_bots_are_refused() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let bots = format!("bot --server http://{} --count 501", server.local_addr().unwrap());
    assert_fails(&bots, 2, "501 is not in 1..=500");
}

#[test]
fn a_replay_of_over_1_gib_is_refused() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("long.replay");
    let record = format!("lab --players 2 --seconds 3 --record {}", path.display());
    assert!(midlane(&record).output().unwrap().status.success());
    fs::File::options().write(true).open(&path).unwrap().set_len((1 << 30) + 1).unwrap();
    assert_fails(&format!("replay info {}", path.display()), 2, "a replay has at most 1 GiB");
}
