//! What one device takes, in time for a tick and in memory, at ten times the usual players, entities
//! and match length. The peer of each case is the usual match. It fails if either grows faster than
//! the work.

#![forbid(unsafe_code)]

extern crate midlane_world as midlane;

mod game;
mod table;

use std::{process::ExitCode, sync::Arc, time::Duration};

use harness::{Report, cpu_time, median};
use midlane_sync::{Model, replay::Replay};

use crate::{
    game::Swarm,
    table::{TICK, Table},
};

/// A match has at most 64 seats, so the usual one here is a 3v3.
const PLAYERS: u8 = 6;
const ENTITIES: u16 = 150;
const LENGTH: Duration = Duration::from_secs(10 * 60);

const ROUNDS: usize = 9;
const ROUND_TICKS: u32 = 50;

/// Each model, with the names of its first and its last device.
const MODELS: [(Model, [&str; 2]); 4] = [
    (Model::Dedicated, ["server", "client"]),
    (Model::Host, ["host", "guest"]),
    (Model::Lockstep, ["leader", "peer"]),
    (Model::Rollback, ["leader", "peer"]),
];

/// What is made ten times as large, and how many times the work that is. A server tells each player
/// of each entity, and players are entities too.
const AXES: [(&str, f64); 3] = [
    (
        "players",
        10.0 * (10 * PLAYERS as u16 + ENTITIES) as f64 / (PLAYERS as u16 + ENTITIES) as f64,
    ),
    ("entities", 10.0),
    ("length", 1.0),
];

/// A unit, and by what factor a figure in it may outgrow the work: caches make large matches slower.
type Measure = (&'static str, f64);
const TIME: Measure = ("µs a tick", 1.5);
const MEMORY: Measure = ("KB", 1.1);

/// One figure, of the large match and of the usual one.
struct Growth {
    case: String,
    measure: Measure,
    values: [f64; 2],
}

fn main() -> ExitCode {
    let (mut report, mut code) = (Report::from_args(), ExitCode::SUCCESS);
    for (model, roles) in MODELS {
        for (axis, work) in AXES {
            if !report.wants(&format!("{axis}-{model}")) {
                continue;
            }
            for Growth { case, measure: (unit, slack), values } in measure(model, roles, axis) {
                let [large, usual] = values;
                report.figure(&case, unit, large, [("usual", usual)]);
                if large > usual * work * slack {
                    eprintln!("error: {case} grows {:.2} times, the work {work:.2}", large / usual);
                    code = ExitCode::FAILURE;
                }
            }
        }
    }
    report.print();
    code
}

fn measure(model: Model, roles: [&str; 2], axis: &str) -> Vec<Growth> {
    let entities = |times: u8| ENTITIES * if axis == "entities" { times.into() } else { 1 };
    let mut tables = [10, 1].map(|times| {
        let players = PLAYERS * if axis == "players" { times } else { 1 };
        let mut table = Table::new(model, players, entities(times));
        if axis == "length" {
            table.play(LENGTH * times.into());
        }
        table
    });
    let case = format!("{axis}-{model}");
    let mut growths = compare(&case, roles, &mut tables);
    if model == Model::Dedicated {
        let values = [(&tables[0], 10), (&tables[1], 1)]
            .map(|(table, times)| verify(&table.replay, entities(times)));
        growths.push(Growth { case: format!("{case}-verify"), measure: TIME, values });
    }
    growths
}

/// Has the large and the usual match take turns, so that a slow spell falls on both.
fn compare(case: &str, roles: [&str; 2], tables: &mut [Table; 2]) -> Vec<Growth> {
    let round = |table: &mut Table| {
        let before = table.costs();
        table.play(TICK * ROUND_TICKS);
        [0, 1].map(|role| (table.costs()[role].time - before[role].time) / ROUND_TICKS)
    };
    let rounds = Vec::from_iter((0..ROUNDS).map(|_| tables.each_mut().map(round)));
    let mut growths = Vec::new();
    for (role, name) in roles.into_iter().enumerate() {
        let values = [0, 1].map(|table| {
            median(rounds.iter().map(|round| round[table][role].as_secs_f64() * 1e6).collect())
        });
        growths.push(Growth { case: format!("{case}-{name}-time"), measure: TIME, values });
        let values = tables.each_ref().map(|table| table.costs()[role].bytes as f64 / 1e3);
        growths.push(Growth { case: format!("{case}-{name}-memory"), measure: MEMORY, values });
    }
    growths
}

/// The microseconds that it takes to open and verify a replay, for each of its ticks.
fn verify(file: &[u8], entities: u16) -> f64 {
    let (game, mut ticks) = (Arc::new(Swarm(entities)), 0);
    let time = cpu_time(|| ticks = Replay::open(file).unwrap().verify(&game).unwrap().ticks());
    time.as_secs_f64() * 1e6 / f64::from(ticks)
}
