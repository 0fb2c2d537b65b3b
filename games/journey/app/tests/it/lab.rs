//! `lab`, run as a user runs it.

use std::process::{Command, Output};
use std::sync::Arc;
use std::thread;

use journey_rules::Journey;
use midlane::sync::{Model, replay::Replay};
use serde_json::Value;

fn run(flags: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_midlane"));
    command.args(["lab", "--json"]).args(flags.split_whitespace()).output().unwrap()
}

fn lab(flags: &str) -> Value {
    let output = run(flags);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).expect("the output is one JSON value")
}

#[test]
#[ignore = "needs a minute"]
fn six_players_on_a_bad_link_play_to_a_winner_and_give_the_same_report_twice() {
    let play = || lab("--players 6 --rtt-ms 160 --loss 0.05");
    let second = thread::spawn(play);
    let first = play();
    assert_eq!((&first["finished"], &first["disconnects"]), (&true.into(), &0.into()), "{first}");
    assert_eq!(first, second.join().unwrap());
}

#[test]
#[ignore = "needs a minute"]
fn ten_players_at_ten_percent_loss_stay_within_every_budget() {
    let report = lab("--rtt-ms 100 --jitter-ms 20 --loss 0.1 --seconds 120");
    let budgets = [
        ("late_input_ratio", 0.01),
        ("input_lead_ms", 130.0),
        ("correction_ratio", 0.05),
        ("staleness_ms_p99", 250.0),
        ("down_bytes_per_s", 4000.0),
        ("peak_down_bytes_per_s", 6000.0),
        ("up_bytes_per_s", 5000.0),
        ("hidden_leaks", 0.0),
        ("desyncs", 0.0),
        ("disconnects", 0.0),
    ];
    for (key, most) in budgets {
        assert!(report[key].as_f64().unwrap() <= most, "{key} in {report}");
    }
    assert!(report["displacements_per_minute"].as_f64().unwrap() > 1.0, "{report}");
}

#[test]
fn a_sweep_of_both_games_passes_with_memory_checked() {
    let Output { status, stdout, stderr } = run("--sweep 11 --seed 9");
    assert_eq!(String::from_utf8_lossy(&stderr), "");
    let report: Value = serde_json::from_slice(&stdout).unwrap();
    assert!(status.success() && report == serde_json::json!({ "runs": 11, "failures": [] }));
}

#[test]
fn seeds_that_once_failed_pass() {
    // Memory for paths; then a hero's attack, predicted again after his host went back in time.
    for seed in [389, 1979, 2589, 2709, 3119] {
        let Output { status, stderr, .. } = run(&format!("--sweep 1 --seed {seed}"));
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    }
}

#[test]
fn a_link_that_carries_nothing_is_not_reported_as_perfect() {
    for model in ["dedicated", "relayed-lockstep"] {
        let report = lab(&format!("--model {model} --players 2 --loss 1 --seconds 6"));
        assert_eq!((&report["disconnects"], &report["late_input_ratio"]), (&2.into(), &1.0.into()));
        assert!(report["correction_ratio"].is_null(), "{report}");
    }
}

#[test]
fn journey_plays_under_every_model_and_its_replay_gives_the_final_hash() {
    let file = std::env::temp_dir().join(format!("midlane-lab-{}.replay", std::process::id()));
    for model in Model::ALL.iter().copied().filter(|&model| model != Model::Naive) {
        let link = "--rtt-ms 100 --jitter-ms 20 --loss 0.05";
        let record = file.display();
        let report =
            lab(&format!("--model {model} --players 4 {link} --seconds 6 --record {record}"));
        for key in ["desyncs", "hidden_leaks", "disconnects"] {
            assert_eq!(report[key], 0, "{key} in {report}");
        }
        assert!(report["ticks"].as_u64().unwrap() > 300, "{report}");
        assert!(report["up_bytes_per_s"].as_f64().unwrap() > 0.0, "{report}");
        let delay_ms = report["press_to_picture_ms"].as_f64().unwrap();
        assert_eq!(delay_ms > 50.0, model.name().ends_with("lockstep"), "{report}");

        let replay = Replay::open(std::fs::read(&file).unwrap()).unwrap();
        let verified = replay.verify(&Arc::new(Journey::new())).unwrap();
        assert_eq!(report["final_hash"], format!("{:016x}", verified.final_hash()), "{model}");
    }
    std::fs::remove_file(file).unwrap();
}

#[test]
fn naive_peers_are_reported_with_the_first_field_that_differs_and_both_states() {
    let folder = std::env::temp_dir().join(format!("midlane-desync-{}", std::process::id()));
    let save = folder.display();
    let report =
        lab(&format!("--model naive --players 2 --rtt-ms 80 --seconds 4 --desync-dir {save}"));
    assert!(report["desyncs"].as_u64().unwrap() > 0, "{report}");
    assert!(report["first_difference"].as_str().unwrap().contains(" against "), "{report}");
    let [left, right] = ["left.replay", "right.replay"].map(|name| {
        let replay = Replay::open(std::fs::read(folder.join(name)).unwrap()).unwrap();
        replay.verify(&Arc::new(Journey::new())).unwrap()
    });
    assert!(left.last_tick() == right.last_tick() && left.final_hash() != right.final_hash());
    std::fs::remove_dir_all(folder).unwrap();
}

#[test]
fn a_wrong_value_exits_with_2_and_names_its_limit() {
    for (flags, limit) in [
        ("--loss 5", "0 to 1"),
        ("--players 0", "1 to 64"),
        ("--tick-ms 3", "7"),
        ("--model lockstop", "relayed-lockstep"),
        ("--mode 9v9", "unknown mode"),
        ("--sweep 0", "1.."),
        ("--sweep 2 --seed 18446744073709551615", "there are not 2 seeds"),
        ("--sweep 1 --model host", "cannot be used with"),
        ("--record /no/such/folder/x", "/no/such/folder/x"),
    ] {
        let Output { status, stdout, stderr } = run(flags);
        assert_eq!((status.code(), stdout.len()), (Some(2), 0), "{flags}");
        assert!(String::from_utf8_lossy(&stderr).contains(limit), "{flags}");
    }
}

#[test]
fn a_report_plots_what_lab_measures_for_every_model_on_one_page_that_fetches_nothing() {
    let folder = tempfile::TempDir::new().unwrap();
    let (file, flags) = (folder.path().join("models.html"), "--players 2 --seconds 4 --link 3g");
    let alone = lab(&format!("{flags} --model lockstep --report {}", file.display()));
    let page = std::fs::read_to_string(file).unwrap();
    for &model in midlane::sync::Model::ALL {
        assert_eq!(page.matches(&format!("<tr><td>{model}<td>")).count(), 4, "{model}");
    }
    let row = page.lines().find(|line| line.starts_with("<tr><td>lockstep<td>3g")).unwrap();
    let plotted: f64 = row.split("<td>").nth(3).unwrap().parse().unwrap();
    assert!((plotted - alone["press_to_picture_ms"].as_f64().unwrap()).abs() <= 0.5, "{row}");
    assert!(!["<script", "src=", "href=", "url("].iter().any(|outside| page.contains(outside)));
}
