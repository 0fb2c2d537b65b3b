//! Lists the files in `../content`, so that a new one is built in without a line of code.

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it is no part of a tick")]

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

const EXTENSIONS: [&str; 8] = ["toml", "rhai", "glb", "gltf", "bin", "png", "jpg", "jpeg"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../content");
    let mut paths = Vec::new();
    list(Path::new("../content"), "", &mut paths)?;
    paths.sort();
    let entry = |path: &String| {
        let file = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/../content/\", {path:?})");
        format!("({path:?}, include_bytes!({file})),\n")
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("content.rs"), format!("&[{}]", paths.iter().map(entry).collect::<String>()))
}

fn list(folder: &Path, prefix: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') {
            continue;
        } else if entry.path().is_dir() {
            list(&entry.path(), &format!("{prefix}{name}/"), paths)?;
        } else if name.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.contains(&end)) {
            paths.push(format!("{prefix}{name}"));
        }
    }
    Ok(())
}
