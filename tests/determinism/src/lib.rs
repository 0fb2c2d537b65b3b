//! Checks that a match of Journey is the same on every target.
//!
//! The tests [`record`] a match on this machine, then run [`trace`] on it elsewhere, and compare.
//! Nothing is stored, so a change to the rules needs no new recording.

#![forbid(unsafe_code)]

mod math;

use journey_rules::{Input, Journey};
use midlane::world::internal::{BitReader, BitWriter, Record};
use midlane::world::{Frame, Game, Seat, Setup, Simulation, World};

const SEATS: u8 = 6;
/// Half an hour, in case the bots cannot finish.
const MOST_TICKS: usize = 30 * 60 * 1000 / 16;

/// A match's inputs, and the trace that they gave when they were played.
pub struct Recording {
    /// For each tick a set bit, then what changed in each seat's input.
    pub inputs: Vec<u8>,
    /// What [`trace`] must give after its first line.
    pub trace: Vec<String>,
    /// Whether the match was played to its end.
    pub finished: bool,
}

/// Lets bots play a match.
pub fn record() -> Recording {
    let (mut game, mut frame, codec) = start();
    let (mut bits, mut trace) = (BitWriter::default(), prologue(&game));
    for _ in 0..MOST_TICKS {
        if !bits.flag(game.outcome().is_none()) {
            break;
        }
        for seat in frame.seats() {
            let input = game.bot(seat);
            codec.write(&mut bits, &frame[seat].input, &input);
            frame[seat].input = input;
        }
        game.advance(&frame);
        trace.push(tick_line(&game));
    }
    let mut inputs = Vec::new();
    bits.finish(&mut inputs);
    Recording { inputs, trace, finished: game.outcome().is_some() }
}

/// Replays `inputs`. The lines are: the kernels' instruction set, digests of the math and of the
/// kernels' answers, and the world's hash after each tick.
pub fn trace(inputs: &[u8]) -> Vec<String> {
    let (mut game, mut frame, codec) = start();
    let mut bits = BitReader::new(inputs);
    let mut trace = vec![math::grid().instruction_set().to_owned()];
    trace.extend(prologue(&game));
    while bits.flag() == Ok(true) {
        for seat in frame.seats() {
            frame[seat].input =
                codec.read(&mut bits, frame[seat].input).expect("`record` wrote it");
        }
        game.advance(&frame);
        trace.push(tick_line(&game));
    }
    trace
}

fn start() -> (Simulation<Journey>, Frame<Input>, Record<Input>) {
    let (journey, setup) =
        (Journey::new(), Setup::new(SEATS.into()).expect("six seats are allowed"));
    // A different hero in each seat, so that every script runs.
    let picks = (0..).map(Seat).zip(journey.codex().heroes());
    let setup =
        picks.fold(setup, |setup, (seat, &hero)| setup.with_pick(seat, journey.pick_of(hero)));
    let game = Simulation::new(journey, setup.with_seed(1).with_secret_seed(2));
    let codec = Record::new(game.world().entities().slots());
    (game, Frame::new(SEATS), codec)
}

fn prologue(game: &Simulation<Journey>) -> Vec<String> {
    let digests = [
        ("math", math::arithmetic_digest()),
        ("scalar kernels", math::kernel_digest(math::grid().scalar())),
        ("vector kernels", math::kernel_digest(math::grid())),
        ("schema", midlane::world::schema_hash::<Journey>()),
        ("content", game.game().content_hash()),
    ];
    digests
        .iter()
        .map(|(name, digest)| format!("{name}: {digest:016x}"))
        .chain([tick_line(game)])
        .collect()
}

fn tick_line(game: &Simulation<Journey>) -> String {
    format!("tick {}: {:016x}", game.tick().0, game.world().hash())
}
