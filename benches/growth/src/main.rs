//! What one device takes, in time for a tick and in memory, at ten times the usual players, entities
//! and match length. The peer of each case is the usual match.

#![forbid(unsafe_code)]

extern crate midlane_world as midlane;

mod game;
mod table;

use std::{sync::Arc, time::Duration};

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

fn main() {
    let mut report = Report::from_args();
    for (model, roles) in MODELS {
        for axis in ["players", "entities", "length"] {
            let case = format!("{axis}-{model}");
            if !report.wants(&case) {
                continue;
            }
            let mut tables = [10, 1].map(|times| match axis {
                "players" => Table::new(model, PLAYERS * times, ENTITIES),
                "entities" => Table::new(model, PLAYERS, ENTITIES * u16::from(times)),
                _ => {
                    let mut table = Table::new(model, PLAYERS, ENTITIES);
                    table.play(LENGTH * times.into());
                    table
                }
            });
            compare(&mut report, &case, roles, &mut tables);
            if model == Model::Dedicated {
                let entities = if axis == "entities" { 10 * ENTITIES } else { ENTITIES };
                let [large, usual] = [(0, entities), (1, ENTITIES)]
                    .map(|(index, entities)| verify(&tables[index].replay, entities));
                report.figure(&format!("{case}-verify"), "µs a tick", large, [("usual", usual)]);
            }
        }
    }
    report.print();
}

/// Has the large and the usual match take turns, so that a slow spell falls on both.
fn compare(report: &mut Report, case: &str, roles: [&str; 2], tables: &mut [Table; 2]) {
    let round = |table: &mut Table| {
        let before = table.costs();
        table.play(TICK * ROUND_TICKS);
        [0, 1].map(|role| (table.costs()[role].time - before[role].time) / ROUND_TICKS)
    };
    let rounds = Vec::from_iter((0..ROUNDS).map(|_| tables.each_mut().map(round)));
    for (role, name) in roles.into_iter().enumerate() {
        let [large, usual] = [0, 1].map(|table| {
            median(rounds.iter().map(|round| round[table][role].as_secs_f64() * 1e6).collect())
        });
        report.figure(&format!("{case}-{name}-time"), "µs a tick", large, [("usual", usual)]);
        let [large, usual] = tables.each_ref().map(|table| table.costs()[role].bytes as f64 / 1e3);
        report.figure(&format!("{case}-{name}-memory"), "KB", large, [("usual", usual)]);
    }
}

/// The microseconds that it takes to open and verify a replay, for each of its ticks.
fn verify(file: &[u8], entities: u16) -> f64 {
    let (game, mut ticks) = (Arc::new(Swarm(entities)), 0);
    let time = cpu_time(|| ticks = Replay::open(file).unwrap().verify(&game).unwrap().ticks());
    time.as_secs_f64() * 1e6 / f64::from(ticks)
}
