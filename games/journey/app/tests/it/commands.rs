//! `play`, `serve` and `bot`, run as a user runs them.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::Value;

pub(crate) fn midlane(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_midlane"));
    // `serve` makes its data folder where it is started.
    command.args(arguments.split_whitespace()).current_dir(env!("CARGO_TARGET_TMPDIR"));
    command
}

/// A `serve` or a `play`, on free ports, that is killed when dropped.
pub(crate) struct Running {
    child: Child,
    output: BufReader<ChildStdout>,
    pub(crate) url: String,
}

impl Running {
    pub(crate) fn start(arguments: &str) -> Self {
        Self::of(midlane(&format!("{arguments} --port 0")))
    }

    /// With a page, so that no window opens.
    pub(crate) fn play(flags: &str) -> Self {
        let mut command = midlane(&format!("play {flags} --port 0 --web-dir"));
        command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../client/web"));
        Self::of(command)
    }

    pub(crate) fn of(mut command: Command) -> Self {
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
pub(crate) fn assert_fails(arguments: &str, code: i32, cause: &str) {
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
    let mut server = Running::play("");
    assert!(server.url.starts_with("http://127.0.0.1:"));
    let lines = (&mut server.output).lines().map(Result::unwrap);
    let lines: Vec<_> = lines.take_while(|line| !line.contains("Ctrl-C")).collect();

    assert!(lines.iter().filter(|line| line.contains('█')).count() >= 15, "{lines:?}");
    assert!(lines.iter().any(|line| line.contains("--lan")), "{lines:?}");
}

#[test]
fn the_version_and_the_help_are_those_of_the_binary() {
    let says = |flag| String::from_utf8(midlane(flag).output().unwrap().stdout).unwrap();
    assert_eq!(says("--version"), format!("midlane {}\n", env!("CARGO_PKG_VERSION")));
    assert!(says("--help").lines().any(|line| line.starts_with("  new  ")));
    assert!(says("new --help").contains("--engine-git <URL>"));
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

/// A folder of the test's own, under the one that the commands run in.
fn fresh_folder(name: &str) -> std::path::PathBuf {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn a_flag_overrides_a_variable_and_that_the_config_file_however_it_was_saved() {
    let folder = fresh_folder("config");
    let text = "\u{feff}port = 0\r\nlan = true\r\ndata_dir = 'config/数据'\r\nmax_rooms = 0\r\nroles = ['match']\r\n";
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    std::fs::write(folder.join("a.toml"), utf16).unwrap();
    let mut command = midlane("serve --config config/a.toml --bind 127.0.0.1 --max-rooms 1");
    command.env("MIDLANE_ROLES", "lobby,match").env("MIDLANE_MAX_ROOMS", "0");

    assert_eq!(Running::of(command).bot("--seconds 0.5")["disconnects"], 0);
    assert!(folder.join("数据/midlane.sqlite").is_file());
    for (text, cause) in [
        ("max_room = 1", "b.toml: unknown setting \"max_room\"; did you mean \"max_rooms\"?"),
        ("port = 'many'", "b.toml: invalid value 'many'"),
        ("lan = 1", "b.toml: lan is true or false"),
        ("\nport =", "b.toml:2"),
    ] {
        std::fs::write(folder.join("b.toml"), text).unwrap();
        assert_fails("serve --config config/b.toml", 2, cause);
    }
}

#[test]
fn rated_bots_fetch_a_published_bundle_and_play_with_it_until_it_is_rolled_back() {
    use midlane::content::{Bundle, PublisherKey};
    use midlane::world::Game;

    let (folder, key) = (fresh_folder("release"), PublisherKey::from_seed([1; 32]));
    let built_in = journey_rules::Journey::new();
    let mut files = built_in.files().unwrap().clone();
    let script = files.paths().find(|path| path.ends_with(".rhai")).unwrap().to_owned();
    files.insert(&script, format!("{}\nfn unused() {{}}", files.text(&script).unwrap())).unwrap();
    let edited = built_in.with_files(files.clone()).unwrap();
    let for_clients = edited.client_files().unwrap();
    std::fs::write(folder.join("new"), Bundle::pack(&files, &for_clients, &key).as_bytes())
        .unwrap();

    let access = "--admin-token only-for-this-test";
    let publisher = key.publisher();
    let server =
        Running::start(&format!("serve --data-dir release {access} --publisher {publisher}"));
    let release = |flags| -> Value {
        let command = format!("release --server {} {access} --json {flags}", server.url);
        serde_json::from_slice(&midlane(&command).output().unwrap().stdout).unwrap()
    };
    assert_eq!(
        release("--publish release/new")["content"],
        format!("{:016x}", edited.content_hash())
    );
    assert_eq!(server.bot("--count 6 --mode 3v3 --rated --seconds 1")["disconnects"], 0);
    assert!(server.get("/metrics").contains("\nmidlane_matches_made_total 1\n"));
    assert_eq!(release("--roll-back")["content"], format!("{:016x}", built_in.content_hash()));
    let stranger =
        format!("release --server {} --admin-token another --publish release/new", server.url);
    assert_fails(&stranger, 1, "admin token");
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
        ("serve --public-relay 127.0.0.1:9", "needs --relay-port"),
        ("serve --bind 127.0.0.1:80", "without a port"),
        ("serve --public-udp 127.0.0.1", "write it like"),
        ("serve --public-udp 0.0.0.0:7777", "clients cannot send there"),
        ("serve --web-dir absent", "no such folder"),
        ("serve --roles loby", "did you mean \"lobby\""),
        ("serve --port 0 --store postgres://127.0.0.1", "sqlite:FILE or mongodb://"),
        ("serve --port 0 --admin-token admin", "16 or more"),
        ("serve --config absent.toml", "absent.toml"),
        ("release --server 127.0.0.1 --admin-token x --publish absent.bundle", "absent.bundle"),
        ("bot --server 127.0.0.1 --mode 3v4", "did you mean \"3v3\""),
        ("play --link subway", "?link=subway"),
        ("web", "run `cargo xtask web`"),
        ("host --web --web-dir .", ". has no index.html"),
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
