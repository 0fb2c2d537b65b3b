//! `new`: starts a game of one's own.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it writes files")]

mod engine;
mod folder;
mod name;
mod template;

use std::ffi::OsString;
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use engine::Engine;

pub(crate) const ABOUT: &str = "Start a game of your own, as a small project in a new folder";

/// A path in the project, and what to write there.
type File = (String, Vec<u8>);

#[derive(Parser)]
#[command(about = ABOUT, after_help = "\
By default the game depends on the source that this program was built from: on that checkout if it
is here, and otherwise on a copy, as with --engine-copy.")]
struct Options {
    /// A new or empty folder, which gives the game its name
    dir: PathBuf,
    /// Depend on this checkout of Midlane
    #[arg(long, value_name = "P", group = "engine", value_parser = engine::checkout)]
    engine_path: Option<Engine>,
    /// Depend on this Git repository of Midlane
    #[arg(long, value_name = "URL", group = "engine", value_parser = engine::repository)]
    engine_git: Option<Engine>,
    /// Depend on a copy of the engine that is written into the project
    #[arg(long, group = "engine")]
    engine_copy: bool,
}

pub(crate) fn run(arguments: Vec<OsString>) -> ExitCode {
    let options = Options::parse_from(["midlane new".into()].into_iter().chain(arguments));
    match create(options) {
        Ok(news) => {
            // The project is there, whether or not anyone reads this.
            writeln!(stdout(), "{news}").ok();
            ExitCode::SUCCESS
        }
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::from(2)
        }
    }
}

fn create(
    Options { dir, engine_path, engine_git, engine_copy }: Options,
) -> Result<String, String> {
    let chosen = engine_path.or(engine_git).or(engine_copy.then_some(Engine::Copy));
    let engine = chosen.unwrap_or_else(Engine::built_from);
    let name = name::for_folder(&dir);
    folder::fill(&dir, &[template::files(&name, &engine), engine.files()].concat())?;
    Ok(format!(
        "Created the package {name} in {}, on {engine}.\n\
         The game is src/lib.rs. In that folder:\n\n  \
         cargo run -- play     play against bots\n  \
         cargo run -- web      build it for browsers and phones\n  \
         cargo run -- --help   list the other commands",
        dir.display()
    ))
}
