use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    hint::black_box,
};

use journey_rules::Journey;
use midlane::world::{Frame, Setup, Simulation};

use crate::scene::JOURNEY;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn after_the_first_tick_neither_rules_nor_bots_allocate() {
    let setup = Setup::new(10).unwrap().with_tick_ms(66).unwrap();
    let (mut game, mut frame) =
        (Simulation::<Journey>::new(JOURNEY.clone(), setup), Frame::new(10));
    let mut play = |ticks| {
        for _ in 0..ticks {
            game.bots(&mut frame);
            game.advance(&frame);
        }
    };
    play(1);
    let before = ALLOCATIONS.get();
    play(4000);
    black_box(Box::new("shows that allocations are counted"));
    assert_eq!(ALLOCATIONS.get(), before + 1);
    assert_ne!(game.world().score.kills, [0, 0]);
}
