//! When a connection sends its next packet, and what goes into it.

use core::time::Duration;

use super::estimate::Redundancy;
use super::flight::{Notes, PieceId};
use super::outbox::{Pass, Schedule, Survey};
use super::{Connection, FLUSH_TIMEOUT, Phase};
use crate::CloseReason;
use crate::packet::{Builder, Control, EMPTY_BYTES};

/// The size of a datagram that holds only a challenge.
pub(crate) const CHALLENGE_BYTES: usize = EMPTY_BYTES + 9;

/// The longest that a connection sends nothing, unless its idle timeout calls for less.
const KEEP_ALIVE: Duration = Duration::from_secs(1);
const PROBE_GAP: Duration = Duration::from_millis(100);
const FAREWELL_GAP: Duration = Duration::from_millis(30);
/// With more packets unanswered, the other end could no longer widen their 16-bit numbers.
const MAX_UNANSWERED: u64 = 60_000;

impl Connection {
    /// When [`Self::poll`] next has something to do. Once polled at that time, it gives a later one.
    pub(crate) fn wake_at(&self, now: Duration) -> Duration {
        match self.phase {
            Phase::Open => self.send_at(&self.survey(now)).min(self.idle_at()),
            Phase::Flushing { deadline, .. } if !self.is_flushed() => {
                self.send_at(&self.survey(now)).min(self.idle_at()).min(deadline.unwrap_or(now))
            }
            Phase::Parting { next_at, .. } => next_at,
            Phase::Flushing { .. } | Phase::Finished => now,
        }
    }

    /// Runs the timers. Then, if a packet is due, writes it to `out` and says so.
    pub(crate) fn poll(&mut self, now: Duration, out: &mut Vec<u8>) -> bool {
        self.run_timers(now);
        match self.phase {
            Phase::Open | Phase::Flushing { .. } => {
                let survey = self.survey(now);
                let due = self.send_at(&survey) <= now;
                if due {
                    self.write_packet(now, &survey, out);
                }
                due
            }
            Phase::Parting { farewell, left, next_at } if next_at <= now => {
                self.write_alone(now, farewell, out);
                let again =
                    Phase::Parting { farewell, left: left - 1, next_at: now + FAREWELL_GAP };
                self.phase = if left > 1 { again } else { Phase::Finished };
                true
            }
            Phase::Parting { .. } | Phase::Finished => false,
        }
    }

    /// Writes a packet with one control frame and nothing else.
    pub(crate) fn write_alone(&mut self, now: Duration, control: Control, out: &mut Vec<u8>) {
        let mut packet =
            Builder::new(out, self.slot, self.flight.next_number(), self.datagram_bytes);
        packet.control(control);
        self.finish(now, packet, Notes::default());
    }

    fn run_timers(&mut self, now: Duration) {
        self.unreliable.drop_stale(now);
        if now >= self.idle_at() || self.flight.unanswered() > MAX_UNANSWERED {
            self.end(CloseReason::TimedOut, Phase::Finished);
        }
        if let Phase::Flushing { code, deadline } = self.phase {
            let deadline = deadline.unwrap_or(now + FLUSH_TIMEOUT);
            self.phase = if self.is_flushed() || now >= deadline {
                Phase::parting(Control::Close { code })
            } else {
                Phase::Flushing { code, deadline: Some(deadline) }
            };
        }
    }

    fn is_flushed(&self) -> bool {
        self.unreliable.is_empty() && !self.has_reliable
    }

    fn idle_at(&self) -> Duration {
        self.last_heard.saturating_add(self.idle_timeout)
    }

    fn survey(&self, now: Duration) -> Survey {
        let mut survey = Survey::EMPTY;
        if self.has_reliable {
            self.outboxes.iter().for_each(|outbox| outbox.survey(now, &mut survey));
        }
        survey
    }

    /// When a large piece can next leave, or the window has to be looked at again.
    fn large_at(&self, survey: &Survey) -> Duration {
        let open = survey.large_waits && self.throttle.admits(survey.large_in_flight_bytes);
        if open { self.throttle.open_for_large_at() } else { survey.large_overdue_at }
    }

    fn send_at(&self, survey: &Survey) -> Duration {
        let wanted_at = if self.unreliable.is_empty() && self.challenge.is_none() {
            let keep_alive_at =
                self.last_sent + (self.idle_timeout / 4).clamp(PROBE_GAP, KEEP_ALIVE);
            let timers = [
                self.probe_at,
                self.arrivals.due(),
                Some(survey.small_at),
                Some(self.large_at(survey)),
            ];
            timers.into_iter().flatten().fold(keep_alive_at, Duration::min)
        } else {
            Duration::ZERO
        };
        wanted_at.max(self.throttle.open_at())
    }

    fn write_packet(&mut self, now: Duration, survey: &Survey, out: &mut Vec<u8>) {
        let mut packet =
            Builder::new(out, self.slot, self.flight.next_number(), self.datagram_bytes);
        let (ack, report) = self.arrivals.take_ack(now).unzip();
        if let Some(ack) = ack {
            packet.ack(ack);
        }
        if let Some(token) = self.challenge.take() {
            packet.control(Control::Response(token));
        }
        if self.probe_at.is_some_and(|at| at <= now) {
            packet.control(Control::Ping);
            self.probe_at = Some(now + PROBE_GAP);
        }

        // The first place goes round, so that a flood on one channel cannot starve another.
        const TURNS: u64 = 4;
        for turn in 0..TURNS {
            match (packet.number() + turn) % TURNS {
                0 => self.unreliable.write_latest(&mut packet),
                1 => self.unreliable.write_queue(&mut packet),
                2 => _ = self.write_pieces(now, Pass::Fresh, &mut packet),
                _ => _ = self.write_pieces(now, Pass::Copies, &mut packet),
            }
        }
        let large =
            self.large_at(survey) <= now && self.write_pieces(now, Pass::Large, &mut packet);
        let window_bytes = large.then(|| {
            self.throttle.on_large_sent(now, survey.large_in_flight_bytes, &self.rtt) as u32
        });
        self.finish(now, packet, Notes { report: report.unwrap_or_default(), window_bytes });
    }

    /// Whether any piece was written.
    fn write_pieces(&mut self, now: Duration, pass: Pass, packet: &mut Builder) -> bool {
        if !self.has_reliable {
            return false;
        }
        let mut written = false;
        for (lane, outbox) in
            self.outboxes.iter_mut().enumerate().filter(|(_, outbox)| !outbox.is_empty())
        {
            let redundancy = if self.throttle.is_congested() {
                Redundancy::Copies(0)
            } else {
                self.loss.redundancy(&self.rtt)
            };
            let schedule = Schedule { redundancy, timeout: self.rtt.timeout() };
            outbox.write(now, pass, schedule, packet, |sequence| {
                self.flight.carry(PieceId { lane, sequence });
                written = true;
            });
        }
        written
    }

    fn finish(&mut self, now: Duration, packet: Builder, notes: Notes) {
        let datagram_bytes = packet.seal(&self.sealer);
        self.flight.push(now, datagram_bytes, notes);
        self.throttle.on_sent(now, datagram_bytes);
        self.sent.count(datagram_bytes);
        self.last_sent = now;
        self.settle(now);
    }
}
