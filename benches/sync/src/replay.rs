//! What a replay of a 5v5 match costs: to record, to keep and to seek in.

use std::{sync::Arc, time::Duration};

use harness::{Report, cpu_time, median};
use journey_rules::Journey;
use midlane::sync::replay::{Recorder, Replay, Viewer};
use midlane::world::{Frame, Simulation, World};

use crate::{SEATS, setup};

pub(crate) const CASES: [(&str, &str); 8] = [
    ("replay-length", "minutes"),
    ("replay-entities", "mean"),
    ("replay-frames", "MB"),
    ("replay-state", "MB"),
    ("replay-start", "µs"),
    ("replay-tick", "µs"),
    ("replay-keyframe", "µs"),
    ("replay-seek", "ms"),
];
const LENGTH: Duration = Duration::from_secs(15 * 60);
const SEEKS: u32 = 200;

pub(crate) fn measure(report: &mut Report) {
    let game = Arc::new(Journey::new());
    let mut simulation = Simulation::<Journey>::new(game.clone(), setup());
    let (mut recorder, mut frame) = (None, Frame::new(SEATS));
    let opening = cpu_time(|| recorder = Some(Recorder::new(&simulation)));
    let mut recorder = recorder.expect("it was just made");

    let (mut times, mut entities) = (Vec::new(), 0);
    while !recorder.is_finished() && setup().tick_length() * (times.len() as u32) < LENGTH {
        simulation.bots(&mut frame);
        simulation.advance(&frame);
        times.push(cpu_time(|| recorder.record(&frame, &simulation)).as_secs_f64() * 1e6);
        entities += simulation.world().entities().len();
    }
    recorder.finish(&simulation);
    let replay = Replay::open(recorder.poll_bytes().unwrap_or_default()).expect("it opens");
    let verified = replay.verify(&game).expect("it verifies");
    assert_eq!(verified.final_hash(), simulation.world().hash());

    let mut viewer = Viewer::<Journey>::new(game, replay.clone()).expect("it is Journey's");
    let seeks = (0..SEEKS).map(|nth| {
        let time = cpu_time(|| {
            viewer.seek(replay.length() * (nth * 77 % SEEKS) / SEEKS);
            viewer.picture(Duration::ZERO).expect("it has scenes");
        });
        time.as_secs_f64() * 1e3
    });
    let slowest_seek = seeks.fold(0.0, f64::max);

    // A match that is decided sooner is scaled to the full length.
    let megabytes = |bytes| bytes as f64 / 1e6 * LENGTH.div_duration_f64(replay.length());
    let (ticks, sum) = (times.len() as f64, times.iter().sum::<f64>());
    times.sort_by(f64::total_cmp);
    let figures: [f64; CASES.len()] = [
        replay.length().as_secs_f64() / 60.0,
        entities as f64 / ticks,
        megabytes(replay.sizes().frames),
        megabytes(replay.sizes().state),
        opening.as_secs_f64() * 1e6,
        sum / ticks,
        // One tick in 240 starts a chunk, and those are the slowest.
        median(times.split_off(times.len() * 239 / 240)),
        slowest_seek,
    ];
    for ((case, unit), figure) in CASES.into_iter().zip(figures) {
        report.figure(case, unit, figure, []);
    }
}
