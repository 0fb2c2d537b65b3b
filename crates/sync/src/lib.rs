//! Keeps the players of a [`Game`] in step across a network.
//!
//! Each player has a [`Session`], under any live [`Model`]. In the dedicated model a [`Node`] decides
//! the match; in the others the members of a [`mesh`] play it among themselves. None of these holds a
//! socket or a clock, so a [`Lab`] can run them, and a bad network between them, in a test:
//!
//! ```
//! # use std::time::Duration;
//! # use midlane_link::sim::Conditions;
//! # use midlane_sync::{Lab, Model, Plan};
//! # use midlane_world::{Game, Setup};
//! fn peers_agree_in_a_subway(game: impl Game) -> Result<(), Box<dyn std::error::Error>> {
//!     let plan = Plan::new(Model::Rollback).players(2, Conditions::preset("subway")?);
//!     let mut lab = Lab::with_plan(game, Setup::new(2)?, plan)?;
//!     lab.run(Duration::from_secs(60));
//!     assert_eq!(lab.desyncs(), 0);
//!     Ok(())
//! }
//! ```

#![forbid(unsafe_code)]
#![warn(clippy::float_arithmetic)]

// The derives name the facade.
#[cfg(test)]
extern crate midlane_world as midlane;

mod authority;
pub mod battle;
mod insight;
mod lab;
pub mod mesh;
mod message;
mod model;
mod node;
mod options;
mod peer;
mod relay;
pub mod replay;
mod replica;
mod revision;
mod session;
mod slot_list;
mod stats;
mod status;
mod time;

use core::time::Duration;

use midlane_link::{Config, Identity};
use midlane_world::{Game, schema_hash};

pub use lab::{Lab, Plan, Player};
pub use model::{Model, UnknownModel, Unplayable};
pub use node::{Node, Room, RoomTaken};
pub use options::{LateInput, Motion, RoomOptions, SessionOptions};
pub use peer::{Divergence, Party};
pub use relay::{RelayCounts, RelayOptions};
pub use replica::{EventId, Fate, Notice};
pub use revision::Revision;
pub use session::Session;
pub use stats::{Histogram, Stats};
pub use status::{Disconnect, Status};

/// For the engine's own crates and tests. No promise of stability covers it.
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        authority::{Authority, Broadcast, Outlet, Peer},
        insight::Insight,
        mesh::event::MeshEvent,
        relay::Relay,
        replica::ghost::Ghost,
        stats::InputCounts,
    };
}

/// The link's settings for both ends of a match of `game`.
///
/// A build with another schema or other content is refused in the handshake, and a connection
/// outlasts a phone that sleeps for up to 90 s.
pub fn link_config<G: Game>(game: &G) -> Config {
    let identity = Identity { schema: schema_hash::<G>(), content: game.content_hash() };
    Config::new(identity).idle_timeout(Duration::from_secs(90))
}
