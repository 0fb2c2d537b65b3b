//! One lockstep tick of ten thousand soldiers.

use std::hint::black_box;

use ::army::{Army, Order, Place};
use harness::{Race, Report, Unit, cpu_time};
use midlane::math::{Rng, Vec2, fx};
use midlane::world::{Frame, Setup, Simulation, World};

const SOLDIERS: u16 = 10_000;
const TICKS: usize = 20;

pub(crate) fn measure(report: &mut Report) {
    if report.wants("army-10k") {
        mingled(report);
    }
    battle(report);
}

fn start() -> Simulation<Army> {
    Simulation::new(Army(SOLDIERS), Setup::new(2).expect("two seats are allowed"))
}

/// The slowest second of the first minute of a battle between bots, in which crowds press together.
fn battle(report: &mut Report) {
    let (mut simulation, mut frame) = (start(), Frame::new(2));
    let mut tick = || {
        simulation.bots(&mut frame);
        simulation.advance(&frame);
        black_box(simulation.world().hash());
    };
    let seconds = (0..60).map(|_| cpu_time(|| (0..62).for_each(|_| tick())) / 62);
    let slowest = seconds.max().unwrap_or_default();
    report.figure("army-10k-battle", "µs", slowest.as_secs_f64() * 1e6, []);
}

/// Every soldier has foes in sight and neighbours at his elbow.
fn mingled(report: &mut Report) {
    let mut simulation = start();
    let mut rng = Rng::new(1, 0, 0, 0);
    for (_, place) in simulation.world_mut().places.iter_mut() {
        place.0 = rng.in_circle(fx!(55));
    }
    let mut frame = Frame::new(2);
    let everywhere = Vec2::from_ints(999, 999);
    for order in [Order::Select(-everywhere, everywhere), Order::Attack(Vec2::ZERO), Order::None] {
        frame.seats().for_each(|seat| frame[seat].input = order.into());
        simulation.advance(&frame);
    }

    let (start, tick) = (simulation.world().snapshot(), simulation.tick());
    let play = || {
        simulation.restore(&start, tick);
        (0..TICKS).fold(0, |hashes, _| {
            simulation.advance(&frame);
            hashes ^ simulation.world().hash()
        })
    };
    report.race(Race::new("army-10k", Unit::Microseconds, play).per(TICKS));
    let has_moved = |&(soldier, place): &(_, &Place)| place.0 != start.places[soldier].0;
    let moved = simulation.world().places.iter().filter(has_moved).count();
    assert!(moved > 9990, "all but the few who fell have moved, not {moved}");
}
