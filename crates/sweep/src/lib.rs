//! Plays whole matches under faults that are drawn from a seed, and checks what Midlane promises.
//!
//! ```no_run
//! # fn try_out(game: impl midlane_world::Game) {
//! let sweep = midlane_sweep::Sweep::new(game);
//! for seed in 0..100 {
//!     sweep.run(seed).unwrap_or_else(|failure| panic!("{failure}"));
//! }
//! # }
//! ```
//!
//! The checks are in a crate of their own so that they see only what a game sees: the public side
//! of a [`Lab`](midlane_sync::Lab) and its sessions.

#![deny(unsafe_code)]
#![warn(clippy::float_arithmetic)]

extern crate midlane_world as midlane;

mod checks;
mod examiner;
mod failure;
mod fault;
mod heap;
mod maze;
mod scenario;
mod stage;
mod storm;
mod trial;

use std::sync::Arc;

use midlane_world::Game;

pub use self::{
    checks::ground::is_on_mesh,
    examiner::Invariant,
    failure::{Failure, Promise},
    heap::CountingAllocator,
};
use self::{examiner::Outsider, maze::Maze, scenario::Scenario};

/// For the engine's own crates and tests. No promise of stability covers it.
#[doc(hidden)]
pub mod internal {
    pub use crate::maze::{Flaw, Maze};
}

/// Plays seeds, on any number of threads. One that ends in 9 plays the given game, and the rest a
/// small one, whose inputs and secrets the checks can follow.
pub struct Sweep<G: Game> {
    game: Arc<G>,
    invariant: Invariant<G>,
}

impl<G: Game> Sweep<G> {
    /// A sweep of the engine, and of `game` on it.
    pub fn new(game: impl Into<Arc<G>>) -> Self {
        Self { game: game.into(), invariant: |_, _| Ok(()) }
    }

    /// Adds what must hold of every world of the game.
    #[must_use]
    pub fn invariant(self, invariant: Invariant<G>) -> Self {
        Self { invariant, ..self }
    }

    /// Plays the match of `seed`, for at least 30 s of virtual time. It is the same on any machine.
    pub fn run(&self, seed: u64) -> Result<(), Failure> {
        if Maze::plays(seed) {
            return Maze::default().run(seed);
        }
        trial::run(&self.game, &Outsider(self.invariant), &Scenario::costly(seed, &*self.game))
    }
}
