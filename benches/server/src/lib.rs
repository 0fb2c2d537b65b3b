//! A real server of Journey in a process of its own, and what can be read off it. Linux only.
//!
//! The process is the caller's own program again, whose `main` must begin with [`serve_if_asked`].

#![forbid(unsafe_code)]

mod reading;
mod start;

use std::{
    env,
    io::{self, BufRead, BufReader, Write},
    net::SocketAddr,
    process::{Child, ChildStdout, Command, Stdio, exit},
    sync::Arc,
};

use core_affinity::CoreId;
use journey_rules::Journey;
use midlane::server::Server;

pub use self::{
    reading::{Reading, resident_bytes},
    start::Start,
};

/// Its value is the core to run on, or nothing for any.
const SERVE: &str = "MIDLANE_BENCH_SERVE";

/// The server's process. It ends when this is dropped, or with the caller.
pub struct Served {
    child: Child,
    answers: BufReader<ChildStdout>,
    /// The lobby's.
    pub url: String,
    /// The game port.
    pub udp: SocketAddr,
}

impl Served {
    /// Its matches go on from `starts`, in turn; with none, they start from their beginning.
    pub fn start(core: Option<CoreId>, starts: &[Start]) -> Self {
        let mut child = Command::new(env::current_exe().expect("this program has a path"))
            .env(SERVE, core.map(|core| core.id.to_string()).unwrap_or_default())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("this program can be run");
        let questions = child.stdin.as_mut().expect("it was piped");
        Start::write_all(starts, questions).expect("the server reads its starts");
        let mut answers = BufReader::new(child.stdout.take().expect("it was piped"));
        let addresses = paragraph(&mut answers);
        let (url, udp) = addresses.trim().split_once(' ').expect("the server has started");
        Self { child, answers, url: url.into(), udp: udp.parse().expect("it is an address") }
    }

    /// Waits for the server's figures as they stand.
    pub fn read(&mut self) -> Reading {
        writeln!(self.child.stdin.as_mut().expect("it was piped")).expect("the server lives");
        Reading::parse(&paragraph(&mut self.answers))
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        // This closes its input first, at which it stops.
        self.child.wait().ok();
    }
}

fn paragraph(answers: &mut impl BufRead) -> String {
    let lines = answers.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    lines.map(|line| line + "\n").collect()
}

/// In the process that [`Served::start`] has made, serves and then exits.
pub fn serve_if_asked() {
    let Ok(core) = env::var(SERVE) else { return };
    if let Ok(id) = core.parse() {
        pin(CoreId { id });
    }
    let (game, mut questions) = (Arc::new(Journey::new()), io::stdin().lock());
    let starts = Start::read_all(&mut questions).expect("the starts were just written");
    // Nothing is refused, so that overload shows as lateness. The rest is as `midlane serve` has it:
    // all roles, SQLite, and replays streamed to a folder.
    let mut builder = Server::builder(game.clone()).port(0).max_rooms(4096).requests_per_s(0);
    if !starts.is_empty() {
        builder = builder.origin(move |room| starts[room as usize % starts.len()].resume(&game));
    }
    let server = builder.start().expect("loopback has free ports");
    println!("{} {}\n", server.url(), server.udp_address());
    for _ in questions.lines().map_while(Result::ok) {
        println!("{}{}", server.metrics(), Reading::of_process());
    }
    drop(server);
    exit(0)
}

/// Keeps this thread on one core, and all that it starts from now on.
pub fn pin(core: CoreId) {
    assert!(core_affinity::set_for_current(core), "cannot be pinned to core {}", core.id);
}
