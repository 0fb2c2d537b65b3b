//! What the match loop measures.

use std::collections::VecDeque;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use midlane_link::{DropCause, Drops};
use midlane_net::Carrier;
use midlane_net::hub::Traffic;
use midlane_sync::InputCounts;

use crate::metrics::{Figures, Histogram, describe};

/// How many rounds [`Metrics::tick_p99`] looks back on.
const RECENT_ROUNDS: usize = 1024;

/// How the loop's rounds went, of those that began because a tick or a timer was due.
#[derive(Clone, Default)]
pub(super) struct Timings {
    lateness: Histogram,
    work: Histogram,
    recent_work: VecDeque<Duration>,
}

impl Timings {
    pub(super) fn record(&mut self, late: Duration, work: Duration) {
        self.lateness.record(late);
        self.work.record(work);
        self.recent_work.truncate(RECENT_ROUNDS - 1);
        self.recent_work.push_front(work);
    }
}

/// All figures, as of one instant.
pub(crate) struct Metrics {
    /// The carrier of each connection.
    pub(super) carriers: Vec<Carrier>,
    pub(super) timings: Timings,
    pub(super) inputs: InputCounts,
    pub(super) malformed_messages: u64,
    pub(super) traffic: Traffic,
    pub(super) drops: Drops,
}

impl Metrics {
    /// The time that 99% of the recent rounds took at most.
    pub(crate) fn tick_p99(&self) -> Duration {
        let mut work = Vec::from(self.timings.recent_work.clone());
        work.sort();
        work.get(work.len() * 99 / 100).copied().unwrap_or_default()
    }
}

impl Display for Metrics {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { timings, traffic, .. } = self;
        Figures(&[
            ("inputs_needed_total", "Players' inputs that ticks needed.", self.inputs.needed),
            (
                "inputs_missed_total",
                "Of those, the ones that had not come in time.",
                self.inputs.missed,
            ),
            (
                "messages_malformed_total",
                "Authentic messages that could not be read.",
                self.malformed_messages,
            ),
            ("datagrams_received_total", "Datagrams passed to the link.", traffic.datagrams_in),
            ("datagrams_sent_total", "Datagrams sent by the link.", traffic.datagrams_out),
            (
                "datagrams_unsent_total",
                "Of those sent, dropped for a full queue or a peer gone.",
                traffic.unsent,
            ),
            (
                "received_bytes_total",
                "Bytes in, with 28 for each datagram's headers.",
                traffic.bytes_in + 28 * traffic.datagrams_in,
            ),
            (
                "sent_bytes_total",
                "Bytes out, with 28 for each datagram's headers.",
                traffic.bytes_out + 28 * traffic.datagrams_out,
            ),
        ])
        .fmt(f)?;

        describe(f, "connections", "gauge", "Clients connected, by carrier.")?;
        for carrier in Carrier::ALL {
            let count = self.carriers.iter().filter(|&other| other == carrier).count();
            writeln!(f, "midlane_connections{{carrier=\"{carrier}\"}} {count}")?;
        }

        describe(
            f,
            "datagrams_dropped_total",
            "counter",
            "Datagrams dropped on arrival, by cause.",
        )?;
        for (cause, by_link) in self.drops.iter() {
            let by_hub = match cause {
                DropCause::Malformed => traffic.malformed,
                DropCause::Unknown => traffic.strays,
                _ => 0,
            };
            let count = by_link + by_hub;
            writeln!(f, "midlane_datagrams_dropped_total{{cause=\"{}\"}} {count}", cause.name())?;
        }

        let help = "How long after a tick or a timer was due the loop woke.";
        timings.lateness.write(f, "loop_lateness_seconds", help)?;
        timings.work.write(f, "loop_work_seconds", "How long it then took to tick and to send.")
    }
}
