//! What `/metrics` reports, in Prometheus's text format.

use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use midlane_link::{DropCause, Drops};
use midlane_net::Carrier;
use midlane_net::hub::Traffic;
use midlane_sync::InputCounts;

/// The upper ends of the buckets of [`Lateness`].
const BUCKETS_US: [u64; 8] = [100, 250, 500, 1_000, 2_000, 4_000, 16_000, 64_000];

/// A histogram of how long after a tick or a timer was due the match loop woke.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lateness {
    within: [u64; BUCKETS_US.len()],
    count: u64,
    sum: Duration,
}

impl Lateness {
    pub(crate) fn record(&mut self, late: Duration) {
        for (within, bucket_us) in self.within.iter_mut().zip(BUCKETS_US) {
            *within += u64::from(late <= Duration::from_micros(bucket_us));
        }
        self.count += 1;
        self.sum += late;
    }
}

/// What the match loop counts itself.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub matches_started: u64,
    pub matches_finished: u64,
    pub matches_abandoned: u64,
    pub lateness: Lateness,
}

/// All figures, as of one instant.
pub(crate) struct Metrics {
    pub rooms: usize,
    pub waiting: usize,
    /// The carrier of each connection.
    pub carriers: Vec<Carrier>,
    pub counts: Counts,
    pub inputs: InputCounts,
    pub malformed_messages: u64,
    pub traffic: Traffic,
    pub drops: Drops,
}

impl Display for Metrics {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { counts, traffic, .. } = self;
        for (name, help, value) in [
            ("rooms", "Matches being played.", self.rooms as u64),
            ("players_waiting", "People in the gathering window.", self.waiting as u64),
            ("matches_started_total", "Matches started.", counts.matches_started),
            ("matches_finished_total", "Matches played to their end.", counts.matches_finished),
            (
                "matches_abandoned_total",
                "Matches closed with no one left.",
                counts.matches_abandoned,
            ),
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
        ] {
            describe(f, name, if name.ends_with("_total") { "counter" } else { "gauge" }, help)?;
            writeln!(f, "midlane_{name} {value}")?;
        }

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

        let (name, Lateness { within, count, sum }) = ("loop_lateness_seconds", counts.lateness);
        describe(f, name, "histogram", "How long after a tick or a timer was due the loop woke.")?;
        for (within, bucket_us) in within.iter().zip(BUCKETS_US) {
            writeln!(f, "midlane_{name}_bucket{{le=\"{}\"}} {within}", bucket_us as f64 / 1e6)?;
        }
        writeln!(f, "midlane_{name}_bucket{{le=\"+Inf\"}} {count}")?;
        writeln!(f, "midlane_{name}_sum {}", sum.as_secs_f64())?;
        writeln!(f, "midlane_{name}_count {count}")
    }
}

fn describe(f: &mut Formatter<'_>, name: &str, kind: &str, help: &str) -> fmt::Result {
    writeln!(f, "# HELP midlane_{name} {help}\n# TYPE midlane_{name} {kind}")
}
