//! Deterministic navigation: steps, rays, paths and crowds on a mesh with gates.
//!
//! ```
//! use midlane_math::{Vec2, fx};
//! use midlane_nav::{Filter, Gates, Outline, Search};
//!
//! let at = Vec2::from_ints;
//! let mesh = Outline::new(&[at(0, 0), at(20, 0), at(20, 6), at(0, 6)])
//!     .gate("door", &[at(10, 0), at(10, 6)])
//!     .bake(fx!(0.5))?;
//!
//! let mut gates = Gates::OPEN; // Part of the world, so it rolls back and replicates.
//! gates.close(mesh.gate("door").unwrap());
//! let filter = Filter::new().gates(&gates);
//!
//! let hero = mesh.place(at(2, 2), &filter);
//! let hero = mesh.step(hero, at(100, 1), &filter);
//! assert_eq!(hero.position, Vec2::new(fx!(9.5), fx!(3))); // It slid along the door.
//!
//! let mut search = Search::new(&mesh);
//! assert!(!mesh.path(hero, at(18, 2).into(), &filter, &mut search).is_complete());
//! # Ok::<(), midlane_nav::Error>(())
//! ```
//!
//! Every query gives the same bits on every machine, needs no memory but a [`Search`], and ends
//! whatever it is asked. A [`Vec2`](midlane_math::Vec2) is a point on the ground plane: its `y` is
//! the world's `z`.

#![forbid(unsafe_code)]
#![warn(clippy::float_arithmetic)]

extern crate midlane_world as midlane;

#[cfg(feature = "bake")]
mod bake;
mod crowd;
mod error;
mod fan;
mod file;
mod filter;
mod gate;
#[cfg(feature = "import")]
mod import;
mod mesh;
mod nearest;
mod obstacle;
mod outline;
mod path;
mod picture;
mod place;
mod point;
mod ray;
mod reach;
mod reader;
mod step;

#[cfg(feature = "bake")]
pub use bake::{BakeSettings, Level};
pub use crowd::{Agent, Crowd, Moved, Walker};
pub use error::{Error, ErrorKind};
pub use filter::Filter;
pub use gate::{Gate, Gates};
pub use mesh::{Link, Mesh, MeshBuilder, Polygon};
pub use obstacle::Obstacle;
pub use outline::Outline;
pub use path::{Path, Search, Waypoint};
pub use place::Place;
pub use ray::Ray;

/// For the engine's own crates and tests. No promise of stability covers it.
#[doc(hidden)]
pub mod internal {
    pub use crate::picture::Picture;
}
