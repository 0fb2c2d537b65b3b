//! Latency and bytes on lossy links, beside renet, KCP, QUIC and the kernel's TCP.

#[cfg(target_os = "linux")]
mod calls;
mod crowd;
mod echo;
#[cfg(target_os = "linux")]
mod namespaces;
mod peers;

use std::time::Duration;

use harness::Report;
use midlane_link::sim::Conditions;

use crate::echo::Outcome;

/// The delay is the round trip; jitter and loss are for each direction.
fn lossless(rtt_ms: u64, jitter_ms: u64) -> Conditions {
    Conditions::default()
        .delay(Duration::from_millis(rtt_ms / 2))
        .jitter(Duration::from_millis(jitter_ms))
}

fn main() {
    let mut report = Report::from_args();
    let (a, b, c) = (lossless(40, 5), lossless(100, 20), lossless(160, 30));
    let links = [
        ("A", &a, a.clone().loss_ppm(10_000)),
        ("B", &b, b.clone().loss_ppm(100_000)),
        ("C", &c, c.clone().loss_ppm(200_000)),
        ("D", &b, b.clone().burst_loss(100_000, Duration::from_millis(64))),
    ];
    for (name, without_loss, link) in &links {
        let (latency, bytes) = (format!("p99-{name}"), format!("bytes-{name}"));
        if !report.wants(&latency) && !report.wants(&bytes) {
            continue;
        }
        let ours = echo::measure(link, peers::midlane::pair);
        let theirs = [
            ("floor", echo::measure(without_loss, peers::floor::pair)),
            ("renet", echo::measure(link, peers::renet::pair)),
            ("kcp", echo::measure(link, peers::kcp::pair)),
            ("quinn", echo::measure(link, peers::quinn::pair)),
        ];
        let mut add = |case: &str, unit, read: fn(Outcome) -> f64| {
            if report.wants(case) {
                report.figure(
                    case,
                    unit,
                    read(ours),
                    theirs.map(|(peer, outcome)| (peer, read(outcome))),
                );
            }
        };
        add(&latency, "ms", |outcome| outcome.p99_ms);
        add(&bytes, "bytes", |outcome| outcome.bytes_per_request);
    }
    crowd::run(&mut report);
    #[cfg(target_os = "linux")]
    calls::run(&mut report, &links[1].2);
    report.print();
}
