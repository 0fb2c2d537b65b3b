//! The clock that the machines of a cluster share, and periodic work.

use std::fmt::Display;
use std::time::{Duration, SystemTime};

/// The time since 1970. Tickets and leases need the machines' clocks to agree within a second.
pub(crate) fn unix_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub(crate) fn unix_ms() -> u64 {
    ms(unix_time())
}

pub(crate) fn ms(length: Duration) -> u64 {
    length.as_millis() as u64
}

/// Does `work` for ever, with `pause` between rounds. A run of failures is logged once.
pub(crate) async fn repeat<E: Display, F: Future<Output = Result<(), E>>>(
    task: &'static str,
    pause: Duration,
    work: impl Fn() -> F,
) {
    let mut was_failing = false;
    loop {
        let failure = work().await.err().map(|error| error.to_string());
        match &failure {
            Some(error) if !was_failing => {
                tracing::warn!(task, error, "failing; it will be retried")
            }
            None if was_failing => tracing::warn!(task, "working again"),
            _ => {}
        }
        was_failing = failure.is_some();
        tokio::time::sleep(pause).await;
    }
}
