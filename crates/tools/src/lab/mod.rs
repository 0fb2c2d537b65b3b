//! `lab`: a whole match over a simulated network, in virtual time.

mod battle;
mod comparison;
mod live;
mod page;
mod sweep;

use std::{
    fs::{self, File},
    num::NonZero,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
    value_parser,
};
use midlane_link::sim::Conditions;
use midlane_sweep::Sweep;
use midlane_sync::Model;
use midlane_world::{Game, Mode, ModeKind, Outcome, Setup};
use serde::Serialize;

use crate::{
    Cli,
    failure::Failure,
    report::{self, Report},
    room::RoomFlags,
};

const USUAL_PLAYERS: u32 = 10;
/// Ends a match that nobody wins, unless `--seconds` allows more.
const LONGEST_MATCH_S: u32 = 3600;

#[derive(Args, Clone)]
pub(crate) struct Options {
    /// The sync model
    #[arg(long, default_value_t = Model::Dedicated, ignore_case = true,
        value_parser = PossibleValuesParser::new(Model::ALL.iter().map(|model| model.name())).try_map(|name| name.parse::<Model>()))]
    pub(crate) model: Model,
    /// The game's mode [default: what the rules make of that many players]
    #[arg(long)]
    mode: Option<String>,
    /// Players, each a bot behind a client of its own [default: 10, or all the mode's seats]
    #[arg(long)]
    players: Option<u32>,
    /// The round trip between a player and the server, the relay or another player
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=10_000))]
    pub(crate) rtt_ms: u32,
    /// Moves each datagram's delay by up to this much either way
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=10_000))]
    pub(crate) jitter_ms: u32,
    /// The fraction of datagrams lost in each direction, from 0 to 1
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    pub(crate) loss: f64,
    /// A typical link in place of the three options above: wifi, 4g, 3g or subway
    #[arg(long, value_parser = Conditions::preset, conflicts_with_all = ["rtt_ms", "jitter_ms", "loss"])]
    pub(crate) link: Option<Conditions>,
    #[command(flatten)]
    room: RoomFlags,
    /// Decides the match and the network's faults
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after this much virtual time [default: at the match's end, or after an hour]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    pub(crate) seconds: Option<u32>,
    /// Write the match's replay to this file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// If peers diverge, write both their states to this folder, as replays
    #[arg(long, value_name = "DIR")]
    desync_dir: Option<PathBuf>,
    /// Play every model on several links, 60 s each by default, and plot them on this HTML page
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Play this many seeds, from --seed on, each with a model and faults of its own, and check them
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..), conflicts_with_all = [
        "model", "mode", "players", "rtt_ms", "jitter_ms", "loss", "link", "tick_ms", "late_input",
        "seconds", "record", "desync_dir", "report",
    ])]
    sweep: Option<u64>,
    /// How many seeds of a sweep play at once [default: one for each core]
    #[arg(long, value_name = "N", requires = "sweep")]
    threads: Option<NonZero<usize>>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Whether this is one of many runs, which shows no progress of its own.
    #[arg(skip)]
    is_quiet: bool,
}

/// What came of one match. `docs/commands.md` explains each figure.
#[derive(Serialize)]
pub(crate) struct LabReport {
    model: &'static str,
    #[serde(flatten)]
    pub(crate) clients: Report,
    finished: bool,
    winner: Option<u8>,
    final_hash: String,
    pub(crate) desyncs: u64,
    first_difference: Option<String>,
    hidden_leaks: u64,
}

pub(crate) struct Run {
    pub(crate) report: LabReport,
    replay: Option<Vec<u8>>,
    /// Two peers' differing states.
    states: Option<[Vec<u8>; 2]>,
}

pub(crate) fn run<G: Game>(cli: Cli<G>, options: Options) -> Result<(), Failure> {
    let Cli { game, invariant, content_path, .. } = cli;
    if let Some(runs) = options.sweep {
        let sweep = Sweep::<G>::new(game).invariant(invariant);
        return sweep::run(&sweep, runs, &options, content_path.as_deref());
    }
    // A path that cannot be written is found out before the match, and an old replay outlives a
    // call that is wrong.
    options.setup(&*game)?;
    for path in options.record.iter().chain(&options.report) {
        File::options().append(true).create(true).open(path).map_err(unwritable(path))?;
    }
    if let Some(folder) = &options.desync_dir {
        fs::create_dir_all(folder).map_err(unwritable(folder))?;
    }
    if let Some(file) = &options.report {
        comparison::write(&game, &options, file)?;
        if !options.json && options.record.is_none() && options.desync_dir.is_none() {
            return Ok(());
        }
    }
    let Run { report, replay, states } = measure(&game, &options)?;
    if let Some(path) = &options.record {
        let replay =
            replay.ok_or_else(|| Failure::run("no player held the match, to record it"))?;
        fs::write(path, replay).map_err(unwritable(path))?;
    }
    if let Some((folder, states)) = options.desync_dir.zip(states) {
        for (name, state) in ["left.replay", "right.replay"].into_iter().zip(states) {
            let path = folder.join(name);
            fs::write(&path, state).map_err(unwritable(&path))?;
        }
    }
    report::print(&report, options.json)
}

/// Plays the match that `options` describe, and writes nothing.
pub(crate) fn measure<G: Game>(game: &Arc<G>, options: &Options) -> Result<Run, Failure> {
    let setup = options.setup(&**game)?;
    match options.model {
        Model::Async => battle::play(game, setup, options),
        _ => live::play(game, setup, options),
    }
}

impl LabReport {
    fn new(model: Model, clients: Report, outcome: Option<Outcome>, final_hash: u64) -> Self {
        let winner = if let Some(Outcome::Won(team)) = outcome { Some(team.0) } else { None };
        Self {
            model: model.name(),
            clients,
            finished: winner.is_some(),
            winner,
            final_hash: format!("{final_hash:016x}"),
            desyncs: 0,
            first_difference: None,
            hidden_leaks: 0,
        }
    }
}

impl Options {
    fn setup(&self, game: &impl Game) -> Result<Setup, Failure> {
        let plain = Setup::new(self.players.unwrap_or(USUAL_PLAYERS)).map_err(Failure::call)?;
        let setup = match self.mode(game.modes())? {
            Some(mode) => {
                let most = u32::from(*mode.seats().end());
                if let Some(players) = self.players.filter(|&players| players > most) {
                    let name = mode.name();
                    return Err(Failure::call(format!("mode {name} seats {most}, not {players}")));
                }
                mode.setup(self.players.unwrap_or(most))
            }
            None => Ok(plain),
        };
        let setup = setup.and_then(|setup| setup.with_tick_ms(self.room.tick_ms()));
        Ok(setup.map_err(Failure::call)?.with_seed(self.seed).with_secret_seed(!self.seed))
    }

    /// The mode that was named or, for a battle of no stated size, the game's raid.
    fn mode(&self, modes: Vec<Mode>) -> Result<Option<Mode>, Failure> {
        let Some(name) = &self.mode else {
            let wants_raid = self.model == Model::Async && self.players.is_none();
            return Ok(modes.into_iter().find(|mode| wants_raid && mode.kind() == ModeKind::Raid));
        };
        if modes.is_empty() {
            return Err(Failure::call("this game has no modes; leave out --mode"));
        }
        let known = modes.iter().map(Mode::name).collect::<Vec<_>>().join(", ");
        let mode = modes.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name));
        let unknown = || Failure::call(format!("unknown mode {name:?}; this game has [{known}]"));
        mode.map(Some).ok_or_else(unknown)
    }

    fn limit(&self) -> Duration {
        Duration::from_secs(self.seconds.unwrap_or(LONGEST_MATCH_S).into())
    }

    fn conditions(&self) -> Conditions {
        self.link.clone().unwrap_or_else(|| {
            Conditions::default()
                .delay(Duration::from_millis(self.rtt_ms.into()) / 2)
                .jitter(Duration::from_millis(self.jitter_ms.into()))
                .loss_ppm((self.loss * 1e6).round() as u32)
        })
    }
}

fn unwritable(path: &Path) -> impl Fn(std::io::Error) -> Failure {
    move |error| Failure::call(format!("cannot write {}: {error}", path.display()))
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let value = text.parse().ok().filter(|value| (0.0..=1.0).contains(value));
    value.ok_or("expected a fraction from 0 to 1, such as 0.05 for 5%")
}
