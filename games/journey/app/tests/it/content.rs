//! `content` and `--content`, run as a designer runs them.

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use journey_rules::Journey;
use midlane::client::{Connection, Join, Online};
use midlane::content::Bundle;
use midlane::world::Game;
use serde_json::Value;
use tempfile::TempDir;

use crate::commands::{Running, assert_fails, midlane};

/// A copy of Journey's content, with each text as `save` has it.
fn content(save: impl Fn(&str) -> Vec<u8>) -> TempDir {
    let (folder, files) = (TempDir::new().unwrap(), Journey::built_in());
    for path in files.paths() {
        let file = folder.path().join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        let text = files.text(path).ok().filter(|_| !path.ends_with(".gltf"));
        fs::write(file, text.map_or(files.bytes(path).unwrap().into(), &save)).unwrap();
    }
    folder
}

fn edit(dir: &Path, path: &str, old: &str, new: &str) {
    let text = fs::read_to_string(dir.join(path)).unwrap();
    assert!(text.contains(old), "{path} has no {old:?}");
    fs::write(dir.join(path), text.replacen(old, new, 1)).unwrap();
}

fn json(arguments: &str) -> (Option<i32>, Value) {
    let output = midlane(&format!("{arguments} --json")).output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).expect("one JSON value"))
}

#[test]
fn content_saved_on_windows_has_the_hash_of_the_clean_files() {
    let folder = content(|text| {
        let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    });
    let dir = folder.path();
    fs::rename(dir.join("heroes/bajie.toml"), dir.join("heroes/bajie.TOML")).unwrap();
    for litter in ["heroes/._bajie.toml", "Thumbs.db", "tuning.toml~"] {
        fs::write(dir.join(litter), [0, 0xff]).unwrap();
    }
    let (code, report) = json(&format!("content check {}", dir.display()));
    assert_eq!((code, &report["errors"]), (Some(0), &Value::Array(Vec::new())));
    assert_eq!(report["hash"], format!("{:016x}", Journey::new().content_hash()));
}

#[test]
fn a_prop_whose_model_is_missing_is_a_fault() {
    let folder = content(|text| text.into());
    let prop = "[[thing]]\nkind = 'prop'\nat = [0, 0]\nproperties.model = 'rock.glb'\n[[thing]]";
    edit(folder.path(), "maps/raid.toml", "[[thing]]", prop);
    let check = format!("content check {}", folder.path().display());
    assert_fails(&check, 1, "unknown file \"rock.glb\"");
}

#[test]
fn packing_overwrites_only_a_bundle() {
    let (folder, out) = (content(|text| text.into()), TempDir::new().unwrap());
    let [key, bundle] = ["key", "bundle"].map(|name| out.path().join(name).display().to_string());
    let pack = |to| format!("content pack {} --key {key} -o {to}", folder.path().display());
    assert_eq!([(); 2].map(|()| json(&pack(&bundle)).0), [Some(0); 2]);
    let secret = fs::read(&key).unwrap();
    assert_fails(&pack(&key), 2, "is not a bundle");
    assert_eq!(fs::read(&key).unwrap(), secret);
}

#[test]
fn a_check_reports_every_fault_with_its_file_line_and_a_suggestion() {
    let folder = content(|text| text.into());
    let dir = folder.path();
    edit(dir, "heroes/bajie.rhai", "create(", "craete(");
    edit(dir, "heroes/aolie.toml", "role =", "rolle =");
    edit(dir, "maps/raid.toml", "boundary =", "boundry =");
    let (code, report) = json(&format!("content check {}", dir.display()));
    assert_eq!(code, Some(1));
    let errors = report["errors"].as_array().unwrap();
    for (file, meant) in [
        ("heroes/bajie.rhai", "create"),
        ("heroes/aolie.toml", "role"),
        ("maps/raid.toml", "boundary"),
    ] {
        let error = errors.iter().find(|error| error["file"] == file).expect(file);
        assert!(error["line"].as_u64().is_some_and(|line| line > 1), "{error}");
        assert!(
            error["cause"].as_str().unwrap().contains(&format!("did you mean {meant:?}?")),
            "{error}"
        );
    }
    assert_fails(&format!("content pack {0} -o {0}/out", dir.display()), 1, "heroes/bajie.rhai:");
    assert!(!dir.join("out").exists());
    assert_fails(&format!("content check {}/nowhere", dir.display()), 2, "nowhere");
}

#[test]
fn a_packed_bundle_is_named_by_its_hash_plays_and_keeps_its_scripts_from_clients() {
    let (folder, out) = (content(|text| text.into()), TempDir::new().unwrap());
    let (dir, key) = (folder.path().display(), out.path().join("key"));
    let pack = format!("content pack {dir} -o {} --key {}", out.path().display(), key.display());
    let (code, report) = json(&pack);
    assert_eq!((code, &json(&pack).1), (Some(0), &report));

    let file = out.path().join(format!("{}.bundle", report["name"].as_str().unwrap()));
    let bundle = Bundle::open(&fs::read(&file).unwrap()).unwrap();
    assert_eq!(report["name"], bundle.name().to_string());
    let for_clients = bundle.client_files(&bundle.key().unwrap()).unwrap();
    assert!(!for_clients.text("heroes/bajie.rhai").unwrap().contains("pull_ms"));
    assert_eq!(Journey::load(for_clients).unwrap().content_hash(), Journey::new().content_hash());

    let lab = "lab --players 2 --seconds 3";
    assert_eq!(json(&format!("{lab} --content {}", file.display())), json(lab));
    assert_fails(&format!("{lab} --content {}", key.display()), 2, "this is not a bundle");
}

#[test]
fn saving_a_file_changes_a_running_match_and_a_broken_edit_does_not() {
    let folder = content(|text| text.into());
    let dir = folder.path();
    edit(dir, "heroes/bajie.toml", "Zhu Bajie", "First");
    let server = Running::play(&format!("--content {}", dir.display()));
    let mut online = Online::new(Arc::new(Journey::new()), Join::new(&server.url).unwrap().bots());
    let title = |online: &Online<Journey>| {
        let codex = online.game().codex();
        codex[codex.find("bajie").unwrap()].title.clone()
    };
    let error = |online: &Online<Journey>| online.session()?.content_error().map(String::from);
    let mut play_until = |is_done: &dyn Fn(&Online<Journey>) -> bool| {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !(online.status() == Connection::Playing && is_done(&online)) {
            assert!(Instant::now() < deadline, "{:?}, {:?}", online.status(), error(&online));
            online.autoplay();
            std::thread::sleep(Duration::from_millis(4));
        }
        (title(&online), *online.setup().unwrap())
    };
    let (first, setup) = play_until(&|_| true);
    assert_eq!(first, "First");

    edit(dir, "heroes/bajie.toml", "\"First\"", "Second");
    let is_shown = |it: &_| error(it).is_some_and(|it| it.starts_with("heroes/bajie.toml:1:"));
    assert_eq!(play_until(&is_shown), (first, setup));
    edit(dir, "heroes/bajie.toml", "Second", "\"Second\"");
    assert_eq!(play_until(&|online| error(online).is_none()), ("Second".into(), setup));
}
