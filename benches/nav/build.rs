//! Compiles Detour, from the source that `recastnavigation-sys` carries, and our calls into it.

#![forbid(unsafe_code)]

use std::{env, error::Error, fs, path::Path, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    let output =
        Command::new(env::var("CARGO")?).args(["metadata", "--format-version=1"]).output()?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let manifest = (metadata["packages"].as_array().into_iter().flatten())
        .find(|package| package["name"] == "recastnavigation-sys")
        .and_then(|package| package["manifest_path"].as_str())
        .ok_or("cargo does not know recastnavigation-sys")?;
    let detour = Path::new(manifest).with_file_name("recastnavigation/Detour");

    // The flags of Detour's own release build.
    let mut release = cc::Build::new();
    release.cpp(true).opt_level(3).define("NDEBUG", None).include(detour.join("Include"));
    release.clone().file("src/detour.cpp").warnings_into_errors(true).compile("calls");
    let sources = fs::read_dir(detour.join("Source"))?.flatten().map(|entry| entry.path());
    release.files(sources).warnings(false).compile("detour");
    println!("cargo::rerun-if-changed=src/detour.cpp");
    Ok(())
}
