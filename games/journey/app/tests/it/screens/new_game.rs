//! A new user's first minutes: `midlane new`, and then each command of the game that it wrote.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::chromium::Page;
use super::native::{Running, Xvfb};
use super::{take_turn, wait_until};
use crate::commands::{self, midlane};
use crate::new::{cargo, output_of};

struct Project(PathBuf);

impl Project {
    /// The workspace's target folder spares building most of the dependencies twice.
    fn target() -> &'static Path {
        Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
    }

    fn run(&self, arguments: &str) -> Command {
        let mut cargo = cargo(&self.0, &format!("run --offline --quiet -- {arguments}"));
        cargo.env("CARGO_TARGET_DIR", Self::target());
        cargo
    }

    fn report(&self, arguments: &str) -> Value {
        serde_json::from_str(&output_of(&mut self.run(&format!("{arguments} --json")))).unwrap()
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.0.join(file)).unwrap();
        assert!(text.contains(from), "{file} has no {from}");
        fs::write(self.0.join(file), text.replace(from, to)).unwrap();
    }

    /// Runs a command on a screen until its window has this title.
    fn show(&self, arguments: &str, title: &str) -> Running {
        let (xvfb, mut command) = (Xvfb::start(), self.run(arguments));
        command.env("DISPLAY", &xvfb.display).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut game = Running(command.spawn().unwrap());
        wait_until(&format!("a window says {title}"), || {
            assert_eq!(game.0.try_wait().unwrap(), None);
            xvfb.xdotool(&["search", "--name", title])
        });
        game
    }
}

/// The registry's packages in a lock file, each as its name and its version.
fn locked(lock: &str) -> Vec<Vec<&str>> {
    let of_registry = lock.split("[[package]]\n").filter(|entry| entry.contains("\nchecksum = "));
    of_registry.map(|entry| entry.lines().take(2).collect()).collect()
}

#[test]
#[ignore = "needs Chromium and Xvfb"]
fn a_new_game_builds_and_plays_in_the_lab_in_a_window_and_in_a_browser() {
    let (_turn, outer) = (take_turn(), TempDir::new().unwrap());
    let site = Project::target().join("debug/my-game-web");
    fs::remove_dir_all(&site).ok();
    fs::write(outer.path().join("Cargo.toml"), "[workspace]").unwrap();
    let game = Project(outer.path().join("My Game 游戏"));
    // The copy is what an installed `midlane` gives, and the one engine that could lack a file.
    output_of(midlane("new --engine-copy").arg(&game.0));
    let lock = || fs::read_to_string(game.0.join("Cargo.lock")).unwrap();
    let tested = lock();

    let first = game.run("--version").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&first.stderr), "", "it builds without a warning");
    assert!(first.stdout.starts_with(b"my-game (Midlane "));
    let (used, tested) = (lock(), locked(&tested));
    assert!(locked(&used).len() > 100 && locked(&used).iter().all(|it| tested.contains(it)));

    let lab = game.report("lab --players 3 --link 3g --record a.replay");
    assert_eq!([&lab["finished"], &lab["desyncs"]], [&json!(true), &json!(0)]);
    assert_eq!(game.report("replay verify a.replay")["final_hash"], lab["final_hash"]);
    assert_eq!(game.report("replay info a.replay")["game"], "my_game");
    game.show("replay view a.replay", "Coins");

    let mut play = game.show("play --port 0", "Playing");
    let mut said = BufReader::new(play.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(said.any(|line| line.ends_with("not built; run `cargo run -- web`")));
    drop(play);

    fs::create_dir(&site).unwrap();
    fs::write(site.join("notes.txt"), "mine").unwrap();
    let refused = game.run("web").output().unwrap();
    let message = String::from_utf8_lossy(&refused.stderr);
    assert!(!refused.status.success() && message.contains("left alone"), "{message}");
    fs::remove_file(site.join("notes.txt")).unwrap();
    output_of(&mut game.run("web"));

    // The page follows an edit with no second `web`.
    game.edit("src/lib.rs", "play_page(\"Coins\"", "play_page(\"Gems\"");
    let server = commands::Running::of(game.run("serve --port 0"));
    let mut page = Page::on_phone(&server.url, &[]);
    page.wait_for_title("Gems · Playing");
    page.photograph("new game");
    assert_eq!(page.ask(json!({ "do": "errors" })), json!([]));
}
