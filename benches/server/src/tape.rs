//! The inputs of 5v5 matches that bots have played.

use std::sync::Arc;

use bench_server::Start;
use journey_rules::{Contest, Input, Journey};
use midlane::world::{Frame, Seat, Setup, Simulation, Tick, World};

pub const SEATS: usize = 10;
pub const TICKS_A_MINUTE: u32 = 3750;
/// The seeds that are tried for a match that lasts long enough.
const MOST_SEEDS: u64 = 64;
/// The figures mean little for a match that is emptier than this, on average.
const FEWEST_ENTITIES: usize = 120;

pub struct Tape {
    pub setup: Setup,
    /// From the first tick on.
    inputs: Vec<[Input; SEATS]>,
}

impl Tape {
    /// The first match, from the seed `first` on, that is still undecided after `minutes`. It comes
    /// with its state after each tick that is `wanted`.
    pub fn record(
        game: &Arc<Journey>,
        first: u64,
        minutes: u32,
        wanted: impl Fn(Tick) -> bool,
    ) -> (Self, Vec<Start>) {
        let ticks = (minutes * TICKS_A_MINUTE) as usize;
        let usual = Contest::ThreeLanes.mode().setup(SEATS as u32).expect("ten seats are allowed");
        let (mut inputs, mut frame) = (Vec::with_capacity(ticks), Frame::new(usual.seats()));
        for setup in (first..first + MOST_SEEDS).map(|seed| usual.with_seed(seed)) {
            let mut simulation = Simulation::<Journey>::new(game.clone(), setup);
            let (mut starts, mut entities) = (Vec::new(), 0);
            inputs.clear();
            while inputs.len() < ticks && simulation.outcome().is_none() {
                simulation.bots(&mut frame);
                simulation.advance(&frame);
                inputs.push(std::array::from_fn(|seat| frame[Seat(seat as u8)].input));
                starts.extend(wanted(simulation.tick()).then(|| Start::of(&simulation)));
                entities += simulation.world().entities().len();
            }
            if simulation.outcome().is_none() && entities / ticks >= FEWEST_ENTITIES {
                return (Self { setup, inputs }, starts);
            }
        }
        panic!("none of {MOST_SEEDS} matches was full, and lasted {minutes} minutes");
    }

    pub fn input(&self, seat: Seat, tick: Tick) -> Input {
        self.inputs[tick.0 as usize - 1][usize::from(seat.0)]
    }
}
