//! The real clients on a real server: offscreen, in Chromium under two fingers, and under Xvfb.

mod chromium;
mod menus;
mod native;
mod new_game;
mod phone;
mod rooms;
mod tour;
mod web;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use journey_rules::Journey;
use midlane::content::{Bundle, Files, PublisherKey};
use midlane::server::{Server, ServerBuilder};
use midlane::sync::RoomOptions;
use midlane::world::Game;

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

/// No bot may stand in for a slow client: whatever the hero does, the fingers must have done.
fn without_stand_ins() -> RoomOptions {
    let mut options = RoomOptions::default();
    (options.bot_after, options.hold_input) = (10 * PATIENCE, Duration::from_secs(2));
    options
}

/// A server whose queue soon gives up on other people.
fn server() -> ServerBuilder<Journey> {
    let server = Server::builder(Arc::new(Journey::new())).players(6).port(0);
    server.bots_after(Duration::from_secs(2)).requests_per_s(0).room_options(without_stand_ins())
}

/// The game with so few seconds to clear the dungeon, as a bundle that clients have to fetch.
fn short_dungeon(limit_s: u32) -> Bundle {
    let mut files = Journey::built_in();
    let tuning = files.text("tuning.toml").unwrap();
    let (before, line) = tuning.split_once("\ndungeon = ").unwrap();
    let short = format!("{{ level = 4, gold = 700, limit_s = {limit_s}, shop_anywhere = true }}");
    files.insert("tuning.toml", format!("{before}\ndungeon = {short} # {line}")).unwrap();
    bundle_of(&files)
}

fn bundle_of(files: &Files) -> Bundle {
    let for_clients = Journey::load(files.clone()).unwrap().client_files().unwrap();
    Bundle::pack(files, &for_clients, &PublisherKey::from_seed([7; 32]))
}

/// Where a test leaves a picture for people to look at.
fn picture_path(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("screens");
    std::fs::create_dir_all(&folder).unwrap();
    folder.join(format!("{name}.png"))
}
