//! Who plays which seat, as the peers have agreed it.

use midlane_world::{Seat, Tick};

use super::party::Wish;
use crate::mesh::Member;

/// Orders rosters. A roll call starts a term, and each player seated within it adds to the number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Epoch {
    pub(super) term: u32,
    pub(super) number: u32,
}

/// One player's hold on a seat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub(super) member: Member,
    pub(super) seat: Seat,
    /// The roster that gave it. What the member said before that belongs to an earlier hold.
    pub(super) since: Epoch,
    /// The last tick of the state that the member was given: it needs the inputs of all later ones.
    pub(super) has: Tick,
    /// The first tick that takes its input.
    pub(super) from: Tick,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Roster {
    pub(super) epoch: Epoch,
    /// The leader, and then the others in the order of succession. Never empty.
    pub(super) places: Vec<Place>,
    /// The seats whose players have been dropped, as bits. They are the last to go to strangers.
    pub(super) vacated: u64,
}

impl Roster {
    /// The first roster of a match whose new world is numbered `start`.
    pub(super) fn founding(founders: &[(Member, Option<Seat>)], start: Tick) -> Self {
        let epoch = Epoch::default();
        let place = |&(member, seat): &(Member, Option<Seat>)| {
            Some(Place { member, seat: seat?, since: epoch, has: start, from: start + 1 })
        };
        Self { epoch, places: founders.iter().filter_map(place).collect(), vacated: 0 }
    }

    pub(super) fn leader(&self) -> Member {
        self.places[0].member
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Member> + Clone {
        self.places.iter().map(|place| place.member)
    }

    pub(super) fn place(&self, member: Member) -> Option<Place> {
        self.places.iter().copied().find(|place| place.member == member)
    }

    /// Whether `tick` takes a player's input for `seat`.
    pub(super) fn is_held(&self, seat: Seat, tick: Tick) -> bool {
        self.places.iter().any(|place| place.seat == seat && tick.since(place.from) >= 0)
    }

    /// The seat that meets `wish` in a match of `seats`, if one is free.
    pub(super) fn free_seat(&self, wish: Wish, seats: u8) -> Option<Seat> {
        let is_free = |seat: &Seat| self.places.iter().all(|place| place.seat != *seat);
        let mut free = (0..seats).map(Seat).filter(is_free);
        match wish {
            Wish::Watch => None,
            Wish::AnySeat => free.min_by_key(|seat| self.vacated >> seat.0 & 1),
            Wish::Seat(wished) => free.find(|&seat| seat == wished),
        }
    }

    /// The next roster, with one more player.
    pub(super) fn with(&self, member: Member, seat: Seat, has: Tick, from: Tick) -> Self {
        let epoch = Epoch { number: self.epoch.number.wrapping_add(1), ..self.epoch };
        let place = Place { member, seat, since: epoch, has, from };
        Self { epoch, places: [&self.places[..], &[place]].concat(), vacated: self.vacated }
    }

    /// The first roster of `term`: `leader`, and those others who are `present`.
    pub(super) fn regrouped(&self, term: u32, leader: Member, present: &[Member]) -> Self {
        let (mut places, dropped): (Vec<Place>, _) =
            self.places.iter().partition(|place| present.contains(&place.member));
        places.sort_by_key(|place| place.member != leader);
        let vacated = dropped.iter().fold(self.vacated, |bits, place| bits | 1 << place.seat.0);
        Self { epoch: Epoch { term, number: 0 }, places, vacated }
    }
}
