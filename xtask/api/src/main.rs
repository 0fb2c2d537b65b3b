//! Records the engine's public API in `api/`, or checks it against that record.
//!
//! `cargo xtask` runs it, once Cargo has described each workspace in a folder: see [`Library::all`].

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
    let (finish, folders): (fn(&Path, &[Listing]) -> _, _) = match args.split_first() {
        Some((command, folders @ [_, ..])) if command == "check" => (record::check, folders),
        Some((command, folders @ [_, ..])) if command == "write" => (record::write, folders),
        _ => bail!("run this through `cargo xtask api` or `cargo xtask lint api`"),
    };
    let mut listings = Vec::new();
    for folder in folders {
        listings.extend(list(Path::new(folder))?);
    }
    rules::check(&listings)?;
    finish(Path::new("api"), &listings)
}

fn list(folder: &Path) -> Result<Vec<Listing>> {
    let libraries = Library::all(folder)?;
    thread::scope(|scope| {
        let start = |library| scope.spawn(move || Listing::of(library, folder));
        let threads: Vec<_> = libraries.iter().map(start).collect();
        let listings = threads.into_iter().map(|it| it.join().expect("it has shown its panic"));
        listings.collect()
    })
}
