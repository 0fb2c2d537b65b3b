//! One server under one load, and the search for the highest load that it bears.

use std::{fmt, sync::Arc, time::Duration};

use bench_server::{Reading, Served, Start, pin};
use core_affinity::CoreId;
use journey_rules::Journey;
use midlane::world::Tick;
use midlane_net::Lobby;

use crate::{
    swarm::Swarm,
    tape::{SEATS, TICKS_A_MINUTE, Tape},
};

/// The share of ticks that may be late, of inputs that may be missed, and of snapshots.
const TOLERANCE: f64 = 0.01;
const SNAPSHOTS_PER_S: f64 = 20.0;
const TAPES: usize = 3;
/// For the clients' clocks to settle.
const WARM_UP: Duration = Duration::from_secs(1);
/// A trial is made of these, and a probe is one.
pub const SLICE: Duration = Duration::from_secs(5);
const PROOF: Duration = Duration::from_secs(60);
/// The search's resolution, in matches.
const STEP: usize = 5;

pub struct Rig {
    game: Arc<Journey>,
    tapes: Vec<Tape>,
    starts: Vec<Start>,
    server_core: CoreId,
}

/// What a server did over a stretch of time.
pub struct Trial {
    matches: usize,
    pub grown: Reading,
    /// Beyond that of the server before its first match.
    pub resident_bytes: f64,
    snapshots: u64,
}

impl Rig {
    /// Pins this thread, which plays the load, to one core, and keeps another for servers.
    pub fn new(game: Arc<Journey>) -> Self {
        let [load_core, server_core, ..] = core_affinity::get_core_ids().unwrap_or_default()[..]
        else {
            panic!("this needs two cores");
        };
        pin(load_core);
        // Mid-game is from minute 4 to minute 8. A trial, with its joining, takes under two more.
        let is_start = |Tick(tick)| {
            (4..8).contains(&(tick / TICKS_A_MINUTE)) && tick.is_multiple_of(TICKS_A_MINUTE / 5)
        };
        let (mut tapes, mut starts) = (Vec::<Tape>::new(), Vec::new());
        while tapes.len() < TAPES {
            let seed = tapes.last().map_or(1, |last| last.setup.seed() + 1);
            let (tape, its) = Tape::record(&game, seed, 10, is_start);
            tapes.push(tape);
            starts.extend(its);
        }
        // So that any few in a row come from all the tapes, and from all of the mid-game.
        midlane::math::Rng::new(1, 0, 0, 0).shuffle(&mut starts);
        Self { game, tapes, starts, server_core }
    }

    /// Plays so many matches on a new server for `length`, or until they can no longer pass. None
    /// if the server could not even start them.
    pub fn trial(&self, matches: usize, length: Duration) -> Option<Trial> {
        let mut server = Served::start(Some(self.server_core), &self.starts);
        let (idle, lobby) = (server.read(), Lobby::new(&server.url).expect("it is a URL"));
        let mut swarm = Swarm::new(&self.game, &self.tapes);
        (0..matches).try_for_each(|_| swarm.add_match(&lobby))?;
        swarm.play_for(WARM_UP);

        let (first, earlier_snapshots) = (swarm.play_during(|| server.read()), swarm.snapshots());
        loop {
            swarm.play_for(SLICE);
            let last = swarm.play_during(|| server.read());
            assert_eq!(last.get("rooms"), matches as f64, "each match has ten players");
            let trial = Trial {
                matches,
                grown: last.since(&first),
                resident_bytes: last.since(&idle).get("resident_bytes"),
                snapshots: swarm.snapshots() - earlier_snapshots,
            };
            let done = trial.grown.seconds / length.as_secs_f64();
            if done >= 1.0 || trial.worst() * done > TOLERANCE {
                eprintln!("{trial}");
                return Some(trial);
            }
        }
    }

    /// The most matches that pass for a minute. Short probes say where to begin.
    pub fn most_matches(&self) -> usize {
        let passes = |steps, length| {
            self.trial(steps * STEP, length).is_some_and(|trial| trial.worst() <= TOLERANCE)
        };
        let (mut good, mut bad) = (0, 24);
        while passes(bad, SLICE) {
            (good, bad) = (bad, bad * 3 / 2);
        }
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *if passes(middle, SLICE) { &mut good } else { &mut bad } = middle;
        }
        (1..=good).rev().find(|&steps| passes(steps, PROOF)).unwrap_or(0) * STEP
    }
}

impl Trial {
    /// The share of one core that the whole process took.
    pub fn cpu(&self) -> f64 {
        self.grown.get("cpu_seconds") / self.grown.seconds
    }

    /// A total of the server's, for each player and second.
    pub fn rate(&self, total: &str) -> f64 {
        self.grown.get(total) / self.player_seconds()
    }

    fn player_seconds(&self) -> f64 {
        (self.matches * SEATS) as f64 * self.grown.seconds
    }

    /// Of the ticks, the inputs and the snapshots, the shares that fell short. The last two go by
    /// the clock, so a player who has dropped out is missed too.
    fn shortfalls(&self) -> [f64; 3] {
        let inputs = self.rate("inputs_needed_total") - self.rate("inputs_missed_total");
        let snapshots = self.snapshots as f64 / self.player_seconds();
        let [inputs, snapshots] =
            [inputs * 60.0 / f64::from(TICKS_A_MINUTE), snapshots / SNAPSHOTS_PER_S];
        [self.grown.late_ticks(), 1.0 - inputs, 1.0 - snapshots].map(|share| share.max(0.0))
    }

    fn worst(&self) -> f64 {
        self.shortfalls().into_iter().fold(0.0, f64::max)
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [ticks, inputs, snapshots] = self.shortfalls().map(|share| 100.0 * share);
        write!(
            f,
            "{} matches for {:.0} s: {:.1}% of the core; {ticks:.2}% of ticks late, \
            {inputs:.2}% of inputs and {snapshots:.2}% of snapshots missed",
            self.matches,
            self.grown.seconds,
            100.0 * self.cpu(),
        )
    }
}
