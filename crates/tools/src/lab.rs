//! `lab`: a whole match over a simulated network, in virtual time.

use std::{
    io::{IsTerminal, stderr},
    sync::Arc,
    time::Duration,
};

use clap::{Args, ValueEnum, value_parser};
use midlane_link::sim::Conditions;
use midlane_sync::{Lab, Player, SessionOptions};
use midlane_world::{Game, Outcome, Seat, Setup, World};
use serde::Serialize;

use crate::{
    failure::Failure,
    report::{self, Meter, OBSERVATION_INTERVAL, Report},
    room::RoomFlags,
};

/// Ends a match that nobody wins, unless `--seconds` allows more.
const LONGEST_MATCH_S: u32 = 3600;

#[derive(Args)]
pub(crate) struct Options {
    /// The sync model
    #[arg(long, value_enum, default_value_t = Model::Dedicated)]
    model: Model,
    /// Players, each a bot behind a client of its own
    #[arg(long, default_value_t = 10)]
    players: u32,
    /// The round trip of each player's link
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=10_000))]
    rtt_ms: u32,
    /// Moves each datagram's delay by up to this much either way
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=10_000))]
    jitter_ms: u32,
    /// The fraction of datagrams lost in each direction, from 0 to 1
    #[arg(long, default_value_t = 0.0, value_parser = fraction)]
    loss: f64,
    /// A typical link in place of the three options above: wifi, 4g, 3g or subway
    #[arg(long, value_parser = Conditions::preset, conflicts_with_all = ["rtt_ms", "jitter_ms", "loss"])]
    link: Option<Conditions>,
    #[command(flatten)]
    room: RoomFlags,
    /// Decides the match and the network's faults
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop after this much virtual time [default: at the match's end, or after an hour]
    #[arg(long, value_parser = value_parser!(u32).range(1..))]
    seconds: Option<u32>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Model {
    /// An authoritative server, and clients that predict
    Dedicated,
}

#[derive(Serialize)]
struct LabReport {
    #[serde(flatten)]
    clients: Report,
    finished: bool,
    winner: Option<u8>,
    final_hash: String,
    desyncs: u64,
    hidden_leaks: u64,
}

pub(crate) fn run<G: Game>(game: Arc<G>, options: Options) -> Result<(), Failure> {
    let Model::Dedicated = options.model;
    let setup =
        Setup::new(options.players).and_then(|setup| setup.with_tick_ms(options.room.tick_ms()));
    let setup = setup.map_err(|error| Failure::call(error.to_string()))?;
    let setup = setup.with_seed(options.seed).with_secret_seed(!options.seed);

    let mut lab = Lab::<G>::new(game, setup, options.room.options());
    let join = |seat| lab.join(Some(Seat(seat)), options.conditions(), SessionOptions::default());
    let players: Vec<_> = (0..setup.seats()).map(join).collect();
    let limit = Duration::from_secs(options.seconds.unwrap_or(LONGEST_MATCH_S).into());
    let mut clients = Report::of(&play(&mut lab, &players, limit));

    clients.ticks = lab.server().tick().since(setup.start()) as u64;
    let winner = match lab.room().outcome() {
        Some(Outcome::Won(team)) => Some(team.0),
        _ => None,
    };
    let report = LabReport {
        clients,
        finished: winner.is_some(),
        winner,
        final_hash: format!("{:016x}", lab.server().world().hash()),
        desyncs: lab.desyncs(),
        hidden_leaks: lab.hidden_leaks(),
    };
    report::print(&report, options.json)
}

fn play<G: Game>(lab: &mut Lab<G>, players: &[Player], limit: Duration) -> Vec<Meter> {
    let mut meters: Vec<_> = players.iter().map(|_| Meter::default()).collect();
    let shows_progress = stderr().is_terminal();
    while lab.now() < limit {
        lab.run(OBSERVATION_INTERVAL);
        if lab.room().outcome().is_some() {
            break;
        }
        for (meter, &player) in meters.iter_mut().zip(players) {
            meter.observe_with_lead(lab.now(), lab.session(player), lab.lead(player));
        }
        if shows_progress && lab.now().as_millis().is_multiple_of(5000) {
            eprint!("\r{}:{:02} played", lab.now().as_secs() / 60, lab.now().as_secs() % 60);
        }
    }
    if shows_progress {
        eprint!("\r{:16}\r", "");
    }
    meters
}

impl Options {
    fn conditions(&self) -> Conditions {
        self.link.clone().unwrap_or_else(|| {
            Conditions::default()
                .delay(Duration::from_millis(self.rtt_ms.into()) / 2)
                .jitter(Duration::from_millis(self.jitter_ms.into()))
                .loss_ppm((self.loss * 1e6).round() as u32)
        })
    }
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let value = text.parse().ok().filter(|value| (0.0..=1.0).contains(value));
    value.ok_or("expected a fraction from 0 to 1, such as 0.05 for 5%")
}
