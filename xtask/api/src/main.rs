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
use std::thread;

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
    let listings = thread::scope(|scope| {
        let start = |library| scope.spawn(move || Listing::of(library, folder));
        let threads: Vec<_> = libraries.iter().map(start).collect();
        let listings = threads.into_iter().map(|it| it.join().expect("it has shown its panic"));
        listings.collect::<Result<Vec<_>>>()
    })?;
    rules::check(&listings)?;
    finish(Path::new("api"), &listings)
}
