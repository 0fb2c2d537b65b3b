//! One room of a relay: who is in it, and what each may still send.

use core::time::Duration;
use std::collections::BTreeMap;

use midlane_link::{Channel, ConnectionId, Server};

use super::turns::TurnCloser;
use super::{RelayOptions, tell};
use crate::mesh::wire::{Note, PAYLOAD};
use crate::mesh::{ABSENCE, ENTRY_TIMEOUT, Member, MeshError};

/// How far a member may run ahead of its quota.
const BURST: Duration = Duration::from_secs(2);
/// Enough for a handshake with each member, and for little else.
const STRANGER_BYTES_PER_S: u32 = 8 << 10;
/// The most messages of a stranger's that wait until it has been vouched for.
const HELD_MESSAGES: usize = 16;
/// How long a member that is leaving is still forwarded.
const LAST_WORDS: Duration = Duration::from_secs(2);

enum Standing {
    /// It knows the room's id, which is public, and has yet to show a member that it knows the code.
    Stranger {
        until: Duration,
        held: Vec<(Channel, Vec<u8>)>,
    },
    Admitted,
    Leaving {
        until: Duration,
    },
}

struct Place {
    id: ConnectionId,
    standing: Standing,
    /// When everything that it has sent will have been earned.
    paid_at: Duration,
}

impl Place {
    fn is_admitted(&self) -> bool {
        matches!(self.standing, Standing::Admitted)
    }

    fn deadline(&self) -> Option<Duration> {
        match self.standing {
            Standing::Stranger { until, .. } | Standing::Leaving { until } => Some(until),
            Standing::Admitted => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Room {
    places: BTreeMap<Member, Place>,
    next: u16,
    turns: TurnCloser,
    /// Its entry in the relay's agenda.
    pub(super) scheduled_at: Option<Duration>,
}

impl Room {
    /// Gives a newcomer its number. The first is the founder, for whom nobody can vouch.
    pub(super) fn enter(
        &mut self,
        now: Duration,
        id: ConnectionId,
        link: &mut Server,
        options: &RelayOptions,
    ) -> Result<Member, MeshError> {
        let roster: Vec<_> = self.admitted().map(|(member, _)| (member, None)).collect();
        let standing = match self.next {
            0 => Standing::Admitted,
            _ if roster.is_empty() => return Err(MeshError::NoRoom),
            _ => Standing::Stranger { until: now + ENTRY_TIMEOUT, held: Vec::new() },
        };
        if self.places.len() >= options.max_members || self.next == u16::MAX {
            return Err(MeshError::RoomFull);
        }
        let (you, pass) = (Member(self.next), id.index() as u16);
        self.next += 1;
        self.places.insert(you, Place { id, standing, paid_at: now });
        tell(link, id, &Note::Welcome { you, pass, arbitrates: options.arbitrates, roster });
        self.send_roll(id, link);
        Ok(you)
    }

    pub(super) fn leave(&mut self, member: Member, link: &mut Server) {
        self.places.remove(&member);
        self.turns.leave(member);
        self.places.values().for_each(|place| tell(link, place.id, &Note::Gone { member }));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Counts `bytes` against a member's quota, and says whether they are within it.
    pub(super) fn charge(
        &mut self,
        now: Duration,
        member: Member,
        bytes: usize,
        quota: u32,
    ) -> bool {
        let Some(place) = self.places.get_mut(&member) else { return false };
        let is_stranger = matches!(place.standing, Standing::Stranger { .. });
        let rate = if is_stranger { quota.min(STRANGER_BYTES_PER_S) } else { quota };
        let is_within = place.paid_at <= now + BURST;
        if is_within {
            place.paid_at = place.paid_at.max(now) + Duration::from_secs(bytes as u64) / rate;
        }
        is_within
    }

    /// The link on which to pass `from`'s datagram to `to`. Strangers cannot reach each other.
    pub(super) fn route(&self, from: Member, to: Member) -> Option<ConnectionId> {
        let (sender, receiver) = (self.places.get(&from)?, self.places.get(&to)?);
        (from != to && (sender.is_admitted() || receiver.is_admitted())).then_some(receiver.id)
    }

    pub(super) fn handle_message(
        &mut self,
        now: Duration,
        from: Member,
        (channel, bytes): (Channel, &[u8]),
        link: &mut Server,
    ) {
        let Some(place) = self.places.get_mut(&from) else { return };
        match (bytes, Note::read(bytes), &mut place.standing) {
            (_, Some(Note::Ping {}), _) => {
                let id = place.id;
                self.send_roll(id, link);
            }
            (_, Some(Note::Vouch { member }), Standing::Admitted) => self.admit(now, member, link),
            (_, Some(Note::Leaving {}), Standing::Admitted) => {
                place.standing = Standing::Leaving { until: now + LAST_WORDS };
                self.turns.leave(from);
            }
            ([PAYLOAD, bytes @ ..], _, Standing::Admitted) => {
                self.turns.handle_message(now, from, bytes);
            }
            (_, _, Standing::Stranger { held, .. }) if held.len() < HELD_MESSAGES => {
                held.push((channel, bytes.to_vec()));
            }
            _ => {}
        }
    }

    /// Closes the turns that are due, and dismisses those whose time is up.
    pub(super) fn advance(&mut self, now: Duration, link: &mut Server) {
        for place in
            self.places.values().filter(|place| place.deadline().is_some_and(|at| now >= at))
        {
            link.close(place.id, MeshError::Unreachable.code());
        }
        self.turns.advance(now, &mut |to, on, bytes| send(&self.places, link, to, on, bytes));
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        self.places.values().filter_map(Place::deadline).chain(self.turns.next_wake()).min()
    }

    fn admit(&mut self, now: Duration, member: Member, link: &mut Server) {
        let Some(place) = self.places.get_mut(&member) else { return };
        let Standing::Stranger { held, .. } = &mut place.standing else { return };
        let held = core::mem::take(held);
        place.standing = Standing::Admitted;
        for (_, newer) in self.places.range(member..).skip(1) {
            tell(link, newer.id, &Note::Arrived { member });
        }
        for (channel, bytes) in held {
            self.handle_message(now, member, (channel, &bytes), link);
        }
    }

    fn send_roll(&self, id: ConnectionId, link: &mut Server) {
        let is_heard =
            |place: &Place| link.stats(place.id).is_some_and(|link| link.silence < ABSENCE);
        let absent =
            self.places.iter().filter(|(_, place)| !is_heard(place)).map(|(&member, _)| member);
        let you = match link.address(id) {
            Some(midlane_link::Address::Udp(address)) => Some(address),
            _ => None,
        };
        let roll = Note::Roll { you, absent: absent.collect() };
        _ = link.send(id, Channel::Unreliable, &roll.to_bytes());
    }

    fn admitted(&self) -> impl Iterator<Item = (Member, &Place)> {
        self.places
            .iter()
            .map(|(&member, place)| (member, place))
            .filter(|(_, place)| place.is_admitted())
    }
}

/// A message that the link cannot take is as good as lost.
fn send(
    places: &BTreeMap<Member, Place>,
    link: &mut Server,
    to: Member,
    on: Channel,
    bytes: &[u8],
) {
    if let Some(place) = places.get(&to).filter(|place| place.is_admitted()) {
        _ = link.send(place.id, on, &[&[PAYLOAD], bytes].concat());
    }
}
