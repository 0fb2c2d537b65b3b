//! Packets that have been sent, until it is known whether they arrived.

use core::time::Duration;
use std::collections::VecDeque;

use super::arrivals::Report;
use crate::packet::{Ack, Violation};

/// The most packets remembered. An older one is taken as lost.
const MAX_PACKETS: usize = 1024;

/// What there is to learn from a packet's arrival.
#[derive(Clone, Copy, Default)]
pub(super) struct Notes {
    /// What its acknowledgement frame reported.
    pub(super) report: Report,
    /// If it held a large piece, the window under which it was sent.
    pub(super) window_bytes: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Sent {
    pub(super) at: Duration,
    pub(super) datagram_bytes: u16,
    pub(super) notes: Notes,
    pub(super) acked: bool,
    /// Where its entries in [`Flight::pieces`] end, counted from the connection's first.
    pieces_end: u64,
}

/// Names a piece of a reliable message.
#[derive(Clone, Copy)]
pub(super) struct PieceId {
    pub(super) lane: usize,
    pub(super) sequence: u64,
}

#[derive(Default)]
pub(super) struct Flight {
    /// The number of the first of `packets`.
    first: u64,
    packets: VecDeque<Sent>,
    /// The pieces in `packets`, one packet after another.
    pieces: VecDeque<PieceId>,
    pieces_start: u64,
    /// When the newest packet that has been acknowledged was sent.
    newest_acked_at: Duration,
    /// One more than that packet's number.
    acked_end: u64,
}

impl Flight {
    pub(super) fn next_number(&self) -> u64 {
        self.first + self.packets.len() as u64
    }

    /// How many packets have been sent since the newest that is known to have arrived.
    pub(super) fn unanswered(&self) -> u64 {
        self.next_number() - self.acked_end
    }

    /// Notes a piece in the packet that is being written.
    pub(super) fn carry(&mut self, piece: PieceId) {
        self.pieces.push_back(piece);
    }

    /// Notes that packet as sent.
    pub(super) fn push(&mut self, at: Duration, datagram_bytes: usize, notes: Notes) {
        let pieces_end = self.pieces_start + self.pieces.len() as u64;
        self.packets.push_back(Sent {
            at,
            datagram_bytes: datagram_bytes as u16,
            notes,
            acked: false,
            pieces_end,
        });
    }

    /// The numbers of the packets that an acknowledgement names, newest first.
    pub(super) fn named_by(
        &self,
        ack: Ack,
    ) -> Result<impl Iterator<Item = u64> + use<>, Violation> {
        let newest = self.next_number().checked_sub(1).ok_or(Violation)?;
        let largest = newest
            .checked_sub((newest as u16).wrapping_sub(ack.largest).into())
            .ok_or(Violation)?;
        let mut bits = ack.earlier << 1 | 1;
        Ok(core::iter::from_fn(move || {
            let age = (bits != 0).then(|| bits.trailing_zeros())?;
            bits &= bits - 1;
            largest.checked_sub(age.into())
        }))
    }

    /// Marks a packet as arrived. Gives it back if that is news, with whether it is the newest yet.
    pub(super) fn acknowledge(&mut self, number: u64) -> Option<(Sent, bool)> {
        let newest = number >= self.acked_end;
        self.acked_end = self.acked_end.max(number + 1);
        let sent = self
            .packets
            .get_mut(number.checked_sub(self.first)? as usize)
            .filter(|sent| !sent.acked)?;
        sent.acked = true;
        self.newest_acked_at = self.newest_acked_at.max(sent.at);
        Some((*sent, newest))
    }

    /// The pieces that a remembered packet carried.
    pub(super) fn pieces(&self, number: u64) -> impl Iterator<Item = PieceId> {
        let index = (number - self.first) as usize;
        let start = index
            .checked_sub(1)
            .map_or(self.pieces_start, |before| self.packets[before].pieces_end);
        let end = self.packets[index].pieces_end;
        self.pieces
            .range((start - self.pieces_start) as usize..(end - self.pieces_start) as usize)
            .copied()
    }

    /// The oldest packet with its number, if its fate is known: it has arrived, or one sent more
    /// than `reordering` after it has.
    pub(super) fn settled(&self, reordering: Duration) -> Option<(u64, Sent)> {
        let sent = *self.packets.front()?;
        let known = sent.acked
            || sent.at + reordering < self.newest_acked_at
            || self.packets.len() > MAX_PACKETS;
        known.then_some((self.first, sent))
    }

    pub(super) fn forget_oldest(&mut self) {
        if let Some(sent) = self.packets.pop_front() {
            self.pieces.drain(..(sent.pieces_end - self.pieces_start) as usize);
            self.pieces_start = sent.pieces_end;
            self.first += 1;
        }
    }
}
