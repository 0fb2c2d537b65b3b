//! One whole 5v5 match of Journey: what a tick of its rules costs, and how fast its replay verifies.

#![forbid(unsafe_code)]

use std::{sync::Arc, time::Duration};

use harness::{Report, cpu_time, median};
use journey_rules::{Contest, Input, Journey};
use midlane::{
    sync::replay::{Recorder, Replay},
    world::{Frame, Setup, Simulation, World},
};

const ROUNDS: usize = 5;
/// The figures mean little for a match that is emptier than this, on average.
const FEWEST_ENTITIES: usize = 120;

/// A match that bots have played, so that their thinking is no part of the figures.
struct Played {
    frames: Vec<Frame<Input>>,
    replay: Vec<u8>,
    entities: usize,
    final_hash: u64,
}

fn play(game: &Arc<Journey>, setup: Setup) -> Played {
    let mut simulation = Simulation::<Journey>::new(game.clone(), setup);
    let mut recorder = Recorder::new(&simulation);
    let (mut frames, mut entities) = (Vec::new(), 0);
    while simulation.outcome().is_none() {
        let mut frame = Frame::new(setup.seats());
        simulation.bots(&mut frame);
        simulation.advance(&frame);
        recorder.record(&frame, &simulation);
        entities += simulation.world().entities.len();
        frames.push(frame);
    }
    let replay = std::iter::from_fn(|| recorder.poll_bytes()).flatten().collect();
    Played {
        entities: entities / frames.len(),
        frames,
        replay,
        final_hash: simulation.world().hash(),
    }
}

fn median_time(mut work: impl FnMut()) -> f64 {
    median(
        (0..ROUNDS).map(|_| cpu_time(&mut work)).map(|time: Duration| time.as_secs_f64()).collect(),
    )
}

fn main() {
    let mut report = Report::from_args();
    let game = Arc::new(Journey::new());
    let setup = Contest::ThreeLanes.mode().setup(10).expect("ten seats are allowed").with_seed(1);
    let played = play(&game, setup);
    assert!(played.entities >= FEWEST_ENTITIES, "only {} entities on average", played.entities);
    let ticks = played.frames.len() as f64;

    if report.wants("tick") {
        let seconds = median_time(|| {
            let mut simulation = Simulation::<Journey>::new(game.clone(), setup);
            played.frames.iter().for_each(|frame| simulation.advance(frame));
            assert_eq!(simulation.world().hash(), played.final_hash);
        });
        report.figure("tick", "µs", seconds * 1e6 / ticks, []);
    }
    if report.wants("verify-speed") {
        let seconds = median_time(|| {
            let replay = Replay::open(played.replay.clone()).expect("it was just recorded");
            let verified = replay.verify(&game).expect("the rules are the same");
            assert_eq!(verified.final_hash(), played.final_hash);
        });
        let real_seconds = ticks * setup.tick_length().as_secs_f64();
        report.figure("verify-speed", "× real time", real_seconds / seconds, []);
    }
    report.figure("entities", "on average", played.entities as f64, []);
    report.print();
}
