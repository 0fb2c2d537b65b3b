//! The commands that every Midlane game gets.
//!
//! A game's whole `main`:
//!
//! ```no_run
//! # fn main_of(game: impl midlane_world::Game) -> std::process::ExitCode {
//! midlane_tools::Cli::new(game).players(6).web_dir("target/web").run()
//! # }
//! ```

#![forbid(unsafe_code)]
#![allow(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "commands read files and clocks, and report in floats"
)]

mod bot;
mod content;
mod disk;
#[cfg(feature = "editor")]
mod edit;
mod failure;
mod joining;
mod lab;
mod logs;
mod nav;
mod peers;
mod play;
mod release;
mod replay;
mod report;
mod room;
mod serve;
mod settings;

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};
use failure::Failure;
use logs::Logs;
use midlane_client::Online;
pub use midlane_sweep::{CountingAllocator, Invariant, is_on_mesh};
use midlane_world::Game;

/// For the engine's own tests. No promise of stability covers it.
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod internal {
    pub use crate::edit::{Editor, Layer, Piece, Shape, Symmetry, Trial};
}

#[derive(Parser)]
#[command(version, about = "Plays, serves and tests a Midlane game", long_about = None)]
struct Arguments {
    /// Log matches and players to standard error; twice for carriers too
    #[arg(short, long, global = true, action = clap::ArgAction::Count)]
    verbose: u8,
    /// Use this folder or bundle of content; `play` and `serve` take up each edit of a folder
    #[arg(long, global = true, value_name = "DIR|BUNDLE", display_order = 900)]
    content: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a server with bots, and print the address to play at
    Play(play::Options),
    /// Run the server; each flag is also a variable, and a key of the config file
    Serve(serve::Serve),
    /// Show, publish or roll back the content of a running server
    Release(release::Options),
    /// Play with real clients that have no window, and report how it went
    Bot(bot::Options),
    /// Open a room of peers, on this network or at a relay, and play in it
    Host(peers::Host),
    /// Enter a room of peers by its code
    Join(peers::Enter),
    /// List the rooms on this network
    Games(peers::Games),
    /// Play a whole match over a simulated network, in virtual time
    Lab(lab::Options),
    /// Describe, verify, compare and watch recorded matches
    #[command(subcommand)]
    Replay(replay::Command),
    /// Check content, and pack it to be published
    #[command(subcommand)]
    Content(content::Command),
    /// Edit a map in a window
    #[cfg(feature = "editor")]
    Edit(edit::Options),
    /// Bake, query and draw navigation meshes
    #[command(subcommand)]
    Nav(nav::Command),
}

type Window<G> = Box<dyn FnOnce(Online<G>) -> Result<(), String>>;

/// A game's command line.
#[must_use = "nothing happens until `run` is called"]
pub struct Cli<G: Game> {
    game: Arc<G>,
    /// Where the content came from, if it is not the game's own.
    source: Option<content::Source>,
    content_path: Option<PathBuf>,
    invariant: Invariant<G>,
    players: u32,
    web_dir: Option<PathBuf>,
    window: Option<Window<G>>,
}

impl<G: Game> Cli<G> {
    /// The command line for `game`: two players a match, no web client and no window.
    pub fn new(game: G) -> Self {
        Self {
            game: Arc::new(game),
            source: None,
            content_path: None,
            invariant: |_, _| Ok(()),
            players: 2,
            web_dir: None,
            window: None,
        }
    }

    /// The seats in a match of `play` and `serve`, unless `--players` says otherwise.
    pub fn players(self, players: u32) -> Self {
        Self { players, ..self }
    }

    /// The folder of the built web client, unless `--web-dir` says otherwise.
    pub fn web_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { web_dir: Some(folder.into()), ..self }
    }

    /// What `lab --sweep` checks of the game's worlds, such as that each unit [`is_on_mesh`].
    pub fn invariant(self, invariant: Invariant<G>) -> Self {
        Self { invariant, ..self }
    }

    /// What `play --window` calls, on the main thread, to play until the window is closed.
    pub fn window<E: Display>(
        self,
        play: impl FnOnce(Online<G>) -> Result<(), E> + 'static,
    ) -> Self {
        let window = move |online| play(online).map_err(|error| error.to_string());
        Self { window: Some(Box::new(window)), ..self }
    }

    /// Runs the command that the process was started with. The exit code is 0 when it is done, 1
    /// when the check or the run failed, and 2 for a wrong call or an unreadable input.
    pub fn run(self) -> ExitCode {
        let run = |Arguments { verbose, content, command }| {
            let logs =
                if let Command::Serve(options) = &command { options.logs } else { Logs::default() };
            logs.start(verbose);
            self.with_content(content)?.dispatch(command)
        };
        settings::parse().and_then(run).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
    }

    fn with_content(self, path: Option<PathBuf>) -> Result<Self, Failure> {
        let Some(path) = path else { return Ok(self) };
        let (game, source) = content::Source::open(&*self.game, &path)?;
        Ok(Self { game: Arc::new(game), source: Some(source), content_path: Some(path), ..self })
    }

    fn dispatch(self, command: Command) -> Result<(), Failure> {
        match command {
            Command::Play(options) => play::run(self, &options),
            Command::Serve(options) => serve::run(&self, &options),
            Command::Release(options) => release::run(&options),
            Command::Bot(options) => bot::run(&self.game, &options),
            Command::Host(options) => options.run(self),
            Command::Join(options) => options.run(self),
            Command::Games(options) => options.run::<G>(),
            Command::Lab(options) => lab::run(self, options),
            Command::Replay(command) => replay::run(self, command),
            Command::Content(command) => content::run(&*self.game, command),
            #[cfg(feature = "editor")]
            Command::Edit(options) => edit::run(self.game, &options),
            Command::Nav(command) => nav::run(command),
        }
    }
}
