//! Who sits where: gathers people into matches, and holds their seats. It has no clock or socket.

use std::collections::BTreeMap;
use std::time::Duration;

use subtle::ConstantTimeEq;

use crate::limits::{SEAT_HOLD, TICKET_LIFETIME};

/// For this long after getting a ticket, a person counts as being in the match.
const ARRIVAL: Duration = Duration::from_secs(5);

type Secret = [u8; 16];

/// A seat, and the proof that it is the bearer's. As text it is the rejoin token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pass {
    pub room: u64,
    pub seat: u8,
    secret: Secret,
}

impl Pass {
    pub(crate) fn to_token(self) -> String {
        hex::encode([&self.room.to_be_bytes()[..], &[self.seat], &self.secret].concat())
    }

    pub(crate) fn from_token(token: &str) -> Option<Self> {
        let mut bytes = [0; 25];
        hex::decode_to_slice(token.trim(), &mut bytes).ok()?;
        let (room, [seat, secret @ ..]) = bytes.split_first_chunk()? else { return None };
        Some(Self { room: u64::from_be_bytes(*room), seat: *seat, secret: secret.try_into().ok()? })
    }
}

#[derive(Clone, Copy)]
struct Hold {
    secret: Secret,
    /// Until when the person counts as being there.
    present_until: Duration,
    /// When the seat goes back to being anyone's.
    lapses_at: Duration,
    was_connected: bool,
}

/// `T` stands for a person who is waiting.
pub(crate) struct Matchmaker<T> {
    seats: u8,
    window: Duration,
    gathering: Vec<T>,
    gathering_ends: Duration,
    /// A seat without a hold is a bot's.
    rooms: BTreeMap<u64, Vec<Option<Hold>>>,
}

impl<T> Matchmaker<T> {
    pub(crate) fn new(seats: u8, window: Duration) -> Self {
        let (gathering, rooms) = (Vec::new(), BTreeMap::new());
        Self { seats, window, gathering, gathering_ends: Duration::ZERO, rooms }
    }

    pub(crate) fn waiting(&self) -> usize {
        self.gathering.len()
    }

    pub(crate) fn rooms(&self) -> impl Iterator<Item = u64> {
        self.rooms.keys().copied()
    }

    /// When [`poll_party`](Self::poll_party) will next have a party, if no one else comes.
    pub(crate) fn next_deadline(&self) -> Option<Duration> {
        (!self.gathering.is_empty()).then_some(self.gathering_ends)
    }

    /// Adds a person to the gathering. Poll after each, so that a party never outgrows a match.
    pub(crate) fn enqueue(&mut self, now: Duration, person: T) {
        if self.gathering.is_empty() {
            self.gathering_ends = now + self.window;
        }
        self.gathering.push(person);
    }

    /// Those who will play together, once they fill a match or the first has waited long enough.
    pub(crate) fn poll_party(
        &mut self,
        now: Duration,
        is_waiting: impl Fn(&T) -> bool,
    ) -> Option<Vec<T>> {
        self.gathering.retain(is_waiting);
        let is_due = now >= self.next_deadline()? || self.gathering.len() >= self.seats.into();
        is_due.then(|| std::mem::take(&mut self.gathering))
    }

    /// The newest running match with someone in it, and with bots' seats for a whole party.
    pub(crate) fn room_for(&self, now: Duration, party: usize) -> Option<u64> {
        let suits = |holds: &[Option<Hold>]| {
            holds.iter().flatten().any(|hold| now < hold.present_until)
                && holds.iter().filter(|hold| hold.is_none()).count() >= party
        };
        self.rooms.iter().rev().find(|(_, holds)| suits(holds)).map(|(&room, _)| room)
    }

    pub(crate) fn add_room(&mut self, room: u64) {
        self.rooms.insert(room, vec![None; self.seats.into()]);
    }

    pub(crate) fn remove_room(&mut self, room: u64) {
        self.rooms.remove(&room);
    }

    /// Gives out the lowest of a room's seats that a bot has.
    pub(crate) fn take_seat(&mut self, now: Duration, room: u64, secret: Secret) -> Option<Pass> {
        let (seat, free) =
            (0..).zip(self.rooms.get_mut(&room)?).find(|(_, hold)| hold.is_none())?;
        let (present_until, lapses_at) = (now + ARRIVAL, now + TICKET_LIFETIME);
        *free = Some(Hold { secret, present_until, lapses_at, was_connected: false });
        Some(Pass { room, seat, secret })
    }

    /// Whether the pass still holds its seat. If so, the hold outlasts a new ticket.
    pub(crate) fn rejoin(&mut self, now: Duration, pass: Pass) -> bool {
        let hold = self
            .rooms
            .get_mut(&pass.room)
            .and_then(|holds| holds.get_mut(usize::from(pass.seat))?.as_mut());
        let Some(hold) = hold.filter(|hold| hold.secret.ct_eq(&pass.secret).into()) else {
            return false;
        };
        hold.lapses_at = hold.lapses_at.max(now + TICKET_LIFETIME);
        true
    }

    /// Renews the holds of those who are connected, and lets the others lapse. Forgets and returns
    /// the rooms in which no seat is held any more.
    pub(crate) fn take_roll(
        &mut self,
        now: Duration,
        is_connected: impl Fn(u64, u8) -> bool,
    ) -> Vec<u64> {
        for (&room, holds) in &mut self.rooms {
            for (seat, place) in (0..).zip(holds) {
                let Some(hold) = place else { continue };
                if is_connected(room, seat) {
                    (hold.present_until, hold.lapses_at) = (Duration::MAX, now + SEAT_HOLD);
                    hold.was_connected = true;
                } else if now >= hold.lapses_at {
                    *place = None;
                } else if hold.was_connected {
                    hold.present_until = Duration::ZERO;
                }
            }
        }
        let abandoned = self.rooms.extract_if(.., |_, holds| holds.iter().all(Option::is_none));
        abandoned.map(|(room, _)| room).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn s(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    /// Three seats a match, and room 7 with one person in it, who connected at 1 s.
    fn with_one_playing() -> (Matchmaker<char>, Pass) {
        let mut matchmaker = Matchmaker::new(3, s(1));
        matchmaker.add_room(7);
        let pass = matchmaker.take_seat(s(0), 7, [1; 16]).unwrap();
        matchmaker.take_roll(s(1), |_, _| true);
        (matchmaker, pass)
    }

    #[test]
    fn later_arrivals_do_not_make_the_first_wait_longer() {
        let mut matchmaker = Matchmaker::new(3, s(2));
        matchmaker.enqueue(s(10), 'a');
        matchmaker.enqueue(s(11), 'b');
        assert_eq!(matchmaker.poll_party(s(11), |_| true), None);
        assert_eq!(matchmaker.poll_party(s(12), |_| true), Some(vec!['a', 'b']));
        assert_eq!(matchmaker.next_deadline(), None);
    }

    #[test]
    fn a_full_party_starts_at_once_but_one_who_gave_up_does_not_count() {
        let mut matchmaker = Matchmaker::new(2, s(2));
        matchmaker.enqueue(s(0), 'a');
        matchmaker.enqueue(s(0), 'b');
        assert_eq!(matchmaker.poll_party(s(0), |&person| person != 'a'), None);
        matchmaker.enqueue(s(0), 'c');
        assert_eq!(matchmaker.poll_party(s(0), |_| true), Some(vec!['b', 'c']));
    }

    #[test]
    fn a_late_party_takes_bots_seats_only_if_all_of_it_fits() {
        let (mut matchmaker, _) = with_one_playing();
        assert_eq!(matchmaker.room_for(s(60), 3), None);
        assert_eq!(matchmaker.room_for(s(60), 2), Some(7));
        assert_eq!(matchmaker.take_seat(s(60), 7, [2; 16]).unwrap().seat, 1);
    }

    #[test]
    fn no_one_is_sent_to_a_match_that_everyone_has_left() {
        let (mut matchmaker, _) = with_one_playing();
        matchmaker.take_roll(s(2), |_, _| false);
        assert_eq!(matchmaker.room_for(s(2), 1), None);
    }

    #[test]
    fn a_seat_is_held_through_a_minute_of_sleep_but_not_for_ever() {
        let (mut matchmaker, pass) = with_one_playing();
        assert!(matchmaker.take_roll(s(70), |_, _| false).is_empty());
        assert!(matchmaker.rejoin(s(70), pass));
        assert_eq!(matchmaker.take_roll(s(121), |_, _| false), [7]);
        assert!(!matchmaker.rejoin(s(121), pass));
    }

    #[test]
    fn a_token_opens_only_its_own_seat_and_only_until_it_is_given_away() {
        let (mut matchmaker, first) = with_one_playing();
        let second = matchmaker.take_seat(s(1), 7, [2; 16]).unwrap();
        assert_eq!(Pass::from_token(&second.to_token()), Some(second));
        assert!(!matchmaker.rejoin(s(2), Pass { seat: first.seat, ..second }));
        assert!(!matchmaker.rejoin(s(2), Pass { seat: 200, ..second }));

        matchmaker.take_roll(s(40), |_, seat| seat == first.seat);
        assert_eq!(matchmaker.take_seat(s(40), 7, [3; 16]).unwrap().seat, second.seat);
        assert!(!matchmaker.rejoin(s(40), second));
    }
}
