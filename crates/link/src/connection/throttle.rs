//! Keeps a connection from flooding a thin link.
//!
//! Radio links lose packets when they are not full, so ordinary loss is no signal. Delay is: a round
//! trip above the path's least means that a queue is filling. Two controls follow it. A *window*
//! holds large messages to a queue too short to feel, much as FAST TCP does. A *rate* holds
//! everything else, and only backs off under a queue that is long and lasts.

use core::time::Duration;

use super::estimate::RoundTrip;
use crate::bucket::{Bucket, transmission_time};
use crate::limits::{IP_UDP_BYTES, MAX_DATAGRAM_BYTES, MIN_RATE_BYTES_PER_S};

/// The queue that large messages may build.
const TARGET_QUEUE: Duration = Duration::from_millis(8);
/// The queue at which the rate backs off.
const LONG_QUEUE: Duration = Duration::from_millis(100);
/// How far sending may run ahead of the rate. Large messages leave half of it to small ones.
const BURST: Duration = Duration::from_millis(40);
/// The path's least round trip is forgotten after one to two of these, in case the route changed.
const BASE_PERIOD: Duration = Duration::from_secs(15);
/// The shortest time over which the rate is judged.
const MIN_ROUND: Duration = Duration::from_millis(200);
/// The time without a large message after which the next may start with a burst.
const QUIET: Duration = Duration::from_secs(1);
const MIN_WINDOW_BYTES: usize = MAX_DATAGRAM_BYTES;
const MAX_WINDOW_BYTES: usize = 256 * MAX_DATAGRAM_BYTES;

/// What happened since the rate was last judged.
#[derive(Default)]
struct Round {
    start: Duration,
    least_rtt: Option<Duration>,
    delivered_bytes: u64,
    packets: u32,
    lost: u32,
}

/// A long queue that has been seen in every round for a while.
struct Standing {
    since: Duration,
    peak_rtt: Duration,
    rate_before: u32,
}

pub(super) struct Throttle {
    cap_bytes_per_s: u32,
    pub(super) rate_bytes_per_s: u32,
    pub(super) delivered_bytes_per_s: u32,
    bucket: Bucket,
    /// The most bytes of large messages in flight.
    window_bytes: usize,
    /// What may pass the window and the pacer, what is left of that, and when it is whole again.
    burst_bytes: usize,
    burst_left_bytes: usize,
    quiet_at: Duration,
    /// Spreads the window over the round trip.
    pacer: Bucket,
    /// The least round trip in this period and in the one before.
    base_rtt: [Duration; 2],
    base_since: Duration,
    /// The latest round trips. Their least shows the queue through the jitter.
    recent_rtt: [Duration; 2],
    round: Round,
    /// How many rounds in a row the link has been full, and how many it has not.
    congested_rounds: u32,
    clear_rounds: u32,
    standing: Option<Standing>,
}

impl Throttle {
    pub(super) fn new(now: Duration, cap_bytes_per_s: u32, burst_bytes: usize) -> Self {
        Self {
            cap_bytes_per_s,
            rate_bytes_per_s: cap_bytes_per_s,
            delivered_bytes_per_s: 0,
            bucket: Bucket::default(),
            window_bytes: 2 * MIN_WINDOW_BYTES,
            burst_bytes,
            burst_left_bytes: 0,
            quiet_at: now,
            pacer: Bucket::default(),
            base_rtt: [Duration::MAX; 2],
            base_since: now,
            recent_rtt: [Duration::MAX; 2],
            round: Round { start: now, ..Round::default() },
            congested_rounds: 0,
            clear_rounds: 0,
            standing: None,
        }
    }

    /// Forgets the path, for a new one.
    pub(super) fn reset(&mut self, now: Duration) {
        *self = Self::new(now, self.cap_bytes_per_s, self.burst_bytes);
    }

    /// When the next packet may leave.
    pub(super) fn open_at(&self) -> Duration {
        self.bucket.open_at(BURST)
    }

    /// Whether another piece of a large message may follow those in flight.
    pub(super) fn admits(&self, in_flight_bytes: usize) -> bool {
        in_flight_bytes < self.window_bytes || self.burst_left_bytes > 0
    }

    /// When the next piece of a large message may leave.
    pub(super) fn open_for_large_at(&self) -> Duration {
        self.bucket.open_at(BURST / 2).max(self.pacer.open_at(TARGET_QUEUE))
    }

    /// Whether the link is full, so that extra copies of messages would only make it worse.
    pub(super) fn is_congested(&self) -> bool {
        self.congested_rounds > 1
    }

    pub(super) fn on_sent(&mut self, now: Duration, datagram_bytes: usize) {
        self.bucket
            .spend(now, transmission_time(datagram_bytes + IP_UDP_BYTES, self.rate_bytes_per_s));
    }

    pub(super) fn on_rtt(&mut self, now: Duration, rtt: Duration) {
        if now >= self.base_since + BASE_PERIOD {
            (self.base_rtt, self.base_since) = ([rtt, self.base_rtt[0]], now);
        }
        self.base_rtt[0] = self.base_rtt[0].min(rtt);
        self.recent_rtt.rotate_right(1);
        self.recent_rtt[0] = rtt;
        self.round.least_rtt = Some(self.round.least_rtt.map_or(rtt, |least| least.min(rtt)));
    }

    pub(super) fn on_delivered(&mut self, datagram_bytes: usize) {
        self.round.delivered_bytes += (datagram_bytes + IP_UDP_BYTES) as u64;
    }

    pub(super) fn on_settled(&mut self, lost: bool) {
        self.round.packets += 1;
        self.round.lost += u32::from(lost);
    }

    /// Notes a packet with a large piece, and gives the window that it will have tested.
    pub(super) fn on_large_sent(
        &mut self,
        now: Duration,
        in_flight_bytes: usize,
        rtt: &RoundTrip,
    ) -> usize {
        if now >= core::mem::replace(&mut self.quiet_at, now + QUIET) {
            self.burst_left_bytes = self.burst_bytes;
        }
        self.burst_left_bytes = self.burst_left_bytes.saturating_sub(MAX_DATAGRAM_BYTES);
        if self.burst_left_bytes == 0 {
            // A little faster than a window a round trip, so that pacing is never what limits it.
            let share = (MAX_DATAGRAM_BYTES * 800 / self.window_bytes) as u32;
            self.pacer.spend(now, rtt.smoothed * share / 1000);
        }
        self.window_bytes.min(2 * (in_flight_bytes + MAX_DATAGRAM_BYTES))
    }

    /// Moves the window, now that the round trip under an earlier one has been measured.
    pub(super) fn on_window_tested(&mut self, tested_bytes: usize, rtt: &RoundTrip) {
        let measured = self.recent_rtt.into_iter().fold(Duration::MAX, Duration::min);
        // Excusing more of the jitter would speed a transfer up, at the cost of everything else.
        let empty = self.base() + rtt.jitter / 4;
        let most = tested_bytes * 3 / 2;
        let fitting = if measured <= empty + TARGET_QUEUE / 2 {
            most
        } else {
            // At the rate that was seen, this many bytes would have made the target queue.
            (tested_bytes as u128 * (empty + TARGET_QUEUE).as_nanos() / measured.as_nanos())
                as usize
        };
        // Half a datagram more, for the time that one takes to pass the bottleneck itself.
        let aim = (fitting + MAX_DATAGRAM_BYTES / 2).min(most);
        self.window_bytes =
            self.window_bytes.midpoint(aim).clamp(MIN_WINDOW_BYTES, MAX_WINDOW_BYTES);
    }

    /// Judges the rate, if a round has passed. Called after each acknowledgement.
    pub(super) fn review(&mut self, now: Duration, rtt: &RoundTrip) {
        let elapsed = now.saturating_sub(self.round.start);
        if elapsed < rtt.smoothed.clamp(MIN_ROUND, MIN_ROUND * 5) {
            return;
        }
        let round = core::mem::replace(&mut self.round, Round { start: now, ..Round::default() });
        let delivered = u128::from(round.delivered_bytes) * 1_000_000 / elapsed.as_micros();
        self.delivered_bytes_per_s = u32::try_from(delivered).unwrap_or(u32::MAX);

        // A link with a short queue shows no delay when it is full: it drops the excess instead.
        let overflowing = round.lost >= 16 && round.lost * 5 > round.packets * 2;
        let queued_rtt =
            round.least_rtt.filter(|&least| least.saturating_sub(self.base()) > LONG_QUEUE);
        (self.congested_rounds, self.clear_rounds) = if queued_rtt.is_some() || overflowing {
            (self.congested_rounds.saturating_add(1), 0)
        } else {
            (0, self.clear_rounds.saturating_add(1))
        };
        self.watch_queue(now, queued_rtt);

        let rate = if self.is_congested() {
            self.rate_bytes_per_s.min(self.delivered_bytes_per_s / 4 * 3)
        } else if self.congested_rounds > 0 {
            self.rate_bytes_per_s
        } else {
            // Gently while near the rate that filled the link, briskly once that is long past.
            let step = self.rate_bytes_per_s / if self.clear_rounds < 16 { 16 } else { 4 };
            self.rate_bytes_per_s.saturating_add(step)
        };
        self.rate_bytes_per_s = rate.clamp(MIN_RATE_BYTES_PER_S, self.cap_bytes_per_s);
    }

    /// Backing off drains a queue of our own making. A delay that stays is a longer route or someone
    /// else's queue, and becomes the new base.
    fn watch_queue(&mut self, now: Duration, queued_rtt: Option<Duration>) {
        let Some(rtt) = queued_rtt else {
            self.standing = None;
            return;
        };
        let standing = self.standing.get_or_insert(Standing {
            since: now,
            peak_rtt: rtt,
            rate_before: self.rate_bytes_per_s,
        });
        standing.peak_rtt = standing.peak_rtt.max(rtt);
        if now > standing.since + rtt * 3 + MIN_ROUND * 2 && rtt > standing.peak_rtt * 7 / 8 {
            self.rate_bytes_per_s = standing.rate_before;
            (self.base_rtt, self.standing, self.congested_rounds) = ([rtt; 2], None, 0);
        }
    }

    fn base(&self) -> Duration {
        self.base_rtt[0].min(self.base_rtt[1])
    }
}
