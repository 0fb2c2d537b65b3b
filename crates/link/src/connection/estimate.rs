//! What acknowledgements tell about the path: its round trip and its loss.

use core::time::Duration;

use super::arrivals::ACK_DELAY;

const MILLION: u32 = 1_000_000;
/// How far above twice the usual round trip a sample is doubted, and for how long.
const FREAK: Duration = Duration::from_millis(500);

/// The round trip, smoothed as in RFC 6298.
pub(super) struct RoundTrip {
    pub(super) smoothed: Duration,
    deviation: Duration,
    /// The mean step from one sample to the next, as in RFC 3550. Unlike the deviation, it stays
    /// small while a queue fills.
    pub(super) jitter: Duration,
    latest: Option<Duration>,
    /// When the first of an unbroken run of freak samples came.
    freak_since: Option<Duration>,
}

impl RoundTrip {
    /// Starts from a guess, which the first sample replaces.
    pub(super) fn new(guess: Duration) -> Self {
        let (deviation, jitter) = (guess / 8, Duration::ZERO);
        Self { smoothed: guess, deviation, jitter, latest: None, freak_since: None }
    }

    /// Has the next sample that is believed replace all that was measured.
    pub(super) fn start_new_path(&mut self) {
        *self = Self::new(self.smoothed);
    }

    /// Whether a sample tells of the path. A device that wakes finds acknowledgements that have lain
    /// in its socket all the while, so one far above the rest counts only once such have kept coming.
    pub(super) fn believes(&mut self, now: Duration, rtt: Duration) -> bool {
        let is_freak = rtt > self.smoothed * 2 + FREAK;
        self.freak_since = self.freak_since.or(Some(now)).filter(|_| is_freak);
        self.freak_since.is_none_or(|since| now >= since + FREAK)
    }

    pub(super) fn sample(&mut self, rtt: Duration) {
        match self.latest {
            Some(latest) => self.jitter = (self.jitter * 15 + latest.abs_diff(rtt)) / 16,
            None => *self = Self::new(rtt),
        }
        self.latest = Some(rtt);
        self.deviation = (self.deviation * 7 + self.smoothed.abs_diff(rtt)) / 8;
        self.smoothed = (self.smoothed * 7 + rtt) / 8;
    }

    /// How long after sending a reliable message its acknowledgement is overdue.
    pub(super) fn timeout(&self) -> Duration {
        self.smoothed + self.deviation * 3 + ACK_DELAY + Duration::from_millis(2)
    }

    /// How much later than a packet another may have been sent, and still overtake it.
    pub(super) fn reordering(&self) -> Duration {
        self.smoothed / 8 + self.deviation * 3
    }
}

/// How often something happens, in millionths: a plain mean at first, then a moving one.
struct Share<const MEMORY: u32> {
    ppm: u32,
    samples: u32,
}

impl<const MEMORY: u32> Share<MEMORY> {
    /// As though it had already not happened a few times, so that once is not taken for always.
    const NEVER: Self = Self { ppm: 0, samples: 8 };

    fn sample(&mut self, happened: bool) {
        self.samples = (self.samples + 1).min(MEMORY);
        self.ppm =
            (self.ppm * (self.samples - 1) + if happened { MILLION } else { 0 }) / self.samples;
    }
}

/// How a small reliable message is repeated, without waiting to hear that it was lost.
#[derive(Clone, Copy)]
pub(super) enum Redundancy {
    /// This many copies, in the packets that follow.
    Copies(u8),
    /// Copies spread over the round trip, because neighbouring packets are lost together.
    Spread { gap: Duration },
}

/// How many packets are lost, and whether they are lost in bursts.
pub(super) struct Loss {
    overall: Share<256>,
    after_a_loss: Share<32>,
    last_was_lost: bool,
}

impl Loss {
    /// The chance of losing every copy of a message that is put up with.
    const RESIDUAL_PPM: u64 = 300;
    /// Below this, copies would cost more than they save.
    const CLEAN_PPM: u32 = 1000;
    const MAX_COPIES: u8 = 5;

    pub(super) fn new() -> Self {
        Self { overall: Share::NEVER, after_a_loss: Share::NEVER, last_was_lost: false }
    }

    pub(super) fn sample(&mut self, lost: bool) {
        self.overall.sample(lost);
        if core::mem::replace(&mut self.last_was_lost, lost) {
            self.after_a_loss.sample(lost);
        }
    }

    pub(super) fn ppm(&self) -> u32 {
        self.overall.ppm
    }

    pub(super) fn redundancy(&self, rtt: &RoundTrip) -> Redundancy {
        if self.ppm() < Self::CLEAN_PPM {
            return Redundancy::Copies(0);
        }
        if self.after_a_loss.ppm > MILLION / 2 {
            return Redundancy::Spread { gap: rtt.smoothed / 4 };
        }
        let (mut copies, mut all_lost_ppm) = (0, u64::from(self.ppm()));
        while all_lost_ppm > Self::RESIDUAL_PPM && copies < Self::MAX_COPIES {
            all_lost_ppm = all_lost_ppm * u64::from(self.ppm()) / u64::from(MILLION);
            copies += 1;
        }
        Redundancy::Copies(copies)
    }
}
