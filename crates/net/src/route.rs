//! A client's way to its match: the carrier in use, and when to change it.
//!
//! One leg carries the traffic. When it breaks or goes silent, spare legs are opened beside it, and
//! one takes over only once the server has answered on it. So an outage changes nothing: no spare
//! opens during it, and afterwards the old leg is heard first.

use std::fmt;
use std::net::SocketAddr;
use std::time::Duration;

use crate::carrier::LegState;
use crate::platform::{self, BoxedLeg};
use crate::{Carrier, Lobby};

/// Silence is counted in steps of at most this, so that a long frame is not blamed on the network.
const LONGEST_STEP: Duration = Duration::from_millis(500);
/// After this long without a frame, what has piled up is thrown away: it is out of date, and would
/// pass for a round trip of that length.
const SLEEP: Duration = Duration::from_secs(5);
/// How long a spare may take to open.
const SPARE_TIMEOUT: Duration = Duration::from_secs(6);
/// The pause between attempts while nothing gets through.
const RESCUE_PAUSE: Duration = Duration::from_millis(250);
/// The pause before leaving a working WebSocket for UDP. It doubles with each failure.
const RETURN_PAUSE: Duration = Duration::from_secs(2);
const RETURN_DOUBLINGS: u32 = 5;

/// Moves a client's datagrams to and from its match, over the best carrier that works.
///
/// It starts with UDP (WebRTC in a browser), replaces a socket that has died, falls back to
/// WebSocket when UDP is blocked, and returns to UDP when it can.
pub struct Route {
    open: platform::Opener,
    forced: Option<Carrier>,
    active: Active,
    /// In order of preference.
    spares: [Spare; 2],
    /// Attempts at the direct carrier since it last worked.
    direct_failures: u32,
    /// The newest datagram, if the leg was not ready for it.
    unsent: Vec<u8>,
    last_step: Option<Duration>,
}

struct Active {
    carrier: Carrier,
    leg: BoxedLeg,
    has_been_heard: bool,
    /// Time since the first datagram that has had no answer.
    silence: Option<Duration>,
}

struct Spare {
    carrier: Carrier,
    leg: Option<BoxedLeg>,
    /// Time since the leg was opened, or given up.
    age: Duration,
}

impl Route {
    /// Starts opening a way to the node at `node`, which `lobby` admitted this client to.
    /// A `forced` carrier is the only one tried; it must be [available](Carrier::is_available).
    pub fn open(lobby: &Lobby, node: SocketAddr, forced: Option<Carrier>) -> Self {
        let lobby = lobby.toward(node);
        Self::with_opener(Box::new(move |carrier| platform::open(carrier, &lobby, node)), forced)
    }

    pub(crate) fn with_opener(mut open: platform::Opener, forced: Option<Carrier>) -> Self {
        let carrier = forced.unwrap_or(Carrier::DIRECT);
        Self {
            active: Active::new(carrier, open(carrier)),
            open,
            forced,
            spares: [Carrier::DIRECT, Carrier::WebSocket].map(|carrier| Spare {
                carrier,
                leg: None,
                age: RESCUE_PAUSE,
            }),
            direct_failures: 0,
            unsent: Vec::new(),
            last_step: None,
        }
    }

    /// The carrier in use.
    pub fn carrier(&self) -> Carrier {
        self.active.carrier
    }

    /// Sends a datagram, or drops it. The server is expected to answer, or to talk unasked.
    pub fn send(&mut self, datagram: &[u8]) {
        self.active.silence.get_or_insert_default();
        self.unsent.clear();
        if !self.active.leg.send(datagram) {
            self.unsent.extend_from_slice(datagram);
        }
    }

    /// Delivers what has arrived, and changes carrier if need be. Call it every frame.
    ///
    /// Returns true when it has moved to a new socket or carrier, which the link should be told.
    pub fn receive(&mut self, now: Duration, mut deliver: impl FnMut(&[u8])) -> bool {
        let gap = now.saturating_sub(self.last_step.replace(now).unwrap_or(now));
        let step = gap.min(LONGEST_STEP);
        let active = &mut self.active;
        if gap >= SLEEP {
            active.leg.receive(&mut |_| {});
            // The server or a NAT may have forgotten a leg that slept, so spares open at once.
            if active.has_been_heard {
                active.silence = Some(gap);
            }
        }
        active.silence = active.silence.map(|silence| silence + step);
        active.leg.receive(&mut |datagram| {
            (active.has_been_heard, active.silence) = (true, None);
            deliver(datagram);
        });
        if active.has_been_heard && active.carrier == Carrier::DIRECT {
            self.direct_failures = 0;
        }
        let mut has_moved = false;
        for index in 0..self.spares.len() {
            if let Some(leg) = &mut self.spares[index].leg {
                leg.receive(&mut deliver);
            }
            has_moved |= self.tend_spare(index, step);
        }
        if !self.unsent.is_empty() && self.active.leg.send(&self.unsent) {
            self.unsent.clear();
        }
        has_moved
    }

    /// Opens, drops or promotes a spare, and says whether it was promoted.
    fn tend_spare(&mut self, index: usize, step: Duration) -> bool {
        let carrier = self.spares[index].carrier;
        let (wanted, pause) = (self.wants(carrier), self.pause());
        let spare = &mut self.spares[index];
        spare.age += step;
        let Some(leg) = spare.leg.take() else {
            if wanted && spare.age >= pause {
                (spare.leg, spare.age) = (Some((self.open)(carrier)), Duration::ZERO);
                self.direct_failures += u32::from(carrier == Carrier::DIRECT);
            }
            return false;
        };
        match leg.state() {
            LegState::Opening if wanted && spare.age < SPARE_TIMEOUT => spare.leg = Some(leg),
            LegState::Open if wanted => {
                tracing::debug!(from = %self.active.carrier, to = %carrier, "changing leg");
                self.active = Active::new(carrier, leg);
                self.spares.iter_mut().for_each(|spare| spare.age = Duration::ZERO);
                return true;
            }
            _ => spare.age = Duration::ZERO,
        }
        false
    }

    /// Whether an open leg of this kind would be better than the active one.
    fn wants(&self, carrier: Carrier) -> bool {
        let active = &self.active;
        if self.forced.is_some_and(|forced| forced != carrier) {
            false
        } else if carrier == active.carrier {
            active.is_failing()
        } else if carrier == Carrier::WebSocket {
            active.is_blocked()
        } else {
            true
        }
    }

    fn pause(&self) -> Duration {
        if self.active.is_failing() {
            RESCUE_PAUSE
        } else {
            RETURN_PAUSE * (1 << self.direct_failures.min(RETURN_DOUBLINGS))
        }
    }
}

impl Active {
    fn new(carrier: Carrier, leg: BoxedLeg) -> Self {
        Self { carrier, leg, has_been_heard: false, silence: None }
    }

    fn is_silent_for(&self, ms: u64) -> bool {
        self.silence.is_some_and(|silence| silence >= Duration::from_millis(ms))
    }

    /// Whether to try a new leg of the same kind. A UDP socket costs next to nothing.
    fn is_failing(&self) -> bool {
        let udp_stopped =
            self.carrier == Carrier::Udp && self.has_been_heard && self.is_silent_for(300);
        udp_stopped || self.leg.state() == LegState::Broken || self.is_blocked()
    }

    /// Whether to try another kind. WebRTC takes eight round trips to open, and UDP one.
    fn is_blocked(&self) -> bool {
        match (self.has_been_heard, self.carrier) {
            (false, _) if self.leg.state() == LegState::Broken => true,
            (true, _) | (false, Carrier::Udp) => self.is_silent_for(1000),
            (false, _) => self.is_silent_for(3000),
        }
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Route").field("carrier", &self.carrier()).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
