//! One lockstep tick of ten thousand soldiers.

use ::army::{Army, Order, Place};
use harness::{Race, Report, Unit};
use midlane::math::{Rng, Vec2, fx};
use midlane::world::{Frame, Setup, Simulation, World};

const SOLDIERS: u16 = 10_000;
const TICKS: usize = 20;

/// The armies are mingled, so that every soldier has foes in sight and neighbours at his elbow: no
/// moment of a battle that starts from two squares is as costly.
pub(crate) fn measure(report: &mut Report) {
    let mut simulation = Simulation::<Army>::new(Army(SOLDIERS), Setup::new(2).expect("two seats"));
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
