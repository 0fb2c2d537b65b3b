//! Numbers that give the same bits on every machine.
//!
//! ```
//! use midlane_math::{Angle, Fx, Rng, Vec2, fx};
//!
//! const STEP_M: Fx = fx!(0.25);
//! let tower = Vec2::from_ints(3, 4);
//! let hero = Vec2::ZERO.move_towards(tower, STEP_M);
//! assert!(hero.within(tower, fx!(5)));
//!
//! let (seed, tick, entity, scatter) = (7, 120, 3, 0);
//! let spread = Rng::new(seed, tick, entity, scatter).between(fx!(-5), fx!(5));
//! let aim = (tower - hero).angle() + Angle::from_degrees(spread);
//! assert!(aim.direction().dot(tower) > fx!(4.9));
//! ```
//!
//! Arithmetic rounds to the nearest step and saturates, in debug and release alike. It never
//! panics, and it treats `x` and `-x` alike, so neither side of a mirrored map is favoured.

#![warn(clippy::float_arithmetic)]

mod angle;
mod decimal;
mod float;
mod fx;
mod grid;
mod rng;
#[cfg(feature = "serde")]
mod serde;
mod shape;
mod vector;
mod wide;

pub use angle::Angle;
pub use decimal::ParseFxError;
pub use fx::Fx;
pub use grid::{Body, Eye, Grid, GridFull};
pub use rng::Rng;
pub use shape::{Capsule, Circle, Sector, Segment};
pub use vector::{Vec2, Vec3};
pub use wide::Wide;
