//! What the match loop measures.

use std::collections::{BTreeMap, VecDeque};
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use midlane_link::{DropCause, Drops};
use midlane_net::Carrier;
use midlane_net::internal::Traffic;
use midlane_sync::internal::InputCounts;

use crate::metrics::{Figures, Histogram, describe};

/// How many rounds [`Metrics::tick_p99`] looks back on.
const RECENT_ROUNDS: usize = 1024;

/// How late the loop's ticks were, and how long its rounds took, if a tick or a timer began them.
#[derive(Clone, Default)]
pub(super) struct Timings {
    lateness: Histogram,
    work: Histogram,
    recent_work: VecDeque<Duration>,
}

impl Timings {
    pub(super) fn record_tick(&mut self, late: Duration) {
        self.lateness.record(late);
    }

    pub(super) fn record_round(&mut self, work: Duration) {
        self.work.record(work);
        self.recent_work.truncate(RECENT_ROUNDS - 1);
        self.recent_work.push_front(work);
    }
}

/// One loop's figures, as of one instant.
pub(super) struct Measures {
    pub busy: f64,
    pub panicked_rooms: u64,
    /// The carrier of each connection.
    pub carriers: Vec<Carrier>,
    pub timings: Timings,
    pub inputs: InputCounts,
    pub malformed_messages: u64,
    pub traffic: Traffic,
    pub drops: Drops,
}

/// The figures of all of a node's loops.
pub(crate) struct Metrics(pub(super) Vec<Measures>);

impl Metrics {
    /// The time that 99% of the recent rounds took at most.
    pub(crate) fn tick_p99(&self) -> Duration {
        let mut work = Vec::from_iter(self.0.iter().flat_map(|each| &each.timings.recent_work));
        work.sort();
        work.get(work.len() * 99 / 100).map_or(Duration::ZERO, |&&work| work)
    }

    fn sum(&self, figure: impl Fn(&Measures) -> u64) -> u64 {
        self.0.iter().map(figure).sum()
    }

    fn histogram(&self, of: fn(&Timings) -> &Histogram) -> Histogram {
        self.0.iter().map(|each| of(&each.timings)).fold(Histogram::default(), Histogram::plus)
    }
}

impl Display for Metrics {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let busiest = self.0.iter().map(|each| (100.0 * each.busy) as u64).max().unwrap_or(0);
        let traffic = |figure: fn(&Traffic) -> u64| self.sum(|each| figure(&each.traffic));
        Figures(&[
            ("loops", "Match loops.", self.0.len() as u64),
            ("loop_load_percent", "How much of the last 2 s the busiest was awake.", busiest),
            (
                "rooms_panicked_total",
                "Matches ended by a panic.",
                self.sum(|each| each.panicked_rooms),
            ),
            (
                "inputs_needed_total",
                "Players' inputs that ticks needed.",
                self.sum(|each| each.inputs.needed),
            ),
            (
                "inputs_missed_total",
                "Of those, the ones that had not come in time.",
                self.sum(|each| each.inputs.missed),
            ),
            (
                "messages_malformed_total",
                "Authentic messages that could not be read.",
                self.sum(|each| each.malformed_messages),
            ),
            (
                "datagrams_received_total",
                "Datagrams passed to the link.",
                traffic(|of| of.datagrams_in),
            ),
            ("datagrams_sent_total", "Datagrams sent by the link.", traffic(|of| of.datagrams_out)),
            (
                "datagrams_unsent_total",
                "Of those sent, dropped for a full queue or a peer gone.",
                traffic(|of| of.unsent),
            ),
            (
                "received_bytes_total",
                "Bytes in, with 28 for each datagram's headers.",
                traffic(|of| of.bytes_in + 28 * of.datagrams_in),
            ),
            (
                "sent_bytes_total",
                "Bytes out, with 28 for each datagram's headers.",
                traffic(|of| of.bytes_out + 28 * of.datagrams_out),
            ),
        ])
        .fmt(f)?;

        describe(f, "connections", "gauge", "Clients connected, by carrier.")?;
        for carrier in Carrier::ALL {
            let count = self
                .0
                .iter()
                .flat_map(|each| &each.carriers)
                .filter(|&other| other == carrier)
                .count();
            writeln!(f, "midlane_connections{{carrier=\"{carrier}\"}} {count}")?;
        }

        let mut drops = BTreeMap::<_, u64>::new();
        for each in &self.0 {
            for (cause, by_link) in each.drops.iter() {
                let by_hub = match cause {
                    DropCause::Malformed => each.traffic.malformed,
                    DropCause::Unknown => each.traffic.strays,
                    _ => 0,
                };
                *drops.entry(cause.name()).or_default() += by_link + by_hub;
            }
        }
        describe(
            f,
            "datagrams_dropped_total",
            "counter",
            "Datagrams dropped on arrival, by cause.",
        )?;
        for (cause, count) in drops {
            writeln!(f, "midlane_datagrams_dropped_total{{cause=\"{cause}\"}} {count}")?;
        }

        let help = "How long after it was due each tick of each match began.";
        self.histogram(|of| &of.lateness).write(f, "tick_lateness_seconds", help)?;
        let help = "How long a loop took to receive, tick and send, once something was due.";
        self.histogram(|of| &of.work).write(f, "loop_work_seconds", help)
    }
}
