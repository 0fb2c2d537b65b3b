//! Closes a room's turns on the relay's clock, with whatever has come, so that no one waits for a
//! slow player. To the relay a player's inputs are only bytes.

mod message;

use core::time::Duration;
use std::collections::{BTreeMap, VecDeque};

use midlane_link::Channel;

pub(crate) use self::message::{Down, Share, Terms, Turn, Up};
use crate::mesh::Member;

/// The most turns, and the most bytes of them, that are kept for those who catch up.
const MOST_KEPT: (usize, usize) = (1024, 256 << 10);
/// A parcel that would have to wait longer than this for its turn pushes the oldest out.
const MOST_BACKLOG: Duration = Duration::from_millis(300);
/// How long a seat's last input stands in for missing ones.
const HOLD: Duration = Duration::from_millis(250);
/// How far behind its schedule a relay may be and still catch up.
const MOST_BEHIND: Duration = Duration::from_millis(500);
/// The most turns that one member is sent at a time, so that asking for old ones is no flood.
const MOST_BURST: usize = 16;

/// Takes a message for a member.
pub(crate) type Out<'a> = &'a mut dyn FnMut(Member, Channel, &[u8]);

#[derive(Default)]
pub(crate) struct TurnCloser {
    terms: Option<Terms>,
    /// When the next turn closes. None while no one is listening: the match then waits.
    due: Option<Duration>,
    followers: BTreeMap<Member, Follower>,
    /// By seat.
    holders: Vec<Option<Holder>>,
    /// The closed turns from the number `oldest` on.
    kept: VecDeque<Vec<u8>>,
    kept_bytes: usize,
    oldest: u32,
}

struct Follower {
    /// The first turn that it has not been sent.
    next: u32,
    heard_at: Duration,
}

struct Holder {
    member: Member,
    parcels: VecDeque<Vec<u8>>,
    heard_at: Duration,
}

impl TurnCloser {
    /// Takes a member's message. One that makes no sense is dropped.
    pub(crate) fn handle_message(&mut self, now: Duration, from: Member, bytes: &[u8]) {
        match (Up::read(bytes), self.terms) {
            (Ok(Up::Follow(terms, next)), _) => {
                self.terms.get_or_insert(terms);
                self.followers.insert(from, Follower { next, heard_at: now });
            }
            (Ok(Up::Parcel(seat, parcel)), Some(terms)) => {
                self.queue(now, from, seat, parcel, terms)
            }
            _ => {}
        }
        if let Some((follower, terms)) = self.followers.get_mut(&from).zip(self.terms) {
            follower.heard_at = now;
            self.due.get_or_insert(now + terms.turn);
        }
    }

    /// A seat is its first sender's until that one falls silent, and no member holds two.
    fn queue(&mut self, now: Duration, member: Member, seat: u8, parcel: Vec<u8>, terms: Terms) {
        let seat = usize::from(seat);
        self.holders.resize_with(self.holders.len().max(seat + 1), || None);
        if self.holders[seat].is_none() {
            self.vacate(member);
        }
        let new = || Holder { member, parcels: VecDeque::new(), heard_at: now };
        let holder = self.holders[seat].get_or_insert_with(new);
        if holder.member == member {
            if terms.turn * holder.parcels.len() as u32 > MOST_BACKLOG.max(terms.turn) {
                holder.parcels.pop_front();
            }
            holder.parcels.push_back(parcel);
            holder.heard_at = now;
        }
    }

    pub(crate) fn leave(&mut self, member: Member) {
        self.followers.remove(&member);
        self.vacate(member);
    }

    /// Closes the turns that are due, and sends them to those who have lately been heard.
    pub(crate) fn advance(&mut self, now: Duration, out: Out) {
        let Some((terms, due)) = self.terms.zip(self.due).filter(|&(_, due)| due <= now) else {
            return;
        };
        let mut due = due.max(now.saturating_sub(MOST_BEHIND));
        while due <= now {
            self.close(now, terms);
            due += terms.turn;
        }
        self.due = None;
        let is_heard = |follower: &Follower| now < follower.heard_at + terms.drop_after;
        for (&member, follower) in self.followers.iter_mut().filter(|(_, each)| is_heard(each)) {
            self.due = Some(due);
            let Some(skipped) = follower.next.checked_sub(self.oldest) else {
                out(member, Channel::Ordered, &Down::forgotten(self.oldest));
                follower.next = u32::MAX;
                continue;
            };
            let held = self.holders.iter().flatten().find(|holder| holder.member == member);
            let backlog = held.map_or(0, |holder| holder.parcels.len());
            for turn in self.kept.iter().skip(skipped as usize).take(MOST_BURST) {
                out(member, Channel::Ordered, &Down::turn(backlog, turn));
                follower.next += 1;
            }
        }
    }

    pub(crate) fn next_wake(&self) -> Option<Duration> {
        self.due
    }

    fn close(&mut self, now: Duration, terms: Terms) {
        let share = |seat: &mut Option<Holder>| {
            seat.take_if(|holder| now >= holder.heard_at + terms.drop_after.max(2 * terms.turn));
            let Some(holder) = seat else { return Share::Vacant };
            let stand_in = if now < holder.heard_at + HOLD + terms.turn {
                Share::Late
            } else {
                Share::Missing
            };
            holder.parcels.pop_front().map_or(stand_in, Share::Parcel)
        };
        let number = self.oldest + self.kept.len() as u32;
        let turn = Turn { number, shares: self.holders.iter_mut().map(share).collect() }.to_bytes();
        self.kept_bytes += turn.len();
        self.kept.push_back(turn);
        while self.kept.len() > MOST_KEPT.0 || self.kept_bytes > MOST_KEPT.1 {
            self.kept_bytes -= self.kept.pop_front().map_or(0, |oldest| oldest.len());
            self.oldest += 1;
        }
    }

    fn vacate(&mut self, member: Member) {
        self.holders.iter_mut().for_each(|seat| _ = seat.take_if(|it| it.member == member));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TERMS: Terms =
        Terms { turn: Duration::from_millis(50), drop_after: Duration::from_secs(3) };

    /// A player sends a parcel of `size` bytes for each of `turns` turns, and before the last asks
    /// for them all again. This is the first answer to that.
    fn ask_from_the_start(turns: u32, size: usize) -> Down {
        let (mut closer, mut told) = (TurnCloser::default(), Vec::new());
        for number in 0..turns {
            let (now, next) = (TERMS.turn * number, if number + 1 == turns { 0 } else { number });
            for message in [Up::Follow(TERMS, next), Up::Parcel(0, vec![7; size])] {
                closer.handle_message(now, Member(0), &message.to_bytes());
            }
            told.clear();
            closer.advance(now + TERMS.turn, &mut |_, _, bytes| told.push(bytes.to_vec()));
        }
        Down::read(&told[0]).unwrap()
    }

    #[test]
    fn inputs_of_over_1023_bytes_are_left_out_of_their_turn() {
        let shares = |size| match ask_from_the_start(1, size) {
            Down::Turn(_, turn) => turn.shares,
            Down::Forgotten(_) => panic!("one turn is kept"),
        };
        assert!(matches!(&shares(1023)[..], [Share::Parcel(parcel)] if parcel.len() == 1023));
        assert!(shares(1024).is_empty());
    }

    #[test]
    fn a_relay_forgets_turns_past_1024_or_256_kib_and_says_so() {
        assert!(matches!(ask_from_the_start(1024, 1), Down::Turn(_, Turn { number: 0, .. })));
        assert!(matches!(ask_from_the_start(1025, 1), Down::Forgotten(1)));
        assert!(matches!(ask_from_the_start(255, 1000), Down::Turn(_, Turn { number: 0, .. })));
        assert!(matches!(ask_from_the_start(263, 1000), Down::Forgotten(1..)));
    }
}
