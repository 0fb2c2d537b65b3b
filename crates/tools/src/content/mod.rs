//! `content`: checking a game's files, and packing them to be published.

pub(crate) mod folder;
mod key;
mod source;
mod watch;

use std::io;
use std::path::{Path, PathBuf};

use midlane_content::{Bundle, Errors, Files, Map, PublisherKey};
use midlane_world::Game;
use serde_json::json;
pub(crate) use source::Source;

use crate::disk;
use crate::failure::{Failure, print};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Load a folder of content, and report every fault in it
    Check {
        /// The folder
        dir: PathBuf,
        /// Print one JSON value
        #[arg(long)]
        json: bool,
    },
    /// Check a folder of content, and make a signed bundle of it
    Pack {
        /// The folder
        dir: PathBuf,
        /// The file to write, or a folder in which to write HASH.bundle
        #[arg(short, long, value_name = "BUNDLE")]
        output: PathBuf,
        #[command(flatten)]
        key: key::Options,
        /// Print one JSON value
        #[arg(long)]
        json: bool,
    },
    /// Print the public key that servers must trust to take your bundles
    Key(key::Options),
}

pub(crate) fn run<G: Game>(game: &G, command: Command) -> Result<(), Failure> {
    match command {
        Command::Check { dir, json } => check(game, &dir, json),
        Command::Pack { dir, output, key, json } => {
            let game = load(game, &dir)?.map_err(|errors| Failure::run(describe(&dir, &errors)))?;
            let bundle = pack(&game, &key.load()?).map_err(Failure::call)?;
            let (name, publisher) = (bundle.name(), bundle.publisher());
            let file = if output.is_dir() { output.join(format!("{name}.bundle")) } else { output };
            check_replaceable(&file)?;
            disk::write(&file, bundle.as_bytes()).map_err(Failure::call)?;
            let file = file.display().to_string();
            print(match json {
                true => json!({ "name": name, "publisher": publisher, "file": file }).to_string(),
                false => format!("Packed {file}\n     name {name}\npublisher {publisher}"),
            })
        }
        Command::Key(key) => print(key.load()?.publisher()),
    }
}

fn check<G: Game>(game: &G, dir: &Path, json: bool) -> Result<(), Failure> {
    let loaded = load(game, dir)?;
    let hash = loaded.as_ref().ok().map(|game| format!("{:016x}", game.content_hash()));
    let errors = loaded.err().unwrap_or_default();
    if json {
        let each = errors.iter().map(
            |error| json!({ "file": error.file(), "line": error.line(), "cause": error.cause() }),
        );
        print(json!({ "hash": hash, "errors": each.collect::<Vec<_>>() }))?;
    } else if let Some(hash) = hash {
        print(format_args!("{} is sound; its hash is {hash}", dir.display()))?;
    }
    errors.into_result().map_err(|errors| Failure::run(describe(dir, &errors)))
}

/// The game with the content of `dir`, or the faults of that content. It fails if there is none.
fn load<G: Game>(game: &G, dir: &Path) -> Result<Result<G, Errors>, Failure> {
    let loaded = folder::load(game, dir, &folder::list(dir).map_err(Failure::call)?);
    Ok(loaded.and_then(|game| missing_models(&game).into_result().map(|()| game)))
}

/// The rules cannot ask for these: a replay holds its content without the models.
fn missing_models<G: Game>(game: &G) -> Errors {
    let mut errors = Errors::default();
    let Some(files) = game.files() else { return errors };
    for (path, _) in &game.legend().maps {
        let Ok(map) = files.text(path).and_then(Map::parse) else { continue };
        for thing in &map.things {
            if let Some(error) = thing.text("model").ok().and_then(|it| files.bytes(it).err()) {
                errors.push(thing.error(error.cause()).in_file(path));
            }
        }
    }
    errors
}

/// A slip in `-o` must not cost a source file, or the signing key.
fn check_replaceable(file: &Path) -> Result<(), Failure> {
    let is_bundle =
        || disk::read(file, Bundle::MAX_BYTES).is_ok_and(|bytes| Bundle::open(&bytes).is_ok());
    if file.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) && !is_bundle() {
        let file = file.display();
        return Err(Failure::call(format!("{file} is not a bundle, so it is not overwritten")));
    }
    Ok(())
}

fn describe(dir: &Path, errors: &Errors) -> String {
    let faults = if errors.len() == 1 { "fault" } else { "faults" };
    format!("{} has {} {faults}:\n{errors}", dir.display(), errors.len())
}

fn pack<G: Game>(game: &G, key: &PublisherKey) -> io::Result<Bundle> {
    let both: Option<(&Files, Files)> = game.files().zip(game.client_files());
    let (sources, for_clients) =
        both.ok_or_else(|| io::Error::other("this game keeps no files; see `Game::files`"))?;
    Ok(Bundle::pack(sources, &for_clients, key))
}
