//! What a lab is to try.

use core::time::Duration;

use midlane_link::sim::Conditions;
use midlane_world::Seat;

use crate::{Model, Party, RoomOptions, SessionOptions};

/// The model of a [`Lab`](super::Lab), and the players who are there from the start.
#[derive(Clone, Debug)]
#[must_use]
pub struct Plan {
    pub(super) model: Model,
    pub(super) founders: Vec<(Option<Seat>, Conditions)>,
    pub(super) has_relay: bool,
    pub(super) epoch: Duration,
    pub(super) room: RoomOptions,
    pub(super) session: SessionOptions,
    pub(super) tune: fn(Party) -> Party,
}

impl Plan {
    /// A match of any live `model`, with no players yet. One among peers needs at least one.
    pub fn new(model: Model) -> Self {
        Self {
            model,
            founders: Vec::new(),
            has_relay: model.needs_relay() || model == Model::Rollback,
            epoch: Duration::ZERO,
            room: RoomOptions::default(),
            session: SessionOptions::default(),
            tune: |party| party,
        }
    }

    /// Seats `count` more players. `conditions` are those of each way between one of them and the
    /// server or relay or, where peers reach each other directly, of all that it sends them.
    pub fn players(mut self, count: u8, conditions: Conditions) -> Self {
        let seated = self.founders.iter().filter(|(seat, _)| seat.is_some()).count() as u8;
        let seats = (seated..seated.saturating_add(count)).map(Seat);
        self.founders.extend(seats.map(|seat| (Some(seat), conditions.clone())));
        self
    }

    /// Adds a spectator.
    pub fn spectator(mut self, conditions: Conditions) -> Self {
        self.founders.push((None, conditions));
        self
    }

    /// Whether peers meet at a relay, or on a LAN. Default: at a relay under rollback and the
    /// relayed models.
    pub fn relay(self, has_relay: bool) -> Self {
        Self { has_relay, ..self }
    }

    /// What all clocks read at first, and so the time of a link's [outages](Conditions::outage).
    /// Default: zero.
    pub fn epoch(self, epoch: Duration) -> Self {
        Self { epoch, ..self }
    }

    /// How the server or the host runs the match, and whether anyone records it.
    pub fn room_options(self, room: RoomOptions) -> Self {
        Self { room, ..self }
    }

    /// How these players keep time and draw.
    pub fn session_options(self, session: SessionOptions) -> Self {
        Self { session, ..self }
    }

    /// Changes every peer's [`Party`].
    pub fn party(self, tune: fn(Party) -> Party) -> Self {
        Self { tune, ..self }
    }
}
