//! Formatting and lints, of the code for this machine and of the code for the web.

use crate::shell::{Result, Run, cargo};
use crate::toolchain::{WASM, cargo_for};
use crate::web::SITES;

const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];

pub(crate) fn run() -> Result {
    for manifest in ["Cargo.toml", "benches/Cargo.toml"] {
        cargo("fmt").args(["--all", "--check", "--manifest-path", manifest]).run()?;
    }
    cargo("clippy")
        .args(["--workspace", "--all-targets", "--all-features"])
        .args(DENY_WARNINGS)
        .run()?;
    // This also lints every crate of ours that the clients are made of.
    let clients = SITES.iter().flat_map(|site| ["--package", site.package]);
    cargo_for(WASM, "clippy")?.arg("--lib").args(clients).args(DENY_WARNINGS).run()
}
