//! `host`, `join` and `games`, each in a process of its own, on real sockets.

mod loopback;
#[cfg(target_os = "linux")]
mod networks;

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, ChildStderr, Command, Stdio};

use serde_json::Value;

const MIDLANE: &str = env!("CARGO_BIN_EXE_midlane");

/// A `midlane` process that is killed when dropped.
pub(crate) struct Process {
    child: Child,
    notes: BufReader<ChildStderr>,
}

impl Process {
    pub(crate) fn start(arguments: &str) -> Self {
        Self::spawn(Command::new(MIDLANE), arguments)
    }

    /// A relay, whose store is in a folder of the test's own.
    fn serve(mut command: Command, flags: &str) -> Self {
        let test = std::thread::current().name().unwrap().replace(':', "-");
        let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
        std::fs::remove_dir_all(&folder).ok();
        command.args(["serve", "--data-dir"]).arg(folder);
        Self::spawn(command, &format!("--roles relay --port 0 {flags}"))
    }

    fn spawn(mut command: Command, arguments: &str) -> Self {
        command.args(arguments.split_whitespace()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        Self { notes: BufReader::new(child.stderr.take().unwrap()), child }
    }

    /// Waits for a line of standard error that has `text`, and gives the rest of that line.
    #[track_caller]
    pub(crate) fn says(&mut self, text: &str) -> String {
        let mut said = String::new();
        while self.notes.read_line(&mut said).unwrap() > 0 {
            if let Some((_, rest)) = said.split_once(text) {
                return rest.trim().to_owned();
            }
        }
        panic!("it ended without saying {text:?}: {said}");
    }

    /// The command with which a host says that others can enter.
    #[track_caller]
    fn invitation(&mut self) -> String {
        self.says("Others enter with: ")
    }

    /// The URL on the first line of a server's output.
    fn url(&mut self) -> String {
        let mut line = String::new();
        BufReader::new(self.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let url = line.split([' ', ',', '\n']).find(|word| word.starts_with("http://"));
        url.unwrap_or_else(|| panic!("no address in {line:?}")).to_owned()
    }

    /// Waits for it to end well, and gives its JSON.
    #[track_caller]
    fn report(mut self) -> Value {
        let (mut output, mut notes) = (String::new(), String::new());
        self.notes.read_to_string(&mut notes).unwrap();
        self.child.stdout.take().unwrap().read_to_string(&mut output).unwrap();
        assert!(self.child.wait().unwrap().success(), "{output}{notes}");
        serde_json::from_str(&output).expect("the output is one JSON value")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

/// Asserts that a member has played beside another, and agreed with it.
#[track_caller]
fn assert_played(report: &Value, model: &str) {
    assert_eq!((&report["model"], &report["desyncs"]), (&model.into(), &0.into()), "{report}");
    assert!(report["members"].as_u64() >= Some(2), "{report}");
    assert!(report["last_tick"].as_u64() > Some(30), "{report}");
}
