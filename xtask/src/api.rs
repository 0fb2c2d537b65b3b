//! The record of the public API, in `api/`. The work is done by the package in `xtask/api`.

use std::fs;

use crate::lint::{BEVY_PLUGIN, DENY_WARNINGS, clippy};
use crate::shell::{Error, Result, Run, cargo, target_dir};

const TOOL: [&str; 3] = ["--locked", "--manifest-path", "xtask/api/Cargo.toml"];

/// Fails if the API differs from its record, or if rustdoc has a warning.
pub(crate) fn check() -> Result {
    cargo("clippy").args(TOOL).args(DENY_WARNINGS).run()?;
    run_tool("check")
}

/// Rewrites the record.
pub(crate) fn write() -> Result {
    run_tool("write")
}

/// rustdoc reads the dependencies as the lints have left them, so nothing is built twice.
fn run_tool(command: &str) -> Result {
    let mut tool = cargo("run");
    tool.args(TOOL).args(["--", command]);
    for (name, manifest) in [("engine", "Cargo.toml"), ("bevy", BEVY_PLUGIN)] {
        let build = clippy(manifest, "json-render-diagnostics").read()?;
        let metadata = cargo("metadata")
            .args(["--format-version=1", "--all-features", "--filter-platform=host-tuple"])
            .args(["--manifest-path", manifest])
            .read()?;

        let folder = target_dir().join("api").join(name);
        fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        for (name, text) in [("build.json", build), ("metadata.json", metadata)] {
            let path = folder.join(name);
            fs::write(&path, text).map_err(Error::at(&path))?;
        }
        tool.arg(folder);
    }
    tool.run()
}
