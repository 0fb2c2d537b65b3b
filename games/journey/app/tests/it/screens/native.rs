#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use journey_rules::Journey;
use midlane::client::Join;
use midlane::render::glam::{Vec2, vec2};

use super::phone::Phone;
use super::{take_turn, wait_until};
use crate::commands::midlane;

/// A process that ends with the test.
pub(super) struct Running(pub(super) Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A screen as large as the game's window, kept in a file.
pub(super) struct Xvfb {
    _server: Running,
    pub(super) display: String,
    framebuffer: PathBuf,
}

impl Xvfb {
    pub(super) fn start() -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x720x24",
            "-nolisten",
            "tcp",
            "-noreset",
            "-fbdir",
        ]);
        let mut server = Running(xvfb.arg(folder).stdout(Stdio::piped()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self {
            _server: server,
            display: format!(":{number}"),
            framebuffer: folder.join("Xvfb_screen0"),
        }
    }

    pub(super) fn xdotool(&self, args: &[&str]) -> bool {
        Command::new("xdotool")
            .args(args)
            .env("DISPLAY", &self.display)
            .output()
            .unwrap()
            .status
            .success()
    }

    /// Red, green and blue. The file ends with the pixels, four bytes each.
    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = std::fs::read(&self.framebuffer).unwrap();
        let pixel = &file[file.len() - 4 * (1280 * (720 - y) - x)..];
        [pixel[2], pixel[1], pixel[0]]
    }
}

fn play_in_a_window() -> Command {
    let mut midlane = Command::new(env!("CARGO_BIN_EXE_midlane"));
    midlane.args(["play", "--window", "--port", "0"]).stdout(Stdio::null());
    // Never the settings of whoever runs the tests.
    midlane.env("MIDLANE_SETTINGS_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("config"));
    midlane
}

#[track_caller]
fn assert_fails_with(output: Output, message: &str) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{stderr}");
    assert!(stderr.lines().last().is_some_and(|line| line.contains(message)), "{stderr}");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_mouse_starts_a_match_from_the_menu_and_a_key_puts_a_skill_on_cooldown() {
    let (_turn, xvfb) = (take_turn(), Xvfb::start());
    let mut game = Running(play_in_a_window().env("DISPLAY", &xvfb.display).spawn().unwrap());
    let mut says = |state| {
        assert_eq!(game.0.try_wait().unwrap(), None);
        xvfb.xdotool(&["search", "--name", state, "windowfocus"])
    };
    wait_until("the window shows the menu", || says("In the menu"));

    // The same client offscreen, at the same size, tells where things are.
    let mut twin = Phone::with(Journey::new(), Join::lan(), [1280, 720], 1.0);
    let density = twin.0.controls().surface().screen().density();
    let pixel_at = |at: Vec2| (at * density).to_array().map(|it| it as usize);
    let blue_card: fn(&Xvfb) -> bool =
        |it| matches!(it.pixel(1000, 200), [0..70, 70..130, 140..=255]);
    let gold_button: fn(&Xvfb) -> bool =
        |it| matches!(it.pixel(1070, 575), [200..=255, 160..=255, 0..100]);
    for (label, is_shown) in [("3v3", blue_card), ("Practice", gold_button)] {
        twin.see(label);
        let [x, y] = pixel_at(twin.0.find(label).unwrap().centre()).map(|it| it.to_string());
        twin.tap(&[label]);
        wait_until(&format!("the window shows {label}"), || is_shown(&xvfb));
        assert!(xvfb.xdotool(&["mousemove", &x, &y, "click", "1"]));
    }
    wait_until("the window is in a match", || says("Playing"));

    twin.until("the buttons are out", |twin| twin.0.controls().surface().buttons().count() > 2);
    let [x, y] = pixel_at(twin.button(2) + vec2(14.0, -18.0));
    wait_until("the cloud's button is sky blue", || {
        matches!(xvfb.pixel(x, y), [20..70, 100..160, 160..=255])
    });
    wait_until("its cooldown has darkened it", || {
        assert!(xvfb.xdotool(&["key", "e"]));
        xvfb.pixel(x, y)[2] < 130
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn without_a_gpu_the_window_says_what_to_install() {
    let (_turn, xvfb) = (take_turn(), Xvfb::start());
    // Linux has no Metal.
    let output =
        play_in_a_window().env("DISPLAY", &xvfb.display).env("WGPU_BACKEND", "metal").output();
    assert_fails_with(output.unwrap(), "no usable GPU was found: install a Vulkan");
}

#[test]
fn without_a_display_the_window_says_so() {
    let output = play_in_a_window().env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").output();
    assert_fails_with(output.unwrap(), "no display was found");
}

#[test]
fn with_neither_a_page_nor_a_display_play_says_so_and_serves_on() {
    let (mut play, empty) = (midlane("play --port 0 --web-dir"), tempfile::tempdir().unwrap());
    play.arg(empty.path()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let mut play = Running(play.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    let mut said = BufReader::new(play.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.contains("has no index.html")));
    assert!(said.any(|line| line.contains("no display was found") && line.contains("goes on")));

    let first = BufReader::new(play.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let url = first.strip_prefix("Play at ").unwrap();
    assert!(
        midlane(&format!("bot --server {url} --seconds 0.5")).output().unwrap().status.success()
    );
}
