//! Lists what the binary carries: the engine's source, for `new`, and perhaps the web client.

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "a build script")]

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// `cargo xtask dist` sets it to the folder of the built web client.
const EMBED_WEB: &str = "MIDLANE_EMBED_WEB";
const ENGINE_FILES: [&str; 4] = ["Cargo.toml", "Cargo.lock", "LICENSE-APACHE", "LICENSE-MIT"];
const CRATE_FILES: [&str; 4] = ["Cargo.toml", "build.rs", "src", "examples"];

fn main() -> io::Result<()> {
    let app = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it"));
    let root = app.ancestors().nth(3).expect("this is games/journey/app");

    // `heap` is here because the crates' manifests name it.
    let mut crates = vec![root.join("tests/heap")];
    for entry in fs::read_dir(root.join("crates"))? {
        crates.push(entry?.path());
    }
    let of_crates = crates.iter().flat_map(|folder| CRATE_FILES.map(|name| folder.join(name)));
    let engine = of_crates.filter(|path| path.exists()).chain(ENGINE_FILES.map(|it| root.join(it)));
    embed("engine.rs", root, engine)?;

    println!("cargo::rerun-if-env-changed={EMBED_WEB}");
    let web = env::var_os(EMBED_WEB).map(|folder| root.join(folder));
    embed("web.rs", web.as_deref().unwrap_or(root), web.clone())?;

    // An archive goes to other machines, and Cargo cleans away the clones that it marks so.
    if web.is_none() && !root.join(".cargo-ok").exists() {
        println!("cargo::rustc-env=MIDLANE_CHECKOUT={}", root.display());
    }
    Ok(())
}

/// Writes a slice of the files at and under `paths`: each one's path from `base`, and its bytes.
fn embed(name: &str, base: &Path, paths: impl IntoIterator<Item = PathBuf>) -> io::Result<()> {
    let mut files = Vec::new();
    for path in paths {
        println!("cargo::rerun-if-changed={}", path.display());
        list(path, &mut files)?;
    }
    files.sort();
    let entries = files.iter().map(|file| {
        let path = file.strip_prefix(base).expect("it was found there").to_string_lossy();
        format!("({:?}, include_bytes!({file:?})),\n", path.replace('\\', "/"))
    });
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets it"));
    fs::write(out.join(name), format!("&[{}]", String::from_iter(entries)))
}

fn list(path: PathBuf, files: &mut Vec<PathBuf>) -> io::Result<()> {
    if !path.is_dir() {
        files.push(path);
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            list(entry.path(), files)?;
        }
    }
    Ok(())
}
