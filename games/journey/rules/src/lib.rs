//! The rules of Journey, a MOBA for one to ten players, written on Midlane's public API.
//!
//! ```
//! use journey_rules::Journey;
//! use midlane::world::{Frame, Setup, Simulation};
//!
//! let mut game = Simulation::new(Journey::new(), Setup::new(6)?);
//! let mut frame = Frame::new(6);
//! for _ in 0..600 {
//!     game.bots(&mut frame);
//!     game.advance(&frame);
//! }
//! assert!(game.world().units.iter().any(|(_, unit)| unit.kind.is_minion()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A tick has two halves. In the first, each hero and his hook move by their own state, their
//! player's input and the map alone, so a client predicts them to the bit. The second, in which
//! anything touches anything else, is the authority's.

#![forbid(unsafe_code)]
#![warn(clippy::float_arithmetic)]

mod ability;
mod arena;
mod auto_aim;
mod battle;
mod bot;
mod death;
mod displacement;
mod event;
mod fighter;
mod hero;
mod hit;
mod index;
mod input;
mod journey;
mod minion;
mod realm;
mod route;
mod stats;
mod status;
mod structure;
pub mod tuning;
mod turn;
mod vision;

pub use arena::{Arena, Site};
pub use event::{Event, EventKind};
pub use input::{Aim, Cast, Input};
pub use journey::{Journey, Source};
pub use realm::{Body, Career, Cooldowns, Hero, Hook, Kind, Pose, Realm, Score, Unit};
pub use status::Status;
