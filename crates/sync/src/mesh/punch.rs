//! Finds a direct path between two members who met through a relay, and watches that it holds.
//!
//! Each tells the other its addresses, and both probe them all at once: a member's own probes open
//! its NAT to the other's. The member who dialled picks the path, and the other's link follows.

use core::net::SocketAddr;
use core::time::Duration;

use super::wire::Token;

/// How long both ends probe after an offer, and the pause between probes.
const ATTEMPT: Duration = Duration::from_secs(3);
const PROBE_GAP: Duration = Duration::from_millis(100);
/// A path in use is checked at this pace, and faster once an echo is overdue.
const CHECK_GAP: Duration = Duration::from_millis(250);
const OVERDUE: Duration = Duration::from_millis(450);
const OVERDUE_GAP: Duration = Duration::from_millis(50);
/// With no echo for this long, the path is given up.
const DEAD: Duration = Duration::from_millis(900);
/// A path that has once worked is probed at this pace for ever: the relay may be gone by then.
const MOURNING_GAP: Duration = Duration::from_secs(1);
const MOST_CANDIDATES: usize = 4;

pub(super) struct Punch {
    pub(super) token: Token,
    candidates: Vec<SocketAddr>,
    until: Duration,
    probe_at: Duration,
    /// The path in use, and when it last echoed.
    path: Option<(SocketAddr, Duration)>,
    has_worked: bool,
}

impl Punch {
    pub(super) fn new(token: Token) -> Self {
        let zero = Duration::ZERO;
        Self {
            token,
            candidates: Vec::new(),
            until: zero,
            probe_at: zero,
            path: None,
            has_worked: false,
        }
    }

    /// Starts probing the addresses that the other end has offered, leaving room for one more.
    pub(super) fn start(&mut self, now: Duration, offered: impl Iterator<Item = SocketAddr>) {
        self.candidates = offered.take(MOST_CANDIDATES - 1).collect();
        (self.until, self.probe_at) = (now + ATTEMPT, now);
    }

    /// A probe may come from an address that its sender does not know it has.
    pub(super) fn handle_probe(&mut self, from: SocketAddr) {
        if self.candidates.len() < MOST_CANDIDATES && !self.candidates.contains(&from) {
            self.candidates.push(from);
        }
    }

    pub(super) fn handle_echo(&mut self, now: Duration, from: SocketAddr) {
        if self.path.map_or(self.candidates.contains(&from), |(path, _)| path == from) {
            (self.path, self.has_worked) = (Some((from, now)), true);
        }
    }

    pub(super) fn path(&self) -> Option<SocketAddr> {
        self.path.map(|(path, _)| path)
    }

    /// Runs the timers, and gives the addresses to probe now.
    pub(super) fn poll(&mut self, now: Duration) -> &[SocketAddr] {
        if self.next_wake().is_none_or(|at| now < at) {
            return &[];
        }
        if self.path.take_if(|(_, echo_at)| now >= *echo_at + DEAD).is_some() {
            self.until = now + ATTEMPT;
        }
        match &self.path {
            Some((path, echo_at)) => {
                self.probe_at =
                    now + if now >= *echo_at + OVERDUE { OVERDUE_GAP } else { CHECK_GAP };
                core::slice::from_ref(path)
            }
            None => {
                self.probe_at = now + if now < self.until { PROBE_GAP } else { MOURNING_GAP };
                &self.candidates
            }
        }
    }

    pub(super) fn next_wake(&self) -> Option<Duration> {
        (self.has_worked || self.probe_at < self.until).then_some(self.probe_at)
    }
}
