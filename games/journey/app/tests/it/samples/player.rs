//! What a player's device keeps.

use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{env, thread};

use journey_rules::Journey;
use midlane::client::{Join, Lobby, Offscreen, Settings, Window};
use midlane::content::read;
use midlane::touch::{Button, Corner, Layout, Stick};
use tempfile::TempDir;

use super::{file, text};
use crate::commands::Running;

#[test]
fn a_touch_layout_of_0_1_has_every_kind_of_control() {
    let stick = Stick::fixed(Corner::BottomLeft, [120.0, 105.0], 56.0);
    let round = |corner| Button::round(corner, [62.0, 70.5], 40.0);
    let layout = Layout::new()
        .stick(stick.floating([320.0, 260.0]).dead_zone(0.25))
        .button(round(Corner::BottomRight).repeating(Duration::from_millis(150)))
        .button(round(Corner::TopRight).aimed())
        .button(Button::quarter_ring(Corner::TopLeft, [30.0, 20.0], 48.0, 72.0));
    assert_eq!(read(&text("0.1/touch.toml")), Ok(layout.left_handed(true)));
}

/// Where the sample's player had an account, and its token.
const PORT: &str = "45081";
const TOKEN: &str = "293bb0f8cc3741c975e42715.9d68f26a68a75a5ec7b65fd4c9fb99ba449c9f347a7da867";
const SERVER: &str = "MIDLANE_TEST_LOBBY";

/// The folder of settings is the process's, so the test runs itself again in one that has its own.
#[test]
fn the_settings_of_0_1_keep_the_players_account_and_choices() {
    if let Ok(url) = env::var(SERVER) {
        return come_back(&url);
    }
    let (server, folder) = (Running::start("play"), TempDir::new().unwrap());
    let token = Lobby::new(&server.url).unwrap().create_guest("悟能=100%").wait().unwrap().token;
    let port = server.url.rsplit(':').next().unwrap();
    let moved = text("0.1/settings.txt").replace(TOKEN, "TOKEN").replace(PORT, port);
    let moved = moved.replace("TOKEN", &token);
    let path = file(&folder, "journey/settings.txt", &moved);

    let mut again = Command::new(env::current_exe().unwrap());
    again.args([thread::current().name().unwrap(), "--exact"]);
    again.env(SERVER, &server.url).env("MIDLANE_SETTINGS_DIR", folder.path());
    let output = String::from_utf8(again.output().unwrap().stdout).unwrap();
    assert!(output.contains("ok. 1 passed"), "{output}");
    assert_eq!(std::fs::read_to_string(path).unwrap(), moved, "a new guest's token would be here");
}

fn come_back(url: &str) {
    let settings = Settings::open("journey");
    assert_eq!((settings.get("quality"), settings.get("music")), (Some(1), Some(0.5)));
    // With no server given, it goes to the one in the settings.
    let journey = Arc::new(Journey::new());
    let view = journey_client::view(journey.clone(), Join::lan(), settings);
    let screen = &mut Window::new("", journey).offscreen(view, [844, 390], 1.0);
    see(screen, "Signed in as 悟能=100%");
    for label in ["3v3", "Practice"] {
        see(screen, label);
        screen.tap(label);
    }
    see(screen, "Shop");

    let controls = screen.controls();
    let (surface, online) = (controls.surface(), screen.online().unwrap());
    assert_eq!(online.join().lobby().unwrap().to_string(), url);
    assert!(surface.stick().is_none() && surface.buttons().all(|it| it.centre.x < 422.0));
    let hero = online.game().hero_of(online.setup().unwrap(), online.seat().unwrap());
    assert_eq!(online.game().codex()[hero].name, "bajie");
}

#[track_caller]
fn see(screen: &mut Offscreen<Journey>, label: &str) {
    let start = Instant::now();
    while screen.find(label).is_none() {
        assert!(start.elapsed() < Duration::from_secs(180), "{label} never shows");
        thread::sleep(Duration::from_millis(20));
        screen.draw();
    }
}
