//! Formatting and lints, of the code for every platform and in every language.

use std::fs;
use std::process::Command;

use crate::needs::{install_npm_packages, npm};
use crate::package;
use crate::shell::{Error, Result, Run, cargo, root, status};
use crate::toolchain::{WASM, cargo_for};
use crate::web::SITES;

type Part = (&'static str, fn() -> Result);

const PARTS: [Part; 8] = [
    ("fmt", fmt),
    ("js", js),
    ("package", package::check),
    ("native", native),
    ("api", crate::api::check),
    ("web", web),
    ("phones", phones),
    ("bevy", bevy),
];
pub(crate) const BEVY_PLUGIN: &str = "crates/bevy/Cargo.toml";
pub(crate) const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

/// Runs the parts with these names, or all of them if there are none.
pub(crate) fn run(names: &[&str]) -> Result {
    let known = PARTS.map(|(name, _)| name);
    if let Some(name) = names.iter().find(|name| !known.contains(name)) {
        return Err(Error::Usage(format!(
            "`lint` has no part {name:?}; it has: {}",
            known.join(", ")
        )));
    }
    let mut chosen = PARTS.into_iter().filter(|(name, _)| names.is_empty() || names.contains(name));
    chosen.try_for_each(|(name, part)| {
        status("Linting", name);
        part()
    })
}

fn fmt() -> Result {
    let check =
        |manifest| cargo("fmt").args(["--all", "--check", "--manifest-path", manifest]).run();
    ["Cargo.toml", "benches/Cargo.toml", "fuzz/Cargo.toml", "xtask/api/Cargo.toml"]
        .into_iter()
        .try_for_each(check)
}

fn js() -> Result {
    install_npm_packages()?;
    npm().args(["run", "check"]).run()?;
    // The one script outside that package borrows its tools.
    let dir = root().join("tests/determinism");
    npm().args(["exec", "--no", "--", "tsc", "--project"]).arg(&dir).run()?;
    npm().args(["exec", "--no", "--", "oxlint", "--deny-warnings"]).arg(&dir).run()
}

fn native() -> Result {
    clippy("Cargo.toml", "human").run()
}

/// Lints a whole workspace for this machine.
pub(crate) fn clippy(manifest: &str, message_format: &str) -> Command {
    let mut clippy = cargo("clippy");
    clippy.args(["--workspace", "--all-targets", "--all-features", "--manifest-path", manifest]);
    clippy.args(["--message-format", message_format]).args(DENY_WARNINGS);
    clippy
}

/// Linting a client also lints every crate of ours that it is made of.
fn web() -> Result {
    let clients = SITES.iter().flat_map(|site| ["--package", site.package]);
    cargo_for(WASM, "clippy")?.arg("--lib").args(clients).args(DENY_WARNINGS).run()
}

/// Type-checks Journey's entry points for phones, and all that they are made of. Nothing is linked.
fn phones() -> Result {
    // ring's build script compiles C, for which only a phone's SDK has a compiler. Cargo skips the
    // script of a library that its configuration says is already built.
    let ring = format!("ring_core_{}_", locked_version("ring")?.replace('.', "_"));
    ["aarch64-linux-android", "aarch64-apple-ios"].into_iter().try_for_each(|target| {
        cargo_for(target, "clippy")?
            .arg(format!("--config=target.{target}.{ring}.rustc-link-lib=[]"))
            .args(["--lib", "--package", "journey-phone"])
            .args(DENY_WARNINGS)
            .run()
    })
}

/// The plugin and its example are workspaces of their own.
fn bevy() -> Result {
    [BEVY_PLUGIN, "examples/bevy/Cargo.toml"].into_iter().try_for_each(|manifest| {
        cargo("fmt").args(["--check", "--manifest-path", manifest]).run()?;
        clippy(manifest, "human").run()
    })
}

fn locked_version(package: &str) -> Result<String> {
    let path = root().join("Cargo.lock");
    let lock = fs::read_to_string(&path).map_err(Error::at(&path))?;
    let mut entry = lock.lines().skip_while(|line| *line != format!("name = {package:?}"));
    let version = entry.nth(1).and_then(|line| line.split('"').nth(1));
    version.map(String::from).ok_or_else(|| Error::Failed(format!("Cargo.lock has no {package}")))
}
