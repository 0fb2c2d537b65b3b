#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use super::{take_turn, wait_until};

/// A process that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// A screen as large as the game's window, kept in a file.
struct Xvfb {
    _server: Running,
    display: String,
    framebuffer: PathBuf,
}

impl Xvfb {
    fn start() -> Self {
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

    fn xdotool(&self, args: &[&str]) -> bool {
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
fn the_window_joins_a_match_and_a_key_puts_the_hook_on_cooldown() {
    let (_turn, xvfb) = (take_turn(), Xvfb::start());
    let mut game = Running(play_in_a_window().env("DISPLAY", &xvfb.display).spawn().unwrap());
    wait_until("the window is in a match", || {
        assert_eq!(game.0.try_wait().unwrap(), None);
        xvfb.xdotool(&["search", "--name", "Playing", "windowfocus"])
    });

    let hook_button = || xvfb.pixel(1115, 505);
    wait_until("the hook's button is violet", || {
        matches!(hook_button(), [70..140, 40..100, 130..=255])
    });
    wait_until("its cooldown has darkened it", || {
        assert!(xvfb.xdotool(&["key", "q"]));
        hook_button()[2] < 90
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
