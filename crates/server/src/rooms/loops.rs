//! A node's match loops, one for each core that it is given, and which of them gets a match.

use std::io;
use std::sync::Arc;

use async_trait::async_trait;
use futures_util::future::{join_all, try_join_all};
use midlane_link::IssuerKey;
use midlane_net::internal::{Door, Hub};
use midlane_sync::Revision;
use midlane_world::Game;

use super::match_loop::MatchLoop;
use super::{Capacity, Metrics, News, Opening, Origin, Rooms, Venue};
use crate::http::Refused;

/// They share nothing: each has its own thread, socket, key and rooms.
pub(crate) struct Loops<G: Game> {
    loops: Vec<MatchLoop<G>>,
    capacity: Capacity,
    origin: Option<Origin<G>>,
    /// One at a time, so that each sees the rooms of those before it.
    opening: tokio::sync::Mutex<()>,
}

impl<G: Game> Loops<G> {
    /// Each loop drops what `alive` gave it when it ends, for whatever reason.
    pub(crate) fn spawn<A: Send + 'static>(
        game: &Arc<G>,
        hubs: Vec<Hub>,
        issuer: IssuerKey,
        capacity: Capacity,
        origin: Option<Origin<G>>,
        alive: impl Fn() -> A,
    ) -> io::Result<Self> {
        let spawn = |hub| MatchLoop::spawn(game.clone(), hub, issuer, alive());
        let loops = hubs.into_iter().map(spawn).collect::<io::Result<_>>()?;
        Ok(Self { loops, capacity, origin, opening: Default::default() })
    }

    /// Returns once every loop has ended.
    pub(crate) fn stop(&self) {
        self.loops.iter().for_each(MatchLoop::stop);
    }

    /// A copy of a room's whole world. It blocks.
    pub(crate) fn world(&self, room: u64) -> Option<G::World> {
        self.loops.iter().find_map(|each| each.world(room))
    }

    pub(crate) fn revise(&self, revision: &Revision<G>) {
        self.loops.iter().for_each(|each| each.revise(revision.clone()));
    }
}

#[async_trait]
impl<G: Game> Rooms for Loops<G> {
    fn ports(&self) -> Vec<u16> {
        self.loops.iter().map(|each| each.port).collect()
    }

    fn door(&self, port_index: usize) -> Option<Door> {
        Some(self.loops.get(port_index)?.door.clone())
    }

    async fn open(&self, opening: Opening) -> Result<Venue, Refused> {
        let _opening = self.opening.lock().await;
        let loads = try_join_all(self.loops.iter().map(MatchLoop::load)).await?;
        if loads.iter().map(|load| load.rooms).sum::<usize>() >= self.capacity.rooms {
            return Err(Refused::unavailable("it runs all the matches that it may"));
        }
        let fitting = (0..loads.len()).filter(|&index| loads[index].has_room(self.capacity.load));
        let port_index = fitting.min_by_key(|&index| loads[index].rooms).ok_or_else(|| {
            Refused::unavailable("another match would slow down those that it is running")
        })?;
        self.loops[port_index].open(opening, self.origin.clone()).await?;
        Ok(Venue { key: self.loops[port_index].key, port_index })
    }

    async fn is_playing(&self, room: u64) -> Result<bool, Refused> {
        let answers = try_join_all(self.loops.iter().map(|each| each.is_playing(room))).await?;
        Ok(answers.contains(&true))
    }

    async fn close(&self, room: u64) -> Result<(), Refused> {
        try_join_all(self.loops.iter().map(|each| each.close(room))).await.map(drop)
    }

    async fn poll(&self) -> Vec<News> {
        // A loop that does not answer keeps its news. What the others have handed over must not go.
        let answers = join_all(self.loops.iter().map(MatchLoop::poll)).await;
        answers.into_iter().flatten().flatten().collect()
    }

    async fn metrics(&self) -> Result<Metrics, Refused> {
        Ok(Metrics(try_join_all(self.loops.iter().map(MatchLoop::measure)).await?))
    }
}
