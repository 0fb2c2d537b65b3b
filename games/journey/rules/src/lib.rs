//! The rules of Journey, a MOBA for one to ten players, written on Midlane's public API.
//!
//! ```
//! use journey_rules::{Contest, Journey};
//! use midlane::world::{Frame, Simulation};
//!
//! let setup = Contest::OneLane.mode().setup(6)?;
//! let (mut game, mut frame) = (Simulation::new(Journey::new(), setup), Frame::new(6));
//! for _ in 0..600 {
//!     game.bots(&mut frame);
//!     game.advance(&frame);
//! }
//! assert!(game.world().careers.iter().all(|(_, career)| !career.items[0].is_none()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Heroes, abilities, damage and vision are [`midlane::combat`]'s. This crate adds what makes them
//! a MOBA: lanes, structures, monsters, levels, a shop, the four [`Contest`]s, and bots.

#![forbid(unsafe_code)]
#![warn(clippy::float_arithmetic)]

mod arena;
mod battle;
mod bot;
mod career;
mod content;
mod contest;
mod death;
mod dungeon;
mod event;
mod fighter;
mod hero;
mod input;
mod journey;
mod march;
mod minion;
mod monster;
mod realm;
mod roster;
mod shop;
mod structure;
pub mod tuning;
mod turn;

pub use arena::{Arena, Camp, Site};
pub use career::Career;
pub use content::Journey;
pub use contest::Contest;
pub use event::{Event, EventKind};
pub use hero::Return;
pub use input::Input;
pub use realm::{Line, Realm, Score};
pub use shop::{Item, Shop, Ware};
