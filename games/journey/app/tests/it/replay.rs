//! `replay`, run as a user runs it, on files that `lab` records.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use journey_rules::{Input, Journey, Realm};
use midlane::client::{Controls, Frame, Join, Online, View, Window};
use midlane::world::{Seat, Team};
use serde_json::Value;

/// A folder of one test's own.
struct Folder(PathBuf);

impl Folder {
    fn new(test: &str) -> Self {
        let name = format!("replay-{test}-{}", std::process::id());
        let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&path).unwrap();
        Self(path)
    }

    /// The exit code, the JSON on standard output if there is any, and standard error.
    fn run(&self, arguments: &str) -> (i32, Value, String) {
        let mut midlane = Command::new(env!("CARGO_BIN_EXE_midlane"));
        let output =
            midlane.current_dir(&self.0).args(arguments.split(' ')).arg("--json").output().unwrap();
        let json = match &output.stdout[..] {
            [] => Value::Null,
            text => serde_json::from_slice(text).expect("the output is one JSON value"),
        };
        (output.status.code().unwrap(), json, String::from_utf8(output.stderr).unwrap())
    }

    /// The lab's report.
    fn record(&self, file: &str, flags: &str) -> Value {
        let (code, report, error) = self.run(&format!("lab --players 2 --record {file} {flags}"));
        assert_eq!(code, 0, "{error}");
        report
    }

    fn copy(&self, from: &str, to: &str, change: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = fs::read(self.0.join(from)).unwrap();
        change(&mut bytes);
        fs::write(self.0.join(to), bytes).unwrap();
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.0);
    }
}

#[test]
fn a_recorded_match_verifies_to_the_labs_hash_and_a_harmed_file_says_how() {
    let folder = Folder::new("verify");
    let lab = folder.record("whole", "--seed 1 --seconds 6");
    let (code, whole, warnings) = folder.run("replay verify whole");
    assert_eq!((code, &whole["final_hash"], &*warnings), (0, &lab["final_hash"], ""));
    let (_, info, _) = folder.run("replay info whole");
    assert_eq!((&info["seats"], &info["last_tick"]), (&2.into(), &whole["ticks"]));
    let ticks = whole["ticks"].as_u64().unwrap();

    folder.copy("whole", "cut", |bytes| bytes.truncate(bytes.len() - 120));
    let (code, cut, warning) = folder.run("replay verify cut");
    assert_eq!((code, &cut["ending"]), (0, &"cut".into()));
    assert!((241..ticks).contains(&cut["ticks"].as_u64().unwrap()), "{cut}");
    assert!(warning.contains("cut: the file was cut short"), "{warning}");

    folder.copy("whole", "altered", |bytes| *bytes.iter_mut().nth_back(120).unwrap() ^= 1);
    let (code, altered, error) = folder.run("replay verify altered");
    assert_eq!((code, &altered["verified"]), (1, &false.into()));
    let tick = altered["tick"].as_u64().unwrap();
    assert!(tick.abs_diff(cut["ticks"].as_u64().unwrap()) <= 3, "{altered} {cut}");
    assert!(error.contains(&format!("altered: the file is damaged at tick {tick}")), "{error}");

    folder.copy("whole", "padded", |bytes| bytes.extend(b"\r\n"));
    let (code, padded, warning) = folder.run("replay verify padded");
    assert_eq!((code, padded), (0, whole));
    assert!(warning.contains("padded: 2 byte(s) after the end"), "{warning}");
}

#[test]
fn diff_names_the_first_input_and_the_first_fields_that_differ() {
    let folder = Folder::new("diff");
    folder.record("a", "--seed 1 --seconds 15");
    folder.record("b", "--seed 1 --seconds 15 --rtt-ms 200");
    assert_eq!(folder.run("replay diff a a").0, 0);

    let (code, diff, _) = folder.run("replay diff a b");
    assert_eq!((code, &diff["same"]), (1, &false.into()));
    let ticks = [&diff["input"]["tick"], &diff["hash_tick"], &diff["state"]["tick"]];
    assert!(ticks.map(|tick| tick.as_u64().unwrap()).is_sorted(), "{diff}");
    assert!(diff["state"]["fields"][0].as_str().unwrap().contains(" against "), "{diff}");
}

#[test]
fn a_file_that_is_no_replay_is_named_with_the_cause() {
    let folder = Folder::new("wrong");
    fs::write(folder.0.join("empty"), "").unwrap();
    fs::write(folder.0.join("map.toml"), "name = \"valley\"").unwrap();
    fs::write(folder.0.join("stub"), b"\x89Midlane replay\n\x01\0H").unwrap();
    for (file, cause) in [
        ("empty", "not a Midlane replay"),
        ("map.toml", "not a Midlane replay"),
        ("stub", "cut short before its match began"),
        ("absent", "os error"),
        (".", "os error"),
    ] {
        let (code, json, error) = folder.run(&format!("replay verify {file}"));
        assert_eq!((code, json), (2, Value::Null));
        assert!(error.starts_with(&format!("error: {file}: ")) && error.contains(cause), "{error}");
    }
}

/// Draws nothing, so that what is on the screen is the engine's.
struct Blank;

impl View<Journey> for Blank {
    fn input(&mut self, _: &Realm, _: Seat, _: &mut Controls) -> Input {
        unreachable!("a replay takes no input")
    }

    fn draw(&mut self, _: &Realm, _: &mut Frame<Journey>) {}
}

#[test]
fn the_bar_pauses_seeks_and_sets_the_speed_the_fog_and_the_seat() {
    let folder = Folder::new("bar");
    folder.record("file", "--seed 1 --seconds 6");
    let (game, file) = (Arc::new(Journey::new()), fs::read(folder.0.join("file")).unwrap());
    let online = Online::new(game.clone(), Join::lan().replay(file));
    let mut screen =
        Window::<Journey>::new("", game).online(online).offscreen(Blank, [844, 390], 1.0);
    screen.draw();
    // A slow machine may have played to the end by now, so go to the middle before pausing.
    assert!(screen.tap("") && screen.tap("Pause"));
    for label in ["Faster", "Faster", "Slower", "No fog", "Team 1", "Follow"] {
        assert!(screen.tap(label), "{label}");
    }
    assert!(screen.tap(""), "the middle of the timeline");

    let viewer = screen.online().and_then(Online::viewer).unwrap();
    assert_eq!(
        (viewer.speed_percent(), viewer.fog(), viewer.seat()),
        (200, Some(Team(0)), Some(Seat(0)))
    );
    let share = viewer.position().div_duration_f32(viewer.replay().length());
    assert!((0.49..0.51).contains(&share), "{share}");
}
