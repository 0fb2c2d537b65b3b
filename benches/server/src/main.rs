//! A whole server of mid-game 5v5 matches on one core, with its load from another. Linux only.

#![forbid(unsafe_code)]

mod memory;
mod player;
mod swarm;
mod tape;
mod trial;

use std::{cell::LazyCell, sync::Arc};

use harness::Report;
use journey_rules::Journey;

use crate::{
    tape::SEATS,
    trial::{Rig, SLICE},
};

fn main() {
    bench_server::serve_if_asked();
    let mut report = Report::from_args();
    let game = Arc::new(Journey::new());
    if report.wants("memory-per-match") {
        report.figure("memory-per-match", "MB", memory::bytes_per_match(&game) / 1e6, []);
    }
    let rig = LazyCell::new(|| Rig::new(game));
    if report.wants("players-per-core") {
        report.figure("players-per-core", "players", (rig.most_matches() * SEATS) as f64, []);
    }
    for matches in [10, 25, 50, 100] {
        let cases = ["cpu", "memory", "down", "up"].map(|what| format!("{matches}-matches-{what}"));
        if !cases.iter().any(|case| report.wants(case)) {
            continue;
        }
        let Some(trial) = rig.trial(matches, 2 * SLICE) else {
            eprintln!("the server could not start {matches} matches");
            continue;
        };
        let figures = [
            ("% of a core", 100.0 * trial.cpu()),
            ("MB", trial.resident_bytes / 1e6),
            ("B/s a player", trial.rate("sent_bytes_total")),
            ("B/s a player", trial.rate("received_bytes_total")),
        ];
        for (case, (unit, ours)) in cases.iter().zip(figures) {
            report.figure(case, unit, ours, []);
        }
    }
    report.print();
}
