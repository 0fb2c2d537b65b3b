//! The manifests follow the table of crates in `docs/architecture.md`.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use crate::{files, read, root};

/// Each crate's package and its layer, from the top row down. Two in a row may use each other.
fn rows() -> Vec<(Vec<String>, String)> {
    let page = read(&root().join("docs/architecture.md"));
    let table = page.lines().skip_while(|line| !line.starts_with("| layer |"));
    let row = |line: &str| {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        (cells[2].split('`').skip(1).step_by(2).map(package).collect(), cells[1].to_owned())
    };
    table.take_while(|line| line.starts_with('|')).skip(2).map(row).collect()
}

fn package(folder: &str) -> String {
    if folder == "midlane" { folder.into() } else { format!("midlane-{folder}") }
}

/// The engine's crates that a manifest builds with, on any target. Its tests may use others.
fn uses(manifest: &Path) -> Vec<String> {
    let manifest = Value::from(read(manifest).parse::<Table>().unwrap());
    let targets = manifest.get("target").and_then(Value::as_table).into_iter();
    let sections = targets.flat_map(Table::values).chain([&manifest]);
    let lists = sections.flat_map(|it| [it.get("dependencies"), it.get("build-dependencies")]);
    let names = lists.flatten().filter_map(Value::as_table).flat_map(Table::keys);
    names.filter(|name| name.starts_with("midlane")).cloned().collect()
}

#[test]
fn a_crate_uses_only_those_in_the_rows_above_its_own() {
    let rows = rows();
    let row_of = |name: &String| {
        let row = rows.iter().position(|(packages, _)| packages.contains(name));
        row.unwrap_or_else(|| panic!("docs/architecture.md has no row for {name}"))
    };
    let folders = Vec::from_iter(fs::read_dir(root().join("crates")).unwrap().map(Result::unwrap));
    let folders = Vec::from_iter(folders.into_iter().filter(|entry| entry.path().is_dir()));
    for folder in &folders {
        let name = package(folder.file_name().to_str().unwrap());
        for used in uses(&folder.path().join("Cargo.toml")) {
            assert!(row_of(&used) <= row_of(&name), "{name} uses {used}, which is below it");
        }
    }
    assert_eq!(rows.iter().flat_map(|(packages, _)| packages).count(), folders.len());
    assert!(rows.is_sorted_by_key(|(_, layer)| layer != "pure"), "a pure crate is below a shell");
}

#[test]
fn a_game_uses_nothing_behind_the_facade() {
    let inner = rows().into_iter().take_while(|(_, layer)| layer != "facade");
    let inner: Vec<_> = inner.flat_map(|(packages, _)| packages).collect();
    let mut through_facade = 0;
    for manifest in
        ["games", "examples"].iter().flat_map(|it| files(&root().join(it), "Cargo.toml"))
    {
        for used in uses(&manifest) {
            assert!(!inner.contains(&used), "{} uses {used}", manifest.display());
            through_facade += 1;
        }
    }
    assert!(through_facade > 0);
}
