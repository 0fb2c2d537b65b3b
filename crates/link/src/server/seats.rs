//! Who holds each seat, and the newest ticket that has been used for it.

use core::time::Duration;
use std::collections::BTreeMap;

use crate::{Claims, ConnectionId, PublicKey, Ticket};

/// What only one connection at a time may hold: a player's seat, or one spectator's place at it.
pub(super) type Place = (Claims, Option<PublicKey>);

/// What a checked ticket grants.
#[derive(Clone, Copy)]
pub(super) struct Grant {
    pub(super) place: Place,
    issued_at: Duration,
    expires_at: Duration,
}

impl Grant {
    pub(super) fn new(ticket: &Ticket) -> Self {
        let claims = ticket.claims();
        let place = (claims, claims.is_spectator().then(|| ticket.client_key()));
        Self { place, issued_at: ticket.issued_at(), expires_at: ticket.expires_at() }
    }

    pub(super) fn claims(self) -> Claims {
        self.place.0
    }
}

struct Seat {
    newest_issued_at: Duration,
    /// When the last of the tickets seen for it expires. Until then an empty seat is remembered, so
    /// that an older ticket cannot come back.
    expires_at: Duration,
    holder: Option<ConnectionId>,
}

#[derive(Default)]
pub(super) struct Seats {
    seats: BTreeMap<Place, Seat>,
    /// The count at which to sweep next: doubling it keeps the cost for each seat constant.
    sweep_at: usize,
}

impl Seats {
    pub(super) fn is_superseded(&self, grant: Grant) -> bool {
        self.seats.get(&grant.place).is_some_and(|seat| grant.issued_at < seat.newest_issued_at)
    }

    pub(super) fn holder(&self, grant: Grant) -> Option<ConnectionId> {
        self.seats.get(&grant.place)?.holder
    }

    pub(super) fn take(&mut self, ticket_time: Duration, grant: Grant, id: ConnectionId) {
        if self.seats.len() >= self.sweep_at {
            self.seats.retain(|_, seat| seat.holder.is_some() || seat.expires_at > ticket_time);
            self.sweep_at = (2 * self.seats.len()).max(64);
        }
        let expires_at = self
            .seats
            .get(&grant.place)
            .map_or(grant.expires_at, |seat| seat.expires_at.max(grant.expires_at));
        self.seats.insert(
            grant.place,
            Seat { newest_issued_at: grant.issued_at, expires_at, holder: Some(id) },
        );
    }

    pub(super) fn leave(&mut self, grant: Grant, id: ConnectionId) {
        if let Some(seat) = self.seats.get_mut(&grant.place) {
            seat.holder.take_if(|holder| *holder == id);
        }
    }
}
