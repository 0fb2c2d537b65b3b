//! Runs rustdoc on what Cargo has already checked.
//!
//! Its JSON is unstable, and so needs `RUSTC_BOOTSTRAP`. Given to Cargo, that would reach build
//! scripts and rebuild the dependencies, so rustdoc is run directly.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::library::Library;

/// Describes `library` in a file in `folder`: with all features, or all that leave `without` off.
/// With all, a warning such as a broken link is an error.
pub fn describe(library: &Library, without: Option<&str>, folder: &Path) -> Result<PathBuf> {
    let Library { package, target, .. } = library;
    let mut rustdoc = Command::new(env::var_os("RUSTDOC").unwrap_or_else(|| "rustdoc".into()));
    rustdoc
        .env("RUSTC_BOOTSTRAP", "1")
        .env("CARGO_PKG_NAME", &package.name)
        .env("CARGO_PKG_VERSION", &package.version)
        .env("CARGO_MANIFEST_DIR", package.manifest_path.with_file_name(""))
        .envs(library.env.iter().cloned())
        .arg(&target.src_path)
        .args(["--crate-name", &target.name, "--edition", &target.edition])
        .args(["-Zunstable-options", "--output-format=json", "--out-dir"])
        .arg(folder)
        .arg(if without.is_some() { "--cap-lints=allow" } else { "--deny=warnings" });
    if target.is_macro() {
        rustdoc.args(["--crate-type=proc-macro", "--extern=proc_macro"]);
    }

    let is_on = |feature: &&str| without.is_none_or(|off| !library.implies(feature, off));
    let features = library.features().filter(is_on).map(|it| format!("feature={it:?}"));
    rustdoc.args(features.chain(library.cfgs.clone()).map(|cfg| format!("--cfg={cfg}")));
    rustdoc.args(library.search.iter().map(|dir| format!("-Ldependency={}", dir.display())));
    for (name, file) in &library.externs {
        rustdoc.arg(format!("--extern={name}={}", file.display()));
    }

    let status = rustdoc.status().context("rustdoc could not be started")?;
    ensure!(status.success(), "rustdoc found faults in {}", package.name);
    Ok(folder.join(&target.name).with_extension("json"))
}
