//! The cost of a rollback of the whole match.

use harness::{Race, Report, Unit};
use journey_rules::Journey;
use midlane::world::{Frame, Simulation, World};

use crate::{SEATS, setup};

const TICKS: usize = 8;
/// A rollback is taken from every half minute of the match's first ten.
const SAMPLES: usize = 20;
const TICKS_APART: usize = 1875;

pub(crate) fn measure(report: &mut Report) {
    let mut simulation = Simulation::new(Journey::new(), setup());
    let play = |simulation: &mut Simulation<Journey>| {
        let mut frame = Frame::new(SEATS);
        simulation.bots(&mut frame);
        simulation.advance(&frame);
        frame
    };
    let mut rollbacks = Vec::new();
    while rollbacks.len() < SAMPLES && simulation.outcome().is_none() {
        (TICKS..TICKS_APART).for_each(|_| _ = play(&mut simulation));
        let (world, tick) = (simulation.world().snapshot(), simulation.tick());
        rollbacks.push((world, tick, [(); TICKS].map(|()| play(&mut simulation))));
    }
    let replay = || {
        for (world, tick, frames) in &rollbacks {
            simulation.restore(world, *tick);
            frames.iter().for_each(|frame| simulation.advance(frame));
        }
    };
    report.race(Race::new("resimulate-8", Unit::Microseconds, replay).per(rollbacks.len()));
}
