//! A file from a later release is refused by name, and left as it is.

use std::fs;

use journey_rules::Journey;
use midlane::content::{Bundle, read};
use midlane::touch::Layout;
use tempfile::TempDir;

use super::{file, sample, text};
use crate::commands::assert_fails;

fn with_byte(name: &str, at: usize) -> Vec<u8> {
    let mut bytes = sample(name);
    bytes[at] = 99;
    bytes
}

#[test]
fn a_command_refuses_a_newer_format_and_leaves_the_file() {
    let folder = TempDir::new().unwrap();
    let content = concat!(env!("CARGO_MANIFEST_DIR"), "/../content");
    let key = file(&folder, "key", sample("0.1/publisher.key"));
    let pack = format!("content pack {content} --key {key} -o FILE");
    let map = text("0.1/map.toml").replace("format = 1", "format = 99");
    let newer_key = text("0.1/publisher.key").replace("-1:", "-99:");
    let config = text("0.1/midlane.toml") + "regions = 99";
    for (name, bytes, command, cause) in [
        ("a.replay", with_byte("0.1/journey.replay", 16), "replay info FILE", "in format 99"),
        ("a.nav", with_byte("0.1/mesh.nav", 4), "nav draw FILE -o FILE.svg", "format version 99"),
        ("a.bundle", with_byte("0.1/journey.bundle", 8), "lab --content FILE", "has format 99"),
        ("b.bundle", with_byte("0.1/journey.bundle", 8), &pack, "it is not overwritten"),
        ("map.toml", map.into(), "nav bake FILE -o FILE.nav", "map format 1, not 99"),
        ("a.key", newer_key.into(), "content key --key FILE", "of a newer format"),
        ("serve.toml", config.into(), "serve --port 0 --config FILE", "setting \"regions\""),
    ] {
        let path = file(&folder, name, &bytes);
        assert_fails(&command.replace("FILE", &path), 2, cause);
        assert!(fs::read(&path).unwrap() == bytes, "{name} has changed");
    }
}

#[test]
fn a_public_key_is_not_taken_for_a_signing_key() {
    let folder = TempDir::new().unwrap();
    let public = Bundle::open(&sample("0.1/journey.bundle")).unwrap().publisher().to_string();
    let command = format!("content key --key {}", file(&folder, "public", public));
    assert_fails(&command, 2, "this is not a signing key");
}

/// They have no version: they only gain keys, so a key that is unknown must never be passed over.
#[test]
fn a_file_that_people_write_is_refused_for_a_key_of_a_later_release() {
    let later = |text: &str| format!("novelty = 99\n{text}");
    for path in ["heroes/bajie.toml", "units.toml", "items.toml", "tuning.toml"] {
        let mut files = Bundle::open(&sample("0.1/journey.bundle")).unwrap().files().unwrap();
        files.insert(path, later(files.text(path).unwrap())).unwrap();
        let errors = Journey::load(files).err().expect(path).to_string();
        assert!(errors.starts_with(&format!("{path}:1: unknown key \"novelty\"")), "{errors}");
    }
    let error = read::<Layout>(&later(&text("0.1/touch.toml"))).unwrap_err();
    assert!(error.cause().starts_with("unknown key \"novelty\""), "{error}");
}
