//! The real clients on a real server: Chromium under two fingers, and a window under Xvfb.

mod chromium;
mod native;
mod web;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A software rasteriser on a busy machine can take this long over anything.
const PATIENCE: Duration = Duration::from_secs(180);

/// Two software rasterisers at once would starve each other, so these tests take turns.
fn take_turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

#[track_caller]
fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
