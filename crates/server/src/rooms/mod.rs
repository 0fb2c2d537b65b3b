//! The matches of a node, as the rest of the server sees them.
//!
//! Behind [`Rooms`] are the sockets and the simulations, and nothing there waits for a disk or a
//! database. In front of it are seats, accounts and results, and nothing there knows the game's type.

mod load;
mod loops;
mod match_loop;
mod metrics;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
pub(crate) use loops::Loops;
pub(crate) use metrics::Metrics;
use midlane_link::PublicKey;
use midlane_net::internal::Door;
use midlane_sync::RoomOptions;
use midlane_world::{Outcome, Setup, Simulation};

use crate::http::Refused;
use crate::rules::Rules;

/// What makes a node full.
#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    pub rooms: usize,
    /// The share of its time for which a loop may be busy.
    pub load: Option<f64>,
}

/// Gives the state that a room's match goes on from, by the room's number.
pub(crate) type Origin<G> = Arc<dyn Fn(u64) -> Simulation<G> + Send + Sync>;

/// A match to start.
pub(crate) struct Opening {
    /// Never used twice.
    pub room: u64,
    pub rules: Arc<dyn Rules>,
    pub setup: Setup,
    pub options: RoomOptions,
}

/// Where a room's players go.
#[derive(Clone, Copy)]
pub(crate) struct Venue {
    pub key: PublicKey,
    /// An index into [`Rooms::ports`].
    pub port_index: usize,
}

/// What has happened in a room since the last [`poll`](Rooms::poll).
pub(crate) struct News {
    pub room: u64,
    /// A bit for each seat whose player is connected, or was when the match ended.
    pub connected: u64,
    pub played: Duration,
    /// To be added to its replay.
    pub replay: Vec<u8>,
    /// With this, it is the room's last news.
    pub end: Option<End>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum End {
    Finished(Outcome),
    /// It was [closed](Rooms::close), or its rules failed.
    Unfinished,
}

/// Each call fails only if a loop is overloaded or has stopped.
#[async_trait]
pub(crate) trait Rooms: Send + Sync {
    /// The UDP ports that it listens on.
    fn ports(&self) -> Vec<u16>;

    /// The way in for WebRTC and WebSocket peers of the rooms behind one of those.
    fn door(&self, port_index: usize) -> Option<Door>;

    /// Starts a match, with bots in all seats. It also fails if the node is full.
    async fn open(&self, opening: Opening) -> Result<Venue, Refused>;

    /// Whether the room's match is still being played.
    async fn is_playing(&self, room: u64) -> Result<bool, Refused>;

    /// Dismisses a room's clients. Its last news follows.
    async fn close(&self, room: u64) -> Result<(), Refused>;

    /// The news of each open room, and of each that has ended since the last call.
    async fn poll(&self) -> Vec<News>;

    async fn metrics(&self) -> Result<Metrics, Refused>;
}
