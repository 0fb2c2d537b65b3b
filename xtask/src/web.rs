//! Building Journey's web client into a folder that its server can serve.

use std::path::PathBuf;

use crate::shell::{Result, Run, cargo, root, target_dir};
use crate::toolchain::{WASM, cargo_for};

/// The package whose library is the client.
pub(crate) const CLIENT: &str = "journey-client";

/// Returns the folder.
pub(crate) fn build() -> Result<PathBuf> {
    cargo_for(WASM, "rustc")?
        .args(["--profile", "wasm", "--lib", "--crate-type", "cdylib", "--package", CLIENT])
        .run()?;
    let module = target_dir().join(WASM).join("wasm/journey_client.wasm");
    let out = target_dir().join("web");
    cargo("run")
        .args(["--profile", "xtask", "--package", "xtask-bindgen", "--"])
        .args([&module, &root().join("games/journey/client/web"), &out])
        .run()?;
    Ok(out)
}
