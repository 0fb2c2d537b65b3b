//! The sending half of a reliable channel: messages cut into pieces, and when to send each again.
//!
//! A *small* message is worth bandwidth: it is copied into the packets that follow, as often as the
//! measured loss calls for, so that a loss costs one frame and not a round trip. A *large* one is
//! sent again only when it is lost, within the throttle's window.

use core::time::Duration;
use std::collections::VecDeque;

use super::estimate::Redundancy;
use super::ring::{KEPT_BYTES, parts};
use crate::Channel;
use crate::limits::{MAX_BULK_BYTES, RELIABLE_QUEUE_BYTES, RELIABLE_QUEUE_MESSAGES};
use crate::packet::Builder;

/// How many pieces from the oldest unacknowledged one may be in flight. It bounds what the
/// receiver holds while it waits for a gap to fill.
pub(super) const WINDOW_PIECES: usize = 256;

const SMALL_BYTES: usize = 256;
/// A copy may ride on a packet this soon after the last: half a frame.
const COPY_GAP: Duration = Duration::from_millis(8);
/// How long a copy waits for a packet to ride on, before it leaves alone.
const COPY_PATIENCE: Duration = Duration::from_millis(12);
/// However long the silence, a piece is tried this often, so that play resumes soon after it.
const MAX_RETRY_GAP: Duration = Duration::from_millis(500);

/// What the path's measurements mean for repeating a piece.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub(super) redundancy: Redundancy,
    /// When an acknowledgement is overdue.
    pub(super) timeout: Duration,
}

/// Which pieces a pass over the window writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pass {
    /// Small pieces that have never been sent.
    Fresh,
    /// Small pieces that are due again.
    Copies,
    /// Large pieces that are due, for the first time or again.
    Large,
}

struct Piece {
    /// Where its bytes start, counted from the channel's first.
    offset: u64,
    length: u16,
    whole: bool,
    continues: bool,
    small: bool,
    acked: bool,
    sends: u8,
    first_sent: Duration,
    /// The packet that last carried it.
    packet: u64,
    due: Duration,
}

impl Piece {
    fn pass(&self) -> Pass {
        match (self.small, self.sends) {
            (true, 0) => Pass::Fresh,
            (true, _) => Pass::Copies,
            (false, _) => Pass::Large,
        }
    }

    fn mark_sent(
        &mut self,
        now: Duration,
        packet: u64,
        Schedule { redundancy, timeout }: Schedule,
    ) {
        if self.sends == 0 {
            self.first_sent = now;
        }
        self.sends = self.sends.saturating_add(1);
        self.packet = packet;
        let age = now.saturating_sub(self.first_sent);
        // Gaps grow with age, so that an outage is not met with an ever larger flood.
        let after = |gap: Duration| now + gap.max((age / 6).clamp(COPY_GAP, MAX_RETRY_GAP));
        self.due = match redundancy {
            _ if !self.small => after(timeout),
            Redundancy::Spread { gap } => after(gap),
            Redundancy::Copies(copies) if self.sends <= copies => after(COPY_GAP),
            Redundancy::Copies(_) => after(COPY_GAP).max(self.first_sent + timeout),
        };
    }
}

/// What the window holds at one moment.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// When a small piece must leave, even alone.
    pub(super) small_at: Duration,
    /// Whether a large piece is due.
    pub(super) large_waits: bool,
    /// The bytes of large pieces that may still arrive, and when the first of them is given up.
    pub(super) large_in_flight_bytes: usize,
    pub(super) large_overdue_at: Duration,
}

impl Survey {
    pub(super) const EMPTY: Self = Self {
        small_at: Duration::MAX,
        large_waits: false,
        large_in_flight_bytes: 0,
        large_overdue_at: Duration::MAX,
    };
}

pub(super) struct Outbox {
    channel: Channel,
    /// The sequence number of the first of `pieces`.
    first: u64,
    pieces: VecDeque<Piece>,
    bytes: VecDeque<u8>,
    /// The offset of the first of `bytes`.
    bytes_start: u64,
    messages: usize,
}

impl Outbox {
    pub(super) fn new(channel: Channel) -> Self {
        Self {
            channel,
            first: 0,
            pieces: VecDeque::new(),
            bytes: VecDeque::new(),
            bytes_start: 0,
            messages: 0,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub(super) fn queued_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Whether there was room for the message.
    pub(super) fn push(&mut self, message: &[u8], piece_bytes: usize) -> bool {
        let bulk = self.channel == Channel::Bulk;
        let limit = if bulk { MAX_BULK_BYTES } else { RELIABLE_QUEUE_BYTES };
        if self.bytes.len() + message.len() > limit || self.messages == RELIABLE_QUEUE_MESSAGES {
            return false;
        }
        let start = self.bytes.len();
        if bulk {
            // The size goes first, for the receiver's progress bar.
            self.bytes.extend((message.len() as u32).to_be_bytes());
        }
        self.bytes.extend(message);
        self.messages += 1;

        let total = self.bytes.len() - start;
        let count = total.div_ceil(piece_bytes).max(1);
        self.pieces.extend((0..count).map(|index| Piece {
            offset: self.bytes_start + (start + index * piece_bytes) as u64,
            length: (total - index * piece_bytes).min(piece_bytes) as u16,
            whole: count == 1,
            continues: index + 1 < count,
            small: !bulk && total <= SMALL_BYTES,
            acked: false,
            sends: 0,
            first_sent: Duration::ZERO,
            packet: 0,
            due: Duration::ZERO,
        }));
        true
    }

    /// Adds this channel's window to a survey.
    pub(super) fn survey(&self, now: Duration, survey: &mut Survey) {
        for piece in self.pieces.iter().take(WINDOW_PIECES).filter(|piece| !piece.acked) {
            match piece.pass() {
                Pass::Fresh => survey.small_at = Duration::ZERO,
                Pass::Copies => survey.small_at = survey.small_at.min(piece.due + COPY_PATIENCE),
                Pass::Large if piece.due <= now => survey.large_waits = true,
                Pass::Large => {
                    survey.large_in_flight_bytes += usize::from(piece.length);
                    survey.large_overdue_at = survey.large_overdue_at.min(piece.due);
                }
            }
        }
    }

    /// Writes the due pieces of one pass, oldest first, while they fit. Tells `carry` their numbers.
    pub(super) fn write(
        &mut self,
        now: Duration,
        pass: Pass,
        schedule: Schedule,
        packet: &mut Builder,
        mut carry: impl FnMut(u64),
    ) {
        for (sequence, piece) in (self.first..).zip(self.pieces.iter_mut().take(WINDOW_PIECES)) {
            if piece.acked || piece.due > now || piece.pass() != pass {
                continue;
            }
            if !packet.fits(piece.length.into()) {
                break;
            }
            let start = (piece.offset - self.bytes_start) as usize;
            let bytes = parts(&self.bytes, start..start + usize::from(piece.length));
            packet.piece(self.channel, sequence as u16, piece.whole, piece.continues, bytes);
            piece.mark_sent(now, packet.number(), schedule);
            carry(sequence);
        }
    }

    /// Notes that a piece has arrived.
    pub(super) fn acknowledge(&mut self, sequence: u64) {
        let Some(piece) = self.unacked(sequence) else { return };
        piece.acked = true;
        while let Some(piece) = self.pieces.pop_front_if(|piece| piece.acked) {
            self.bytes.drain(..usize::from(piece.length));
            self.bytes_start += u64::from(piece.length);
            self.messages -= usize::from(!piece.continues);
            self.first += 1;
        }
        if self.pieces.is_empty() {
            self.bytes.shrink_to(KEPT_BYTES);
            self.pieces.shrink_to(WINDOW_PIECES);
        }
    }

    /// Notes that a packet with this piece was lost. If no later one carries it, it is due at once.
    pub(super) fn lose(&mut self, now: Duration, sequence: u64, packet: u64) {
        if let Some(piece) = self.unacked(sequence).filter(|piece| piece.packet == packet) {
            piece.due = piece.due.min(now);
        }
    }

    fn unacked(&mut self, sequence: u64) -> Option<&mut Piece> {
        self.pieces.get_mut(sequence.checked_sub(self.first)? as usize).filter(|piece| !piece.acked)
    }
}
