//! A running command, and what it prints.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const PATIENCE: Duration = Duration::from_secs(180);
/// In a line of the page, any text.
const GAP: &str = "...";

/// Its process ends with it.
pub(crate) struct Terminal {
    command: String,
    pub(crate) child: Child,
    lines: Receiver<String>,
    printed: String,
}

impl Terminal {
    pub(crate) fn open(mut command: Command) -> Self {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.unwrap_or_else(|error| panic!("{command:?}: {error}"));
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { command: format!("{command:?}"), child, lines, printed: String::new() }
    }

    /// Reads on until it has printed each of `shown`, in that order, among any other lines.
    pub(crate) fn see(&mut self, shown: &[&str]) {
        for shown in shown.iter().filter(|&&shown| shown != GAP) {
            while !fits(&self.read(shown), shown) {}
        }
    }

    /// Types a line, and gives the answer.
    pub(crate) fn ask(&mut self, line: &str) -> String {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
        self.read("an answer")
    }

    pub(crate) fn read(&mut self, wanted: &str) -> String {
        let Ok(line) = self.lines.recv_timeout(PATIENCE) else {
            panic!("{} never printed {wanted:?}, but:\n{}", self.command, self.printed)
        };
        self.printed += &format!("{line}\n");
        line
    }

    /// Closes its input, and waits for it to end well.
    pub(crate) fn succeed(&mut self) {
        assert!(self.child.wait().unwrap().success(), "{} failed", self.command);
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn fits(line: &str, shown: &str) -> bool {
    match shown.split_once(GAP) {
        Some((start, end)) => line.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => line == shown,
    }
}

#[track_caller]
pub(crate) fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < PATIENCE, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(200));
    }
}
