use midlane_world::*;

use crate::yard::*;

struct Busy;

impl Game for Busy {
    type World = Yard;
    type Input = Stick;
    type Event = u8;

    fn setup(&self, _: &mut Yard, _: &Step<Self>) {}

    fn step(&self, world: &mut Yard, step: &Step<Self>) {
        let mut doomed = step.scratch(|| Vec::<Entity>::with_capacity(64));
        doomed
            .extend(join((&world.bodies, maybe(&world.healths))).simulated(step).map(|row| row.0));
        doomed.drain(..).for_each(|entity| _ = world.despawn(entity));
        for _ in 0..20 {
            let mount = world.spawn(Owner::Neutral, (body(1), Health(2))).unwrap();
            step.emit(world.spawn(Owner::Neutral, (Rider { mount },)).unwrap(), 1);
        }
    }
}

#[test]
fn ticks_saves_restores_and_hashes_allocate_nothing() {
    let mut simulation = Simulation::new(Busy, Setup::new(2).unwrap());
    let (mut frame, mut saved) = (Frame::new(2), simulation.world().snapshot());
    simulation.advance(&frame);
    let before = heap::allocations();
    assert!(before > 0, "the counter counts");
    for _ in 0..100 {
        simulation.bots(&mut frame);
        simulation.advance(&frame);
        saved.copy_from(simulation.world());
        simulation.restore(&saved, simulation.tick());
        assert_eq!(saved.hash(), simulation.world().hash());
    }
    assert_eq!(heap::allocations(), before);
}
