//! Building a game's web client into a folder that its server can serve.
//!
//! A game's own command `web` does the same, but only after a native build of that game.

use std::path::PathBuf;

use crate::shell::{Error, Result, Run, cargo, root, status, target_dir};
use crate::toolchain::{WASM, cargo_for};

pub(crate) const JOURNEY_CLIENT: &str = "journey-client";

pub(crate) struct Site {
    game: &'static str,
    /// The package whose library is the client.
    pub(crate) package: &'static str,
    /// The folder with `index.html`.
    page: &'static str,
    /// The folder that is made, inside the target folder.
    out: &'static str,
}

pub(crate) const SITES: [Site; 2] = [
    Site { game: "journey", package: JOURNEY_CLIENT, page: "games/journey/client/web", out: "web" },
    Site { game: "minimal", package: "minimal", page: "examples/minimal/web", out: "web-minimal" },
];

/// Builds the site of `game`, and returns its folder.
pub(crate) fn build(game: &str) -> Result<PathBuf> {
    let Some(site) = SITES.iter().find(|site| site.game == game) else {
        let games = SITES.map(|site| site.game).join(", ");
        return Err(Error::Usage(format!("no game is called {game:?}; there are: {games}")));
    };
    cargo_for(WASM, "rustc")?
        .args(["--profile", "wasm", "--lib", "--crate-type", "cdylib", "--package", site.package])
        .run()?;
    let module = format!("{WASM}/wasm/{}.wasm", site.package.replace('-', "_"));
    let out = target_dir().join(site.out);
    cargo("run")
        .args(["--profile", "xtask", "--package", "xtask-bindgen", "--"])
        .args([&target_dir().join(module), &root().join(site.page), &out])
        .run()?;
    status("Built", out.display());
    Ok(out)
}
