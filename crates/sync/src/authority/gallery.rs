//! The match as spectators see it: simulated again from its frames, some time behind.

use std::collections::VecDeque;

use midlane_world::{Frame, Game, Simulation};

use super::{Outlet, broadcast::Broadcast};
use crate::{RoomOptions, message::Feedback, time::Micros};

/// Frames are tiny, so even a delay of minutes costs little memory; worlds would not be.
pub(super) struct Gallery<G: Game> {
    pub(super) simulation: Simulation<G>,
    frames: VecDeque<Frame<G::Input>>,
    /// Ticks until the first frame is shown.
    wait: u32,
    pub(super) broadcast: Broadcast<G>,
}

impl<G: Game> Gallery<G> {
    /// Shows `live` from where it stands.
    pub(super) fn new(live: &Simulation<G>, delay_ticks: u32, options: &RoomOptions) -> Self {
        let simulation = live.fork();
        let broadcast = Broadcast::to_spectators(&simulation, options);
        Self { simulation, frames: VecDeque::new(), wait: delay_ticks, broadcast }
    }

    pub(super) fn record(&mut self, confirmed: &Frame<G::Input>) {
        self.frames.push_back(confirmed.clone());
    }

    pub(super) fn tick(&mut self, now: Micros, outlet: Outlet) {
        if let Some(left) = self.wait.checked_sub(1) {
            self.wait = left;
        } else if let Some(frame) = self.frames.pop_front() {
            self.simulation.advance(&frame);
            self.broadcast.witness(&self.simulation);
            match self.simulation.outcome() {
                None => self.broadcast.tick(now, &self.simulation, |_| Feedback::default(), outlet),
                Some(_) => {
                    self.broadcast.finish(now, &self.simulation, |_| Feedback::default(), outlet)
                }
            }
        }
    }

    /// Whether someone is watching, and has more to see.
    pub(super) fn is_showing(&self) -> bool {
        !self.frames.is_empty() && self.broadcast.peers().next().is_some()
    }
}
