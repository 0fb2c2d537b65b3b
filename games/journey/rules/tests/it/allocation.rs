use std::hint::black_box;

use journey_rules::{Contest, Journey};
use midlane::{
    combat::Slot,
    world::{Frame, Simulation},
};

use crate::scene::{JOURNEY, setup};

/// How often `work` allocates.
fn allocations(work: impl FnOnce()) -> u64 {
    let before = heap::allocations();
    work();
    heap::allocations() - before
}

#[test]
fn while_no_script_runs_neither_rules_nor_bots_allocate() {
    assert_eq!(allocations(|| drop(black_box(Box::new(0)))), 1);
    let mut game = Simulation::<Journey>::new(JOURNEY.clone(), setup(Contest::ThreeLanes, 10, 66));
    let mut frame = Frame::new(10);
    let mut play = |ticks| {
        for _ in 0..ticks {
            game.bots(&mut frame);
            frame.seats().for_each(|seat| frame[seat].input.intent.cast = Slot::None);
            game.advance(&frame);
        }
    };
    play(70);
    assert_eq!(allocations(|| play(4000)), 0);
    assert_ne!(game.world().score.kills, [0, 0]);
}
