//! A game whose own cost is next to nothing, so that the figures are the engine's. All of it moves,
//! is seen by everyone, and keeps dying and being born.

use midlane_math::{Angle, Vec2, fx};
use midlane_world::*;

/// How many entities there are beside the players.
pub struct Swarm(pub u16);

/// An entity lives for this many ticks.
const LIFE: u32 = 2000;

#[derive(World)]
pub struct Air {
    entities: Entities,
    bodies: Column<Body>,
}

#[derive(Clone, Copy, Default, State)]
#[repr(C)]
struct Body {
    #[state(blend, precision = 0.01)]
    at: Vec2,
}

fn heading(entity: Entity, step: &Step<Swarm>) -> Vec2 {
    Angle::from_raw((entity.slot() as u32 * 5003 + step.tick().0 / 16 * 4096) as u16).direction()
}

impl Game for Swarm {
    type World = Air;
    type Input = Stick;
    type Event = u8;

    fn slots(&self, setup: &Setup) -> Slots {
        Slots::new(setup.seats()).with_teams(2).per_seat(1).neutral(self.0)
    }

    fn setup(&self, air: &mut Air, step: &Step<Self>) {
        let neutrals = (0..self.0).map(|_| Owner::Neutral);
        for owner in step.seats().map(Owner::Seat).chain(neutrals) {
            air.spawn(owner, (Body::default(),)).expect("there is a slot for each");
        }
    }

    fn step(&self, air: &mut Air, step: &Step<Self>) {
        let seats = usize::from(step.setup().seats());
        for (entity, body) in air.bodies.simulated_mut(step) {
            let is_player = entity.slot() < seats;
            let way = if is_player { step.input(entity).vector() } else { heading(entity, step) };
            body.at += way * fx!(5) * step.dt();
            if is_player && (step.tick().0 + entity.slot() as u32).is_multiple_of(60) {
                step.emit(entity, 1);
            }
        }
        if step.is_authority() {
            for nth in (step.tick().0 % LIFE..self.0.into()).step_by(LIFE as usize) {
                air.despawn(air.entities.at(seats + nth as usize).expect("no slot stays empty"));
                air.spawn(Owner::Neutral, (Body::default(),)).expect("one has just died");
            }
        }
    }

    fn bot(&self, air: &Air, seat: Seat, step: &Step<Self>) -> Stick {
        Stick::new(heading(air.entities.avatar(seat), step))
    }
}
