//! How a server stops: at once, or after its matches.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use tokio::sync::mpsc;

use crate::health::Parts;

/// How long a stop waits for the store to take its last results. The rest stay in the spool.
const STORE_PATIENCE: Duration = Duration::from_secs(3);
/// How long the routes outlive the matches, for the WebSockets to pass on their last words.
const LAST_WORDS: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    /// SIGTERM.
    Drain,
    /// Ctrl-C.
    Now,
    /// The match loop has ended by itself.
    Failed,
}

impl Parts {
    /// Returns once every match has ended and its result is stored, or after `longest`.
    pub(crate) async fn drain(&self, longest: Duration) {
        self.is_draining.store(true, Relaxed);
        let Some(host) = &self.host else { return };
        host.stop_taking_matches();
        tracing::info!(rooms = host.room_numbers().len(), "draining");
        let until_idle = async {
            while !host.is_idle().await {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        tokio::time::timeout(longest, until_idle).await.ok();
    }

    /// Ends the matches that are left. They count for no one.
    pub(crate) async fn shut(self: Arc<Self>) {
        let Some(host) = &self.host else { return };
        if let Err(error) = host.shut(STORE_PATIENCE).await {
            tracing::warn!(%error, "stopping without the store; results wait in the data folder");
        }
        tokio::time::sleep(LAST_WORDS).await;
        #[cfg(feature = "agones")]
        if let Some(agones) = self.agones.clone() {
            agones.leave().await;
        }
    }

    /// Waits for a reason to stop, and drains if that is what was asked. A second ends the drain.
    pub(crate) async fn until_stopped(
        &self,
        mut stops: mpsc::Receiver<Stop>,
        drain: Duration,
    ) -> Option<Stop> {
        let stop = stops.recv().await;
        if stop != Some(Stop::Drain) {
            return stop;
        }
        tokio::select! {
            () = self.drain(drain) => stop,
            second = stops.recv() => second,
        }
    }
}

/// Says that the match loop has ended, when the loop drops it.
pub(crate) struct Alive(pub mpsc::Sender<Stop>);

impl Drop for Alive {
    fn drop(&mut self) {
        self.0.try_send(Stop::Failed).ok();
    }
}

/// Turns the process's signals into stops. It needs a runtime.
pub(crate) fn listen(stops: mpsc::Sender<Stop>) -> io::Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let (mut terminate, stops) = (signal(SignalKind::terminate())?, stops.clone());
        tokio::spawn(async move {
            while terminate.recv().await.is_some() && stops.send(Stop::Drain).await.is_ok() {}
        });
    }
    tokio::spawn(async move {
        tokio::signal::ctrl_c().await.ok()?;
        stops.send(Stop::Now).await.ok()
    });
    Ok(())
}
