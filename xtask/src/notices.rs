//! The licences of others' work in the `midlane` binary and its web client.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::shell::{Error, Result, Run, cargo, files_in};
use crate::toolchain::WASM;
use crate::web;

/// Lists each crate with its terms, and then each distinct text that the crates ship.
pub(crate) fn gather(host: &str, features: &str) -> Result<String> {
    let mut list = String::from("Midlane is built with these crates.\n\n");
    let mut crates = linked(host, &["--package", "journey", "--features", features])?;
    crates.extend(linked(WASM, &["--package", web::JOURNEY_CLIENT])?);
    let mut texts = BTreeMap::<String, BTreeSet<&str>>::new();
    for (name, (terms, folder)) in &crates {
        list += &format!("{name}: {terms}\n");
        for file in files_in(folder)?.iter().filter(|file| is_notice(file)) {
            let text = fs::read(file).map_err(Error::at(file))?;
            texts.entry(String::from_utf8_lossy(&text).trim().into()).or_default().insert(name);
        }
    }
    Ok(texts.into_iter().fold(list, |all, (text, names)| {
        format!("{all}\n{:=<80}\n{}\n\n{text}\n", "", Vec::from_iter(names).join(", "))
    }))
}

/// The registry's crates in a build, by `name-version`: their terms and their folders.
fn linked(target: &str, build: &[&str]) -> Result<BTreeMap<String, (String, PathBuf)>> {
    let metadata = cargo("metadata")
        .args(["--locked", "--format-version=1", "--all-features", "--filter-platform", target])
        .read()?;
    let folders: Vec<_> = (metadata.split(r#""manifest_path":""#).skip(1))
        .filter_map(|rest| Some(rest.split_once('"')?.0.replace(r"\\", r"\")))
        .filter_map(|manifest| Some(Path::new(&manifest).parent()?.to_owned()))
        .collect();
    let tree = cargo("tree")
        .args(["--locked", "--edges=normal,no-proc-macro", "--prefix=none", "--format={p}|{l}|"])
        .args(["--target", target])
        .args(build)
        .read()?;
    // Our own have their folder in brackets.
    let lines = tree.lines().filter_map(|line| line.split_once('|'));
    let found = lines.filter(|(package, _)| !package.contains('(')).map(|(package, rest)| {
        let (name, terms) = (package.replacen(" v", "-", 1), rest.split('|').next());
        let folder = folders.iter().find(|folder| folder.ends_with(&name));
        let folder = folder.ok_or_else(|| Error::Failed(format!("no folder holds {name}")))?;
        Ok((name, (terms.unwrap_or_default().into(), folder.clone())))
    });
    found.collect()
}

fn is_notice(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_of_font =
        file.parent().is_some_and(|it| it.ends_with("fonts")) && name.ends_with(".txt");
    let is_named =
        ["license", "licence", "copying", "notice"].iter().any(|it| name.starts_with(it));
    is_of_font || is_named && !name.ends_with(".rs")
}
