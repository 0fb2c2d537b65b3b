use std::path::PathBuf;
use std::sync::Arc;

use journey_rules::Journey;
use midlane::sync::replay::Replay;

use super::*;

/// Two processes play for three seconds, and the host's recording is played again from its inputs.
fn two_play(model: &str, venue: &str) -> Value {
    let name = format!("peers-{model}-{}-{}.replay", venue.len(), std::process::id());
    let file = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut command = Command::new(MIDLANE);
    command.arg("host").arg("--record").arg(&file);
    let mut host =
        Process::spawn(command, &format!("--model {model} {venue} --players 2 --seconds 3 --json"));
    let guest = Process::start(&format!("{} --seconds 3 --json", host.invitation()));
    let (host, guest) = (host.report(), guest.report());
    assert_played(&host, model);
    assert_played(&guest, model);
    assert_eq!([&host["seat"], &guest["seat"]], [0, 1]);

    let replay = Replay::open(std::fs::read(&file).unwrap()).unwrap();
    std::fs::remove_file(file).unwrap();
    assert!(replay.verify(&Arc::new(Journey::new())).unwrap().ticks() > 30);
    guest
}

#[test]
fn each_model_that_needs_no_relay_is_played_without_one() {
    for model in ["host", "lockstep", "rollback"] {
        assert_eq!(two_play(model, "")["direct_members"], 1);
    }
}

#[test]
fn the_relayed_models_stay_on_the_relay_of_a_server_and_rollback_leaves_it() {
    let mut server = Process::serve(Command::new(MIDLANE), "");
    let venue = format!("--relay {}", server.url());
    for (model, direct) in [("relayed-host", 0), ("relayed-lockstep", 0), ("rollback", 1)] {
        assert_eq!(two_play(model, &venue)["direct_members"], direct, "{model}");
    }
}

#[test]
fn the_guests_of_a_host_that_is_killed_play_on() {
    let mut server = Process::serve(Command::new(MIDLANE), "");
    for venue in [String::new(), format!("--relay {}", server.url())] {
        let mut host = Process::start(&format!("host {venue} --players 4 --wait-for 3 --json"));
        let join = format!("{} --seconds 7 --json", host.invitation());
        let mut guests = [Process::start(&join), Process::start(&join)];
        guests.iter_mut().for_each(|guest| drop(guest.says("Playing in seat")));
        std::thread::sleep(std::time::Duration::from_secs(1));
        drop(host);
        for report in guests.map(Process::report) {
            println!("{venue:?}: the longest pause was {} ms", report["longest_pause_ms"]);
            assert!(report["host_changes"].as_u64() >= Some(1), "{report}");
            assert!(report["last_tick"].as_u64() > Some(150), "{report}");
        }
    }
}

#[test]
fn each_wrong_call_says_its_cause() {
    for (arguments, cause) in [
        ("host --model relayed-host", "give --relay URL"),
        ("host --model dedicated", "a room cannot play `dedicated`"),
        ("host --model lockstop", "choose one of"),
        ("host --mode chess", "cannot play mode \"chess\""),
        ("host --pick 999999", "no pick 999999"),
        ("host --record absent/match.replay", "cannot write absent/match.replay"),
        ("host --relay 127.0.0.1:1 --lan", "cannot be used with"),
        ("join 7KQ2-M9XD4T", "--relay"),
        ("join 7KQ2 --at 127.0.0.1:1", "ten letters and digits"),
    ] {
        let output = Command::new(MIDLANE).args(arguments.split(' ')).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && message.contains(cause),
            "{arguments}: {message}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_host_that_is_interrupted_says_goodbye_and_its_only_guest_plays_on() {
    let mut host = Process::start("host --model lockstep --players 2 --json");
    let mut guest = Process::start(&format!("{} --seconds 5 --json", host.invitation()));
    guest.says("Playing in seat");
    host.says("Playing in seat");
    std::thread::sleep(std::time::Duration::from_secs(1));
    let pid = host.child.id().to_string();
    assert!(Command::new("sh").args(["-c", "kill -INT $0", &pid]).status().unwrap().success());
    let (host, guest) = (host.report(), guest.report());
    assert!(guest["last_tick"].as_u64() > host["last_tick"].as_u64().map(|it| it + 60), "{guest}");
    assert!(guest["longest_pause_ms"].as_u64() < Some(4500), "{guest}");
}

#[test]
fn a_seat_that_the_match_lacks_is_refused_and_an_old_replay_is_kept() {
    let folder = tempfile::TempDir::new().unwrap();
    let old = folder.path().join("old.replay");
    std::fs::write(&old, "old").unwrap();
    let mut host = Process::start("host --players 2 --wait-for 1 --json");
    let join = format!("{} --seat 7 --json --record {}", host.invitation(), old.display());
    host.says("Playing in seat");
    crate::commands::assert_fails(&join, 1, "has no such seat");
    assert_eq!(std::fs::read(old).unwrap(), b"old");
}
