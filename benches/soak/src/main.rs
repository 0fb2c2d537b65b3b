//! Two hundred real clients come and go for twenty minutes, on loopback, while garbage arrives at
//! the game port. It fails unless the server's memory is flat and no match is disturbed. Linux only.

#![forbid(unsafe_code)]

mod crowd;
mod garbage;

use std::{
    env,
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use bench_server::{Reading, Served};
use harness::Report;

use crate::{crowd::Crowd, garbage::Garbage};

const CLIENTS: usize = 200;
/// The variable `SOAK_MINUTES` gives another length.
const MINUTES: u32 = 20;
const GARBAGE_PER_S: f64 = 2000.0;
const FRAME: Duration = Duration::from_millis(16);
/// The server is read this many times.
const READINGS: u32 = 40;

fn main() -> ExitCode {
    bench_server::serve_if_asked();
    let mut report = Report::from_args();
    let minutes = env::var("SOAK_MINUTES").map_or(MINUTES, |text| {
        text.parse().ok().filter(|&minutes| minutes > 0).expect("SOAK_MINUTES is a count")
    });
    let mut server = Served::start(None, &[]);
    let (mut crowd, mut garbage) = (Crowd::new(&server.url, CLIENTS), Garbage::new(server.udp));
    let (start, mut readings) = (Instant::now(), Vec::new());
    for count in 1..=READINGS {
        while start.elapsed() < Duration::from_mins(minutes.into()) * count / READINGS {
            let frame_end = Instant::now() + FRAME;
            crowd.play();
            garbage.send_up_to((start.elapsed().as_secs_f64() * GARBAGE_PER_S) as u64);
            thread::sleep(frame_end.saturating_duration_since(Instant::now()));
        }
        let reading = server.read();
        eprintln!(
            "{:4} s: {} connections in {} matches, {:.1} MB",
            start.elapsed().as_secs(),
            reading.sum("connections"),
            reading.get("rooms"),
            reading.get("resident_bytes") / 1e6,
        );
        readings.push(reading);
    }

    let (tally, last) = (crowd.disperse(), readings.last().expect("there are some"));
    // In the first quarter the matches are still filling up.
    let [_, early, _, late] = [0, 1, 2, 3].map(|quarter| {
        let readings = readings.chunks(readings.len() / 4).nth(quarter).unwrap_or_default();
        readings.iter().map(|it: &Reading| it.get("resident_bytes") / 1e6).fold(0.0, f64::max)
    });
    // A snapshot is due every 50 ms, and a tick every 16.
    let snapshots = tally.snapshots as f64 / (tally.ticks as f64 * 16.0 / 50.0);
    let dropped = last.sum("datagrams_dropped_total") / (garbage.sent - garbage.requests) as f64;
    let (any, none, rare) = (0.0..=f64::MAX, 0.0..=0.0, 0.0..=1.0);
    let checks = [
        ("visits", "", tally.visits as f64, CLIENTS as f64..=f64::MAX),
        ("matches-started", "", last.get("matches_started_total"), any.clone()),
        ("matches-finished", "", last.get("matches_finished_total"), any.clone()),
        ("garbage-sent", "datagrams", garbage.sent as f64, any.clone()),
        ("garbage-dropped", "%", 100.0 * dropped, 99.0..=101.0),
        ("memory-second-quarter", "MB at most", early, any),
        ("memory-last-quarter", "MB at most", late, 0.0..=1.1 * early),
        ("visits-disturbed", "", tally.disturbed as f64, none.clone()),
        ("rooms-panicked", "", last.get("rooms_panicked_total"), none.clone()),
        ("unreadable-inputs", "", last.get("messages_malformed_total"), none.clone()),
        ("unreadable-snapshots", "", tally.unreadable as f64, none),
        ("late-ticks", "%", 100.0 * last.late_ticks(), rare.clone()),
        ("missed-inputs", "%", 100.0 * last.missed_inputs(), rare),
        ("snapshots-received", "%", 100.0 * snapshots, 99.0..=101.0),
    ];
    let mut code = ExitCode::SUCCESS;
    for (case, unit, ours, allowed) in checks {
        report.figure(case, unit, ours, []);
        if !allowed.contains(&ours) {
            eprintln!("error: {case} is {ours}, which is outside {allowed:?}");
            code = ExitCode::FAILURE;
        }
    }
    report.print();
    code
}
