//! Who holds the seats of one match. It has no clock or socket.

use std::time::Duration;

use subtle::ConstantTimeEq;

use crate::limits::{SEAT_HOLD, TICKET_LIFETIME};

/// For this long after getting a seat, a person counts as being in the match.
const ARRIVAL: Duration = Duration::from_secs(5);

pub(crate) type NodeId = [u8; 8];
type Secret = [u8; 16];

/// A seat, and the proof that it is the bearer's. As text it is the rejoin token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pass {
    pub node: NodeId,
    pub room: u64,
    pub seat: u8,
    pub secret: Secret,
}

impl Pass {
    pub(crate) fn to_token(self) -> String {
        hex::encode([&self.node[..], &self.room.to_be_bytes(), &[self.seat], &self.secret].concat())
    }

    pub(crate) fn from_token(token: &str) -> Option<Self> {
        let mut bytes = [0; 33];
        hex::decode_to_slice(token.trim(), &mut bytes).ok()?;
        let (&node, rest) = bytes.split_first_chunk()?;
        let (&room, &[seat, ref secret @ ..]) = rest.split_first_chunk()? else { return None };
        Some(Self { node, room: u64::from_be_bytes(room), seat, secret: secret.try_into().ok()? })
    }
}

#[derive(Clone, Copy)]
struct Hold {
    secret: Secret,
    /// Until when the person counts as being there.
    present_until: Duration,
    /// When the seat goes back to being a bot's.
    lapses_at: Duration,
    was_connected: bool,
}

pub(super) struct Seats {
    /// A seat without a hold is a bot's.
    holds: Vec<Option<Hold>>,
    is_attended: bool,
}

impl Seats {
    pub(super) fn new(seats: usize) -> Self {
        Self { holds: vec![None; seats], is_attended: false }
    }

    /// The seats that bots have, lowest first.
    pub(super) fn free(&self) -> impl Iterator<Item = u8> {
        (0..).zip(&self.holds).filter(|(_, hold)| hold.is_none()).map(|(seat, _)| seat)
    }

    pub(super) fn take(&mut self, now: Duration, pass: Pass) {
        let (present_until, lapses_at) = (now + ARRIVAL, now + TICKET_LIFETIME);
        let hold = Hold { secret: pass.secret, present_until, lapses_at, was_connected: false };
        self.holds[usize::from(pass.seat)] = Some(hold);
    }

    pub(super) fn holds(&self, pass: Pass) -> bool {
        let hold = self.holds.get(usize::from(pass.seat)).copied().flatten();
        hold.is_some_and(|hold| hold.secret.ct_eq(&pass.secret).into())
    }

    /// Whether the pass still holds its seat. If so, the hold outlasts a new ticket.
    pub(super) fn rejoin(&mut self, now: Duration, pass: Pass) -> bool {
        let holds = self.holds(pass);
        if holds && let Some(hold) = &mut self.holds[usize::from(pass.seat)] {
            hold.lapses_at = hold.lapses_at.max(now + TICKET_LIFETIME);
        }
        holds
    }

    /// Renews the holds of the seats that have a bit in `connected`, and lets the others lapse.
    pub(super) fn take_roll(&mut self, now: Duration, connected: u64) {
        for (seat, place) in self.holds.iter_mut().enumerate() {
            let Some(hold) = place else { continue };
            if connected >> seat & 1 == 1 {
                (hold.present_until, hold.lapses_at) = (Duration::MAX, now + SEAT_HOLD);
                (hold.was_connected, self.is_attended) = (true, true);
            } else if now >= hold.lapses_at {
                *place = None;
            } else if hold.was_connected {
                hold.present_until = Duration::ZERO;
            }
        }
    }

    /// Whether anyone is there, or on their way.
    pub(super) fn has_company(&self, now: Duration) -> bool {
        self.holds.iter().flatten().any(|hold| now < hold.present_until)
    }

    /// Gives every seat back to the bots.
    pub(super) fn release(&mut self) {
        self.holds.fill(None);
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.holds.iter().all(Option::is_none)
    }

    /// Whether anyone ever came.
    pub(super) fn is_attended(&self) -> bool {
        self.is_attended
    }

    /// Whether the seat's player came, and has not been away for so long as to lose it.
    pub(super) fn has_stayed(&self, seat: u8) -> bool {
        self.holds[usize::from(seat)].is_some_and(|hold| hold.was_connected)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: Pass = Pass { node: [9; 8], room: 7, seat: 0, secret: [1; 16] };

    const fn s(seconds: u64) -> Duration {
        Duration::from_secs(seconds)
    }

    /// Three seats, and one person, who connected at 1 s.
    fn with_one_playing() -> Seats {
        let mut seats = Seats::new(3);
        seats.take(s(0), FIRST);
        seats.take_roll(s(1), 1);
        seats
    }

    #[test]
    fn a_match_that_everyone_has_left_has_no_company() {
        let mut seats = with_one_playing();
        assert!(seats.has_company(s(60)));
        seats.take_roll(s(60), 0);
        assert!(!seats.has_company(s(60)));
    }

    #[test]
    fn a_seat_is_held_through_a_minute_of_sleep_but_not_for_ever() {
        let mut seats = with_one_playing();
        seats.take_roll(s(70), 0);
        assert!(seats.rejoin(s(70), FIRST) && seats.has_stayed(0));
        seats.take_roll(s(121), 0);
        assert!(seats.is_abandoned() && seats.is_attended());
        assert!(!seats.rejoin(s(121), FIRST) && !seats.has_stayed(0));
    }

    #[test]
    fn a_token_opens_only_its_own_seat_and_only_until_it_is_given_away() {
        let (mut seats, second) = (with_one_playing(), Pass { seat: 1, secret: [2; 16], ..FIRST });
        seats.take(s(1), second);
        assert_eq!(Pass::from_token(&second.to_token()), Some(second));
        assert!(!seats.rejoin(s(2), Pass { seat: 0, ..second }));
        assert!(!seats.rejoin(s(2), Pass { seat: 200, ..second }));

        seats.take_roll(s(40), 1);
        assert_eq!(seats.free().next(), Some(1));
        seats.take(s(40), Pass { secret: [3; 16], ..second });
        assert!(!seats.rejoin(s(40), second));
    }
}
