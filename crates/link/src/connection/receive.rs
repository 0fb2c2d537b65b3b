//! What a connection does with a packet that arrives.

use core::time::Duration;

use super::outbox::Outbox;
use super::{Connection, Phase};
use crate::packet::{Ack, Control, Frame, Frames, Sealed, Violation};
use crate::wire::MAX_SHORT;
use crate::{Channel, CloseReason, DropCause, Refusal};

/// A packet that is authentic and has not been seen before.
pub(crate) struct Opened<'a> {
    number: u64,
    datagram_bytes: usize,
    frames: Frames<'a>,
}

/// What a packet says about the path that it came by.
pub(crate) struct Receipt {
    /// Whether no later packet has arrived. A straggler says nothing of where the sender is now.
    pub(crate) newest: bool,
    /// The token of a challenge that it answers.
    pub(crate) response: Option<u64>,
}

impl Connection {
    /// Authenticates a packet. Nothing changes until it is [received](Self::receive).
    pub(crate) fn open<'a>(
        &self,
        sealed: &Sealed,
        scratch: &'a mut Vec<u8>,
    ) -> Result<Opened<'a>, DropCause> {
        if matches!(self.phase, Phase::Parting { .. } | Phase::Finished) {
            return Err(DropCause::Unknown);
        }
        let number = self.arrivals.unseen(sealed.number()).ok_or(DropCause::Replayed)?;
        let frames = sealed.open(&self.opener, number, scratch).ok_or(DropCause::Forged)?;
        Ok(Opened { number, datagram_bytes: sealed.datagram_bytes(), frames })
    }

    /// Acts on a packet, and hands the messages that it completes to `deliver`.
    pub(crate) fn receive(
        &mut self,
        now: Duration,
        packet: Opened,
        mut deliver: impl FnMut(Channel, &[u8]),
    ) -> Receipt {
        self.arrivals.record(now, packet.number);
        self.received.count(packet.datagram_bytes);
        self.last_heard = now;

        let mut receipt =
            Receipt { newest: self.arrivals.is_newest(packet.number), response: None };
        let open = self.is_open();
        let mut deliver_if_open = |channel, bytes: &[u8]| {
            if open {
                deliver(channel, bytes);
            }
        };
        if self.read_frames(now, packet, &mut receipt, &mut deliver_if_open).is_err() {
            self.end(CloseReason::Violation, Phase::parting(Control::Violation));
        }
        receipt
    }

    fn read_frames(
        &mut self,
        now: Duration,
        Opened { number, frames, .. }: Opened,
        receipt: &mut Receipt,
        deliver: &mut impl FnMut(Channel, &[u8]),
    ) -> Result<(), Violation> {
        let mut awaited = false;
        for frame in frames {
            match frame? {
                Frame::Unreliable(bytes) => deliver(Channel::Unreliable, bytes),
                Frame::Latest(bytes) => {
                    if self.latest_packet < Some(number) {
                        self.latest_packet = Some(number);
                        deliver(Channel::Latest, bytes);
                    }
                }
                Frame::Piece { lane, piece } => {
                    awaited = true;
                    self.inboxes[lane].receive(piece, deliver)?;
                }
                Frame::Ack(ack) => self.on_ack(now, ack)?,
                Frame::Control(control) => {
                    self.on_control(now, control, receipt);
                    if self.is_finished() {
                        return Ok(());
                    }
                }
            }
        }
        if awaited {
            self.arrivals.mark_awaited(now, number);
        }
        Ok(())
    }

    fn on_control(&mut self, now: Duration, control: Control, receipt: &mut Receipt) {
        self.arrivals.hurry(now);
        match control {
            Control::Ping => {}
            Control::Challenge(token) => {
                // The server has seen this end at a new address, even if this end has not.
                self.challenge = Some(token);
                self.start_new_path(now);
            }
            Control::Response(token) => receipt.response = Some(token),
            Control::Close { code } => self.end(CloseReason::Remote { code }, Phase::Finished),
            Control::Replaced => self.end(CloseReason::Replaced, Phase::Finished),
            Control::Full => self.end(CloseReason::Refused(Refusal::Full), Phase::Finished),
            Control::Violation => self.end(CloseReason::Violation, Phase::Finished),
        }
    }

    fn on_ack(&mut self, now: Duration, ack: Ack) -> Result<(), Violation> {
        let mut measured = false;
        for number in self.flight.named_by(ack)? {
            let Some((sent, newest)) = self.flight.acknowledge(number) else { continue };
            let rtt = now.saturating_sub(sent.at + Duration::from_millis(ack.delay_ms as u64));
            if newest && ack.delay_ms < MAX_SHORT && self.rtt.believes(now, rtt) {
                self.rtt.sample(rtt);
                self.throttle.on_rtt(now, rtt);
                measured = true;
            }
            if measured && let Some(window_bytes) = sent.notes.window_bytes {
                self.throttle.on_window_tested(window_bytes as usize, &self.rtt);
                measured = false;
            }
            if number >= self.probe_from {
                self.probe_at = None;
            }
            self.arrivals.confirm(sent.notes.report);
            self.throttle.on_delivered(sent.datagram_bytes.into());
            for piece in self.flight.pieces(number) {
                self.outboxes[piece.lane].acknowledge(piece.sequence);
            }
        }
        self.has_reliable = self.has_reliable && !self.outboxes.iter().all(Outbox::is_empty);
        self.settle(now);
        self.throttle.review(now, &self.rtt);
        Ok(())
    }

    /// Learns from the oldest packets whose fate is known, and forgets them.
    pub(super) fn settle(&mut self, now: Duration) {
        while let Some((number, sent)) = self.flight.settled(self.rtt.reordering()) {
            self.loss.sample(!sent.acked);
            self.throttle.on_settled(!sent.acked);
            if !sent.acked {
                for piece in self.flight.pieces(number) {
                    self.outboxes[piece.lane].lose(now, piece.sequence, number);
                }
            }
            self.flight.forget_oldest();
        }
    }
}
