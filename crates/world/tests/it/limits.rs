//! One past each limit.

use midlane_world::*;

use crate::yard::*;

/// Rules that do whatever a test says.
struct Rules(fn(&Step<Self>));

impl Game for Rules {
    type World = Yard;
    type Input = Stick;
    type Event = u16;

    fn setup(&self, _: &mut Yard, _: &Step<Self>) {}

    fn step(&self, _: &mut Yard, step: &Step<Self>) {
        self.0(step);
    }
}

fn tick(rules: Rules) -> Simulation<Rules> {
    let mut simulation = Simulation::new(rules, Setup::new(1).unwrap());
    simulation.advance(&Frame::new(1));
    simulation
}

#[test]
fn a_tick_keeps_its_first_256_events() {
    let after = tick(Rules(|step| (0..300).for_each(|number| step.emit(Entity::NONE, number))));
    assert!(after.events().iter().map(|emitted| emitted.event).eq(0..256));
}

#[test]
#[should_panic = "a game has at most four types of scratch"]
fn a_fifth_type_of_scratch_is_refused() {
    tick(Rules(|step| {
        let _four = (
            step.scratch(|| 0_u8),
            step.scratch(|| 0_u16),
            step.scratch(|| 0_u32),
            step.scratch(|| 0_u64),
        );
        drop(step.scratch(|| false));
    }));
}

#[test]
#[should_panic = "a world has at most 65536 slots, not 65537"]
fn a_world_of_too_many_slots_is_refused() {
    Yard::new(Slots::new(1).per_seat(2).neutral(u16::MAX));
}
