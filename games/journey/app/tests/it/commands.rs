//! `play`, `serve` and `bot`, run as a user runs them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

fn midlane(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_midlane"));
    // `serve` makes its data folder where it is started.
    command.args(arguments.split_whitespace()).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command
}

/// A `serve` or a `play`, on free ports, that is killed when dropped.
struct Running {
    child: Child,
    output: BufReader<ChildStdout>,
    url: String,
}

impl Running {
    fn start(arguments: &str) -> Self {
        let mut command = midlane(&format!("{arguments} --port 0"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let mut line = String::new();
        output.read_line(&mut line).unwrap();
        let url = line.split([' ', ',', '\n']).find(|word| word.starts_with("http://"));
        Self { child, output, url: url.expect("the first line has the address").to_owned() }
    }

    fn get(&self, path: &str) -> String {
        let mut stream = TcpStream::connect(&self.url["http://".len()..]).unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    fn bot(&self, flags: &str) -> Value {
        let output =
            midlane(&format!("bot --server {} --json {flags}", self.url)).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).expect("the output is one JSON value")
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// Asserts the exit code, that standard output is empty, and that there is one error with `cause`.
#[track_caller]
fn assert_fails(arguments: &str, code: i32, cause: &str) {
    let output = midlane(arguments).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(
        (output.status.code(), output.stdout.len()),
        (Some(code), 0),
        "{arguments}: {message}"
    );
    assert!(
        message.contains(cause) && message.matches("error: ").count() == 1,
        "{arguments}: {message}"
    );
}

#[test]
fn six_bots_play_one_match_over_real_udp() {
    let server = Running::start("serve");
    assert!(server.get("/healthz").ends_with("\r\n\r\nok\n"));
    let report = server.bot("--count 6 --seconds 4 --carrier udp");

    let figure = |key: &str| report[key].as_f64().unwrap_or_else(|| panic!("no {key} in {report}"));
    assert_eq!(figure("disconnects"), 0.0);
    assert!((125.0..300.0).contains(&figure("ticks")), "{report}");
    for key in [
        "down_bytes_per_s",
        "up_bytes_per_s",
        "peak_down_bytes_per_s",
        "input_lead_ms",
        "staleness_ms_p99",
    ] {
        assert!(figure(key) > 0.0, "{report}");
    }
    for key in ["late_input_ratio", "correction_ratio"] {
        assert!((0.0..1.0).contains(&figure(key)), "{report}");
    }
    let metrics = server.get("/metrics");
    assert!(metrics.contains("\nmidlane_matches_started_total 1\n"), "{metrics}");
    assert!(
        metrics.contains("\nmidlane_datagrams_dropped_total{cause=\"malformed\"} 0\n"),
        "{metrics}"
    );
}

#[test]
fn a_bot_on_a_simulated_3g_link_runs_further_ahead_than_half_its_round_trip() {
    let report = Running::start("serve --players 1").bot("--seconds 3 --link 3g");
    assert!(report["input_lead_ms"].as_f64().unwrap() > 80.0, "{report}");
}

#[test]
fn play_prints_a_loopback_address_and_a_qr_code() {
    let mut server = Running::start("play");
    assert!(server.url.starts_with("http://127.0.0.1:"));
    let lines = (&mut server.output).lines().map(Result::unwrap);
    let lines: Vec<_> = lines.take_while(|line| !line.contains("Ctrl-C")).collect();

    assert!(lines.iter().filter(|line| line.contains('█')).count() >= 15, "{lines:?}");
    assert!(lines.iter().any(|line| line.contains("--lan")), "{lines:?}");
}

#[cfg(unix)]
#[test]
fn a_server_stops_cleanly_on_sigterm_and_its_bots_say_that_they_lost_their_seats() {
    let mut server = Running::start("serve --players 2 --drain-s 0");
    let mut bots = midlane(&format!("bot --server {} --count 2 --seconds 60", server.url));
    let bots = bots.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let has_both = || server.get("/metrics").contains("{carrier=\"udp\"} 2");
    assert!((0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
        has_both()
    }));

    Command::new("sh").args(["-c", &format!("kill {}", server.child.id())]).status().unwrap();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
    let bots = bots.wait_with_output().unwrap();
    assert_eq!(bots.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&bots.stderr).contains("that seat is gone"));
}

#[test]
fn a_busy_port_gets_one_message_that_names_the_flag() {
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let (tcp, udp) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    assert_fails(&format!("play --port {tcp}"), 1, &format!("TCP port {tcp} is already in use"));
    assert_fails(&format!("serve --port 0 --udp-port {udp}"), 1, "choose another with --udp-port");
}

#[test]
fn an_unreachable_server_gets_one_message_however_many_bots_there_are() {
    // The calling end of a connection has a port at which no one listens, or can start to.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let caller = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let url = format!("http://{}", caller.local_addr().unwrap());
    assert_fails(
        &format!("bot --server {url} --count 6 --json"),
        1,
        &format!("cannot reach the server at {url}"),
    );
}

#[test]
fn each_wrong_call_gets_one_message_and_exit_code_two() {
    for (arguments, cause) in [
        ("serve --prot 1", "--port"),
        ("serve --port 70000", "70000"),
        ("serve --players 0", "--players"),
        ("serve --lan --bind ::1", "cannot be used with"),
        ("serve --bind 127.0.0.1:80", "without a port"),
        ("serve --public-udp 127.0.0.1", "write it like"),
        ("serve --public-udp 0.0.0.0:7777", "clients cannot send there"),
        ("serve --web-dir absent", "no such folder"),
        ("play --link subway", "?link=subway"),
        ("bot", "--server"),
        ("bot --server ftp://127.0.0.1", "its scheme is not http"),
        ("bot --server 127.0.0.1 --count 0", "--count"),
        ("bot --server 127.0.0.1 --seconds NaN", "above 0"),
        ("bot --server 127.0.0.1 --link tunnel", "wifi, 4g, 3g, subway"),
        ("bot --server 127.0.0.1 --carrier webrtc", "use udp or websocket"),
    ] {
        assert_fails(arguments, 2, cause);
    }
}
