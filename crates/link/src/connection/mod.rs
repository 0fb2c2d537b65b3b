//! One open connection, the same at both ends. It knows nothing of addresses or handshakes.

mod arrivals;
mod estimate;
mod flight;
mod inbox;
mod outbox;
mod receive;
mod ring;
#[cfg(test)]
mod tests;
mod throttle;
mod transmit;
mod unreliable;

use core::time::Duration;

use self::arrivals::Arrivals;
use self::estimate::{Loss, RoundTrip};
use self::flight::Flight;
use self::inbox::Inbox;
use self::outbox::Outbox;
use self::throttle::Throttle;
pub(crate) use self::transmit::CHALLENGE_BYTES;
use self::unreliable::Unreliable;
use crate::cipher::Cipher;
use crate::handshake::{Agreement, Limits};
use crate::limits::MAX_RELIABLE_BYTES;
use crate::packet::{Control, max_body_bytes};
use crate::{Channel, CloseReason, Config, Progress, SendError, Stats, Traffic};

/// How long `close` waits for reliable messages to be acknowledged.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
enum Phase {
    Open,
    /// Closed by this end, which still sends its reliable messages. `close` has no clock, so the
    /// deadline is set at the next poll.
    Flushing {
        code: u8,
        deadline: Option<Duration>,
    },
    /// Telling the other end, a few times over, since nothing acknowledges it.
    Parting {
        farewell: Control,
        left: u8,
        next_at: Duration,
    },
    Finished,
}

pub(crate) struct Connection {
    slot: u16,
    sealer: Cipher,
    opener: Cipher,
    datagram_bytes: usize,
    peer_bulk_bytes: usize,
    idle_timeout: Duration,
    phase: Phase,
    close_reason: Option<CloseReason>,

    unreliable: Unreliable,
    outboxes: [Outbox; 3],
    /// Whether any outbox holds anything. Most of a game's packets then need not touch their memory.
    has_reliable: bool,
    inboxes: [Inbox; 3],
    /// The packet of the last latest-only message that was delivered.
    latest_packet: Option<u64>,

    arrivals: Arrivals,
    flight: Flight,
    rtt: RoundTrip,
    loss: Loss,
    throttle: Throttle,

    /// When to ping next, while this end wants proof that its packets arrive.
    probe_at: Option<Duration>,
    /// The first packet whose acknowledgement is that proof.
    probe_from: u64,
    /// A challenge that has yet to be answered.
    challenge: Option<u64>,
    last_sent: Duration,
    last_heard: Duration,
    sent: Traffic,
    received: Traffic,
}

impl Connection {
    pub(crate) fn new(
        now: Duration,
        config: &Config,
        ours: Limits,
        agreed: &Agreement,
        rtt_guess: Duration,
    ) -> Self {
        let max_message_bytes =
            |channel| if channel == Channel::Bulk { ours.bulk_bytes } else { MAX_RELIABLE_BYTES };
        Self {
            slot: agreed.slot,
            sealer: Cipher::new(&agreed.sending_key),
            opener: Cipher::new(&agreed.receiving_key),
            datagram_bytes: ours.datagram_bytes.min(agreed.peer.datagram_bytes),
            peer_bulk_bytes: agreed.peer.bulk_bytes,
            idle_timeout: config.idle_timeout,
            phase: Phase::Open,
            close_reason: None,
            unreliable: Unreliable::default(),
            outboxes: Channel::RELIABLE.map(Outbox::new),
            inboxes: Channel::RELIABLE
                .map(|channel| Inbox::new(channel, max_message_bytes(channel))),
            has_reliable: false,
            latest_packet: None,
            arrivals: Arrivals::new(),
            flight: Flight::default(),
            rtt: RoundTrip::new(rtt_guess),
            loss: Loss::new(),
            throttle: Throttle::new(now, config.rate_cap_bytes_per_s, config.burst_bytes),
            probe_at: None,
            probe_from: 0,
            challenge: None,
            last_sent: now,
            last_heard: now,
            sent: Traffic::default(),
            received: Traffic::default(),
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        matches!(self.phase, Phase::Open)
    }

    /// Whether it has closed and has nothing more to send.
    pub(crate) fn is_finished(&self) -> bool {
        matches!(self.phase, Phase::Finished)
    }

    /// Why it stopped being open. Gives that once.
    pub(crate) fn take_close_reason(&mut self) -> Option<CloseReason> {
        self.close_reason.take()
    }

    pub(crate) fn max_message_bytes(&self, channel: Channel) -> usize {
        match channel {
            Channel::Unreliable | Channel::Latest => max_body_bytes(self.datagram_bytes),
            Channel::Unordered | Channel::Ordered => MAX_RELIABLE_BYTES,
            Channel::Bulk => self.peer_bulk_bytes,
        }
    }

    pub(crate) fn send(&mut self, channel: Channel, message: &[u8]) -> Result<(), SendError> {
        if !self.is_open() {
            return Err(SendError::NotConnected);
        }
        let limit = self.max_message_bytes(channel);
        if message.len() > limit {
            return Err(SendError::TooLarge { channel, bytes: message.len(), limit });
        }
        let queued = match channel.lane() {
            Some(lane) => self.outboxes[lane].push(message, max_body_bytes(self.datagram_bytes)),
            None if channel == Channel::Unreliable => self.unreliable.push(message),
            None => {
                self.unreliable.replace_latest(message);
                true
            }
        };
        self.has_reliable |= queued && channel.lane().is_some();
        if queued { Ok(()) } else { Err(SendError::QueueFull { channel }) }
    }

    /// Closes once the queued messages have arrived.
    pub(crate) fn close(&mut self, code: u8) {
        if self.is_open() {
            self.end(CloseReason::Local { code }, Phase::Flushing { code, deadline: None });
        }
    }

    /// Closes at once, because another connection has the seat.
    pub(crate) fn evict(&mut self) {
        self.end(CloseReason::Replaced, Phase::parting(Control::Replaced));
    }

    /// Closes a connection that was never reported as open, and so reports no reason.
    pub(crate) fn turn_away(&mut self, farewell: Control) {
        self.phase = Phase::parting(farewell);
    }

    /// Pings until a packet sent from now on is acknowledged.
    pub(crate) fn probe(&mut self) {
        (self.probe_at, self.probe_from) = (Some(Duration::ZERO), self.flight.next_number());
    }

    /// Forgets what was learnt of the old path.
    pub(crate) fn start_new_path(&mut self, now: Duration) {
        self.throttle.reset(now);
        self.rtt.start_new_path();
        self.probe();
    }

    pub(crate) fn bulk_progress(&self) -> Option<Progress> {
        self.inboxes[Channel::Bulk.lane()?].progress()
    }

    pub(crate) fn stats(&self, now: Duration) -> Stats {
        Stats {
            rtt: self.rtt.smoothed,
            jitter: self.rtt.jitter,
            loss_ppm: self.loss.ppm(),
            bandwidth_bytes_per_s: self.throttle.delivered_bytes_per_s,
            allowed_bytes_per_s: self.throttle.rate_bytes_per_s,
            silence: now.saturating_sub(self.last_heard),
            queued_bytes: self.unreliable.queued_bytes()
                + self.outboxes.iter().map(Outbox::queued_bytes).sum::<usize>(),
            stale_messages: self.unreliable.stale_messages,
            sent: self.sent,
            received: self.received,
        }
    }

    /// Moves to a later phase. Only the first reason is reported.
    fn end(&mut self, reason: CloseReason, phase: Phase) {
        if self.is_open() {
            self.close_reason = Some(reason);
        }
        self.phase = phase;
    }
}

impl Phase {
    fn parting(farewell: Control) -> Self {
        Self::Parting { farewell, left: 3, next_at: Duration::ZERO }
    }
}
