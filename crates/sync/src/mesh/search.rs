//! Finds the members of a room with no relay, when they are not where they were said to be.
//!
//! A link follows a member that is heard from a new address. These are the other cases.

use core::net::SocketAddr;
use core::time::Duration;

use super::pairs::Way;
use super::wire::Note;
use super::{ABSENCE, Member, Mesh, Venue};

/// How long a newcomer waits for its number, once it has been heard, before it starts again.
const DOOR_PATIENCE: Duration = Duration::from_millis(900);
const SEARCH_GAP: Duration = Duration::from_millis(400);

impl Mesh {
    /// Sends a newcomer on to the member who lets others in.
    pub(super) fn redirect(&mut self, to: SocketAddr) {
        self.knock(Venue::Lan(to), false);
        self.search_at = Some(self.now + DOOR_PATIENCE);
    }

    pub(super) fn search(&mut self) {
        let is_due = self.search_at.take_if(|at| self.now >= *at).is_some();
        if self.closed.is_some() || self.has_relay() {
            return;
        }
        let (is_waiting, patience) = match (self.me, self.entrance) {
            // The member that it was sent on to may have gone.
            (None, Some(entrance)) => {
                is_due.then(|| self.knock(Venue::Lan(entrance), false));
                (self.door.as_ref().is_some_and(|door| door.link.is_connected()), DOOR_PATIENCE)
            }
            _ => {
                is_due.then(|| self.ask_around());
                (self.pairs.dialled().any(|member| !self.hears(member)), SEARCH_GAP)
            }
        };
        self.search_at = self.search_at.or(is_waiting.then_some(self.now + patience));
    }

    pub(super) fn handle_query(&mut self, from: Member, member: Member) {
        if let Some(at) = self.address(member).filter(|_| self.hears(member) && !self.has_relay()) {
            self.tell(from, &Note::Sighting { member, at });
        }
    }

    pub(super) fn handle_sighting(&mut self, from: Member, member: Member, at: SocketAddr) {
        let teller = self.address(from).filter(|_| !self.hears(member) && !self.has_relay());
        if let Some((teller, pair)) = teller.zip(self.pairs.pairs.get_mut(&member)) {
            pair.take_way(Way::Direct(seen_from(teller, at)));
        }
    }

    fn ask_around(&mut self) {
        let missed: Vec<_> = self.pairs.dialled().filter(|&member| !self.hears(member)).collect();
        for other in self.members().filter(|&other| self.hears(other)).collect::<Vec<_>>() {
            missed.iter().for_each(|&member| self.tell(other, &Note::Query { member }));
        }
    }

    fn hears(&self, member: Member) -> bool {
        self.stats(member).is_some_and(|link| link.silence < ABSENCE)
    }
}

/// A member that is on loopback to the one at `teller` is, to us, on that one's machine.
pub(super) fn seen_from(teller: SocketAddr, address: SocketAddr) -> SocketAddr {
    if address.ip().is_loopback() { SocketAddr::new(teller.ip(), address.port()) } else { address }
}
