//! `lab`, run as a user runs it.

use std::process::{Command, Output};
use std::thread;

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
fn a_link_that_carries_nothing_is_not_reported_as_perfect() {
    let report = lab("--players 2 --loss 1 --seconds 6");
    assert_eq!((&report["disconnects"], &report["late_input_ratio"]), (&2.into(), &1.0.into()));
    assert!(report["correction_ratio"].is_null(), "{report}");
}

#[test]
fn a_wrong_value_exits_with_2_and_names_its_limit() {
    for (flags, limit) in [("--loss 5", "0 to 1"), ("--players 0", "1 to 64"), ("--tick-ms 3", "7")]
    {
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
    for model in midlane::sync::Model::ALL {
        assert_eq!(page.matches(&format!("<tr><td>{model}<td>")).count(), 4, "{model}");
    }
    let row = page.lines().find(|line| line.starts_with("<tr><td>lockstep<td>3g")).unwrap();
    let plotted: f64 = row.split("<td>").nth(3).unwrap().parse().unwrap();
    assert!((plotted - alone["press_to_picture_ms"].as_f64().unwrap()).abs() <= 0.5, "{row}");
    assert!(!["<script", "src=", "href=", "url("].iter().any(|outside| page.contains(outside)));
}
