//! A deterministic ECS in which a snapshot is a copy and a hash is one pass, and the [`Game`] trait
//! that every sync model runs.
//!
//! ```
//! # extern crate midlane_world as midlane;
//! # use midlane_math::{Vec2, fx};
//! # use midlane_world::*;
//! #[derive(Clone, Copy, Default, State)]
//! #[repr(C)]
//! struct Body {
//!     #[state(blend)]
//!     at: Vec2,
//! }
//!
//! #[derive(World)]
//! struct Field {
//!     entities: Entities,
//!     bodies: Column<Body>,
//! }
//!
//! struct Stroll;
//!
//! impl Game for Stroll {
//!     type World = Field;
//!     type Input = Stick;
//!     type Event = ();
//!
//!     fn setup(&self, world: &mut Field, step: &Step<Self>) {
//!         for seat in step.seats() {
//!             world.spawn(seat, (Body::default(),)).expect("each seat has a slot");
//!         }
//!     }
//!
//!     fn step(&self, world: &mut Field, step: &Step<Self>) {
//!         for (walker, body) in world.bodies.simulated_mut(step) {
//!             body.at += step.input(walker).vector() * fx!(5) * step.dt();
//!         }
//!     }
//! }
//!
//! // Rolls back and replays after every tick, and names any field that comes out differently.
//! Check::new(Stroll, Setup::new(2)?)?.play_bots(100)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![allow(unsafe_code, reason = "state is copied, hashed and sent as bytes")]
#![warn(clippy::float_arithmetic)]

#[cfg(target_endian = "big")]
compile_error!("hashes and snapshots are defined on little-endian bytes");

// The derives name the facade, which is all that a game depends on.
extern crate self as midlane;

mod check;
mod column;
mod diff;
mod entity;
mod frame;
mod game;
mod hash;
mod inspect;
mod join;
mod list;
mod mask;
mod mode;
mod schema;
mod setup;
mod shape;
mod simulation;
mod slots;
mod snapshot;
mod state;
mod step;
mod stick;
mod table;
mod tagged;
mod tick;
mod trail;
mod wire;
mod world;

pub use check::{Check, Desync};
pub use column::{Column, Cursor};
pub use diff::{Difference, diff};
pub use entity::{Entities, Entity};
pub use frame::{Command, Frame};
pub use game::{Game, Outcome, Tally};
pub use hash::hash_bytes;
pub use join::{Join, join, maybe};
pub use list::{List, ListFull};
pub use midlane_derive::{State, Variants, World};
pub use mode::{Mode, ModeKind};
pub use schema::schema_hash;
pub use setup::{Setup, SetupError};
pub use simulation::Simulation;
pub use slots::{Owner, Seat, Slots, Team};
pub use state::{Pad, State};
pub use step::{Emitted, Step};
pub use stick::Stick;
pub use tagged::{Tagged, Variants};
pub use tick::{Tick, Timer};
pub use trail::Trail;
pub use world::{Bundle, Holds, World, WorldError};

/// For the engine's own crates and tests. No promise of stability covers it.
#[doc(hidden)]
pub mod internal {
    pub use crate::{inspect::Inspector, wire::*};
}

// The derives' example needs this crate's traits, so it is tested here.
#[cfg(doctest)]
#[doc = include_str!("derives.md")]
struct DerivesExample;

/// What the code of the derives refers to. No promise of stability covers it.
#[doc(hidden)]
pub mod __derive {
    pub use midlane_math::fx;

    pub use crate::{
        Column, Entities, Holds, Slots, State, Variants, World,
        shape::{Field, Shape, TableShape, Traits},
        table::{Table, TableMut},
    };
}
