//! The commands that every Midlane game gets.
//!
//! A game's whole `main`:
//!
//! ```no_run
//! # fn main_of(game: impl midlane_world::Game) -> std::process::ExitCode {
//! midlane_tools::Cli::new(game).players(6).run()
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
mod web;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use failure::Failure;
use logs::Logs;
use midlane_client::Online;
pub use midlane_sweep::{self as sweep, CountingAllocator, Invariant, is_on_mesh};
use midlane_world::Game;
use web::Web;

/// For the engine's own tests. No promise of stability covers it.
#[cfg(feature = "editor")]
#[doc(hidden)]
pub mod internal {
    pub use crate::edit::{Editor, Layer, Piece, Shape, Symmetry, Trial};
}

#[derive(Parser)]
#[command(about = "Plays, serves and tests a Midlane game", long_about = None)]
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
    /// Run the server; each flag of its own is also a variable, and a key of the config file
    Serve(serve::Serve),
    /// Build the game for browsers; from then on `cargo run` keeps that build up to date
    Web,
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

/// A command that a game has added.
struct OwnCommand {
    name: &'static str,
    about: &'static str,
    run: Box<dyn FnOnce(Vec<OsString>) -> ExitCode>,
}

/// A game's command line.
#[must_use = "nothing happens until `run` is called"]
pub struct Cli<G: Game> {
    game: Arc<G>,
    /// Where the content came from, if it is not the game's own.
    source: Option<content::Source>,
    content_path: Option<PathBuf>,
    invariant: Invariant<G>,
    players: u32,
    version: &'static str,
    commands: Vec<OwnCommand>,
    web: Web,
    window: Option<Window<G>>,
}

impl<G: Game> Cli<G> {
    /// The command line for `game`: two players a match, and no window.
    pub fn new(game: G) -> Self {
        Self {
            game: Arc::new(game),
            source: None,
            content_path: None,
            invariant: |_, _| Ok(()),
            players: 2,
            version: concat!("(Midlane ", env!("CARGO_PKG_VERSION"), ")"),
            commands: Vec::new(),
            web: Web::default(),
            window: None,
        }
    }

    /// The seats in a match of `play` and `serve`, unless `--players` says otherwise.
    pub fn players(self, players: u32) -> Self {
        Self { players, ..self }
    }

    /// What `--version` prints after the program's name; by default, the engine's version.
    pub fn version(self, version: &'static str) -> Self {
        Self { version, ..self }
    }

    /// Adds a command, or replaces the one of that name. `run` gets the arguments that follow the
    /// name, `--help` among them.
    pub fn command(
        mut self,
        name: &'static str,
        about: &'static str,
        run: impl FnOnce(Vec<OsString>) -> ExitCode + 'static,
    ) -> Self {
        self.commands.retain(|command| command.name != name);
        self.commands.push(OwnCommand { name, about, run: Box::new(run) });
        self
    }

    /// The folder that `web` builds the web client into, and that is served unless `--web-dir`
    /// says otherwise. By default it is `PROGRAM-web`, beside the program.
    pub fn web_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.web.folder = Some(folder.into());
        self
    }

    /// A web client that is part of the program, as each file's path and bytes. Unless it is empty,
    /// it is served in place of the [folder](Self::web_dir).
    pub fn web_files(mut self, files: &'static [(&'static str, &'static [u8])]) -> Self {
        self.web.files = files;
        self
    }

    /// For a game whose web client `web` does not build: what to tell someone who lacks it, such
    /// as "run `make site`".
    pub fn web_advice(mut self, advice: impl Into<String>) -> Self {
        self.web.advice = Some(advice.into());
        self
    }

    /// What `lab --sweep` checks of the game's worlds, such as that each unit [`is_on_mesh`].
    pub fn invariant(self, invariant: Invariant<G>) -> Self {
        Self { invariant, ..self }
    }

    /// What the commands call, on the main thread, to play in a window until it is closed.
    pub fn window<E: Display>(
        self,
        play: impl FnOnce(Online<G>) -> Result<(), E> + 'static,
    ) -> Self {
        let window = move |online| play(online).map_err(|error| error.to_string());
        Self { window: Some(Box::new(window)), ..self }
    }

    /// Runs the command that the process was started with. The exit code is 0 when it is done, 1
    /// when the check or the run failed, and 2 for a wrong call or an unreadable input.
    pub fn run(mut self) -> ExitCode {
        let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
        if let [help, name] = &arguments[..]
            && help == "help"
        {
            arguments = vec![name.clone(), "--help".into()];
        }
        if let Some((first, rest)) = arguments.split_first()
            && let Some(own) = self.commands.iter().position(|command| first == command.name)
        {
            return (self.commands.swap_remove(own).run)(rest.to_vec());
        }
        let grammar = self.grammar();
        let run = |matches: ArgMatches| {
            if self.commands.iter().any(|own| matches.subcommand_name() == Some(own.name)) {
                return Err(Failure::call("this command takes no flag before its name"));
            }
            let Arguments { verbose, content, command } =
                Arguments::from_arg_matches(&matches).map_err(Failure::call)?;
            let logs =
                if let Command::Serve(options) = &command { options.logs } else { Logs::default() };
            logs.start(verbose);
            self.with_content(content)?.dispatch(command)
        };
        settings::parse(&grammar).and_then(run).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
    }

    /// The game's own commands are in it only to be listed.
    fn grammar(&self) -> clap::Command {
        let ours = Arguments::command().name(&*program_name().leak()).version(self.version);
        self.commands.iter().fold(ours, |all, &OwnCommand { name, about, .. }| {
            match all.find_subcommand(name) {
                Some(_) => all.mut_subcommand(name, |ours| ours.about(about)),
                None => {
                    let rest = Arg::new("rest").num_args(0..).allow_hyphen_values(true).hide(true);
                    all.subcommand(clap::Command::new(name).about(about).arg(rest))
                }
            }
        })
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
            Command::Web => self.web.build(),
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

fn program_name() -> String {
    let program = std::env::current_exe().unwrap_or_default();
    let name = program.file_name().unwrap_or("game".as_ref()).to_string_lossy();
    name.strip_suffix(std::env::consts::EXE_SUFFIX).unwrap_or(&name).into()
}
