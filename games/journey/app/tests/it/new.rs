//! `new`, short of building what it writes, which `screens/new_game.rs` does.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::commands::{assert_fails, midlane};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");

#[track_caller]
pub(crate) fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub(crate) fn cargo(project: &Path, arguments: &str) -> Command {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).current_dir(project);
    // Build scripts that watch these would run again.
    let variables = std::env::vars().map(|(name, _)| name);
    for name in variables.filter(|it| it.starts_with("CARGO_PKG_") || it.starts_with("CARGO_MANI"))
    {
        cargo.env_remove(name);
    }
    cargo
}

/// The project's package, as Cargo reads it.
fn package(project: &Path) -> Value {
    let metadata = output_of(&mut cargo(project, "metadata --format-version=1 --no-deps"));
    serde_json::from_str::<Value>(&metadata).unwrap()["packages"][0].take()
}

fn read(folder: impl AsRef<Path>, file: &str) -> String {
    fs::read_to_string(folder.as_ref().join(file)).unwrap()
}

#[test]
fn new_gives_its_own_help_and_says_that_no_flag_comes_before_it() {
    assert!(output_of(&mut midlane("help new")).contains("--engine-copy"));
    let refused = midlane("-v new game --engine-copy").output().unwrap();
    assert!(String::from_utf8_lossy(&refused.stderr).contains("no flag before its name"));
}

#[test]
fn the_game_is_the_minimal_example_and_has_under_150_lines() {
    let folder = TempDir::new().unwrap();
    let project = folder.path().join("minimal");
    output_of(midlane("new").arg(&project));

    let example = format!("{ROOT}/examples/minimal");
    for file in ["src/lib.rs", "src/main.rs", "web/index.html"] {
        assert_eq!(read(&project, file), read(&example, file));
    }
    let sources = fs::read_dir(format!("{example}/src")).unwrap();
    let texts = sources.map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let lines: usize = texts.map(|text| text.lines().count()).sum();
    assert!(lines < 150, "{lines} lines");
    assert_eq!(read(&project, "Cargo.lock"), read(ROOT, "Cargo.lock"));
}

#[test]
fn any_folder_gives_a_package_that_cargo_takes_even_inside_another_workspace() {
    let outer = TempDir::new().unwrap();
    fs::write(outer.path().join("Cargo.toml"), "[workspace]").unwrap();
    for (folder, name) in [
        ("my_game", "my_game"),
        ("My Game (2)", "my-game-2"),
        ("2048", "game-2048"),
        ("西游记", "game"),
        ("西游记 online", "online"),
        ("Match", "game-match"),
        ("test", "game-test"),
        ("deps", "game-deps"),
        ("midlane", "game-midlane"),
        ("midlane_sync", "game-midlane_sync"),
        ("wasm_bindgen", "game-wasm_bindgen"),
        ("_", "game"),
        ("deep/er/$it's", "it-s"),
    ] {
        let project = outer.path().join(folder);
        output_of(midlane("new").arg(&project));
        assert_eq!(package(&project)["name"], name);
        let library = name.replace('-', "_");
        assert!(read(&project, "src/main.rs").contains(&format!("use {library}::")));
        assert!(read(&project, "web/index.html").contains(&format!("./{library}.js")));
    }
}

#[test]
fn the_engine_is_the_checkout_unless_a_flag_names_another() {
    let folder = TempDir::new().unwrap();
    let engine_of = |name: &str, flags: &[&str]| {
        output_of(midlane("new").arg(name).args(flags).current_dir(&folder));
        package(&folder.path().join(name))["dependencies"][0].take()
    };
    let is_at = |engine: Value, root: &Path| {
        let path = Path::new(engine["path"].as_str().unwrap());
        path.canonicalize().unwrap() == root.join("crates/midlane").canonicalize().unwrap()
    };
    let copy = folder.path().join("it's 引擎/engine");

    assert!(is_at(engine_of("a", &[]), ROOT.as_ref()));
    assert!(is_at(engine_of("it's 引擎", &["--engine-copy"]), &copy));
    assert!(is_at(engine_of("b", &["--engine-path", "it's 引擎/engine"]), &copy));
    assert!(is_at(engine_of("c", &["--engine-path", "it's 引擎/engine/crates/midlane"]), &copy));
    assert_eq!(engine_of("d", &["--engine-git", "file:///m"])["source"], "git+file:///m");
    // The copy is a whole workspace, as `cargo fmt --all` and editors expect.
    assert!(package(&copy)["name"].as_str().unwrap().starts_with("midlane"));
}

#[test]
fn nothing_is_overwritten_and_a_failure_leaves_nothing_behind() {
    let folder = TempDir::new().unwrap();
    let dir = folder.path().display();
    fs::write(folder.path().join("Cargo.toml"), "mine").unwrap();
    for (arguments, cause) in [
        (format!("new {dir}"), "is not empty"),
        (format!("new {dir}/Cargo.toml"), "Cargo.toml"),
        (format!("new {dir}/a/{}", "long".repeat(99)), "longlong"),
        (format!("new {dir}/a --engine-path {dir}/absent"), "absent"),
        (format!("new {dir}/a --engine-path {dir}"), "no checkout of Midlane"),
        (format!("new {dir}/a --engine-git git@host:midlane"), "ssh://git@HOST/PATH"),
        (format!("new {dir}/a --engine-copy --engine-git file:///m"), "cannot be used with"),
        ("new".into(), "<DIR>"),
    ] {
        assert_fails(&arguments, 2, cause);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(read(&folder, "Cargo.toml"), "mine");

    let repository = folder.path().join("cloned");
    fs::create_dir_all(repository.join(".git")).unwrap();
    output_of(midlane("new .").current_dir(&repository));
    assert_eq!(package(&repository)["name"], "cloned");
}
