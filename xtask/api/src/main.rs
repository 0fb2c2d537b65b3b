//! Records the engine's public API in `api/`, or checks it against that record.
//!
//! `cargo xtask` runs it, once Cargo has described the workspace in a folder: see [`Library::all`].

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "a build tool")]

mod library;
mod listing;
mod names;
mod record;
mod rules;
mod rustdoc;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};
use library::Library;
use listing::Listing;

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let args: Vec<_> = std::env::args().skip(1).collect();
    let (finish, folder): (fn(&Path, &[Listing]) -> _, _) = match &args[..] {
        [command, folder] if command == "check" => (record::check, Path::new(folder)),
        [command, folder] if command == "write" => (record::write, Path::new(folder)),
        _ => bail!("run this through `cargo xtask api` or `cargo xtask lint api`"),
    };
    let libraries = Library::all(folder)?;
    let listings = libraries.iter().map(|library| Listing::of(library, folder));
    let listings = listings.collect::<Result<Vec<_>>>()?;
    rules::check(&listings)?;
    finish(Path::new("api"), &listings)
}
