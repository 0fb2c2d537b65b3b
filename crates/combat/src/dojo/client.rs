//! A player's client, on a link that loses nothing and takes one tick.

use std::sync::Arc;

use midlane_world::{
    Frame, Owner, Seat, Setup, Simulation, World,
    internal::{Codec, Lens, Sight, Viewer, copy_entity},
};

use super::{Dojo, Floor};
use crate::Intent;

pub(super) struct Client {
    seat: Seat,
    simulation: Simulation<Dojo>,
    codec: Codec<Floor>,
    sight: Sight,
    /// What its team is sent, and what owners are.
    views: [(Lens<Floor>, Floor); 2],
    pub(super) corrections: u32,
}

impl Client {
    pub(super) fn new(dojo: Arc<Dojo>, setup: Setup, seat: Seat) -> Self {
        let simulation = Simulation::<Dojo>::predicting(dojo, setup, Some(seat));
        let empty = simulation.world();
        let slots = empty.entities.slots();
        let codec = Codec::new(slots);
        let views = [Viewer::Team(slots.team_of(seat)), Viewer::Owners]
            .map(|viewer| (Lens::new(&codec, empty, viewer), empty.snapshot()));
        Self { seat, simulation, codec, sight: Sight::new(slots), views, corrections: 0 }
    }

    /// Predicts the server's next tick, from what this seat may know and its own input alone.
    pub(super) fn predict(&mut self, server: &Simulation<Dojo>, intent: Intent) {
        self.look(server);
        self.simulation.restore(&self.views[0].1, server.tick());
        for slot in self.own_slots() {
            copy_entity(&self.views[1].1, self.simulation.world_mut(), slot);
        }
        let mut frame = Frame::new(server.setup().seats());
        frame[self.seat].input = intent;
        self.simulation.advance(&frame);
    }

    /// Counts a correction unless the hero, and each thing of his that is still there, is as
    /// predicted.
    pub(super) fn compare(&mut self, server: &Simulation<Dojo>) {
        self.look(server);
        let (truth, guess) = (&self.views[1].1, self.simulation.world());
        let is_wrong = self
            .own_slots()
            .filter(|&slot| truth.entities.at(slot).is_some())
            .any(|slot| self.codec.fingerprint(truth, slot) != self.codec.fingerprint(guess, slot));
        self.corrections += u32::from(is_wrong);
    }

    fn look(&mut self, server: &Simulation<Dojo>) {
        self.sight.look(&**server.game(), server.world());
        for (lens, view) in &mut self.views {
            lens.project(&self.codec, server.world(), &self.sight, view);
        }
    }

    fn own_slots(&self) -> impl Iterator<Item = usize> + use<> {
        let (slots, owner) = (self.simulation.world().entities.slots(), Owner::Seat(self.seat));
        (0..slots.len()).filter(move |&slot| slots.owner(slot) == owner)
    }
}
