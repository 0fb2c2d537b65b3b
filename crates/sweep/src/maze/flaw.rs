//! Faults that are planted in the small game, to show that the checks can fail.

use core::sync::atomic::{AtomicU32, Ordering};

use midlane_math::Vec2;
use midlane_nav::Filter;
use midlane_world::{Seat, Step};

use super::{Garden, Maze};

/// So that the checks have taken the measure of a sound match first.
const DORMANT_MS: u64 = 5000;

/// A fault that [`Maze::flawed`] plants. Each breaks one [`Promise`](crate::Promise).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flaw {
    /// The rules read a counter that is outside the world.
    StrayState,
    /// The fog hides no mole.
    ThinFog,
    /// The first seat's input is applied twice.
    DoublePress,
    /// The event of the first seat's last press is emitted again.
    DoubleEvent,
    /// The first seat's runner is thrown over the boundary.
    Ejection,
    /// Every tick loses 32 bytes.
    Leak,
    /// After each storm a player's link stays down for 4 s more than the checks are told.
    LateHealing,
}

pub(super) struct Saboteur {
    pub(super) flaw: Flaw,
    steps: AtomicU32,
}

impl Saboteur {
    pub(super) fn new(flaw: Flaw) -> Self {
        Self { flaw, steps: AtomicU32::new(0) }
    }

    /// Follows a step of the whole world.
    pub(super) fn strike(&self, maze: &Maze, world: &mut Garden, step: &Step<Maze>) {
        let runner = world.entities.avatar(Seat(0));
        match self.flaw {
            _ if step.elapsed_ms() < DORMANT_MS => {}
            Flaw::StrayState => world.digest ^= self.steps.fetch_add(1, Ordering::Relaxed),
            Flaw::DoublePress => maze.judge(world, Seat(0), &Filter::new(), step),
            Flaw::DoubleEvent => step.emit(runner, world.ledgers[runner].newest),
            Flaw::Ejection => world.places[runner].position = Vec2::from_ints(-2, 10),
            Flaw::Leak => _ = core::hint::black_box(Box::leak(Box::new([0_u8; 32]))),
            Flaw::ThinFog | Flaw::LateHealing => {}
        }
    }
}
