//! What the page has the reader type, and says that they will see.

use std::path::Path;
use std::process::Command;

use crate::page;
use crate::terminal::Terminal;

const PROMPT: &str = "$ cargo run -- ";
/// The page of `examples/minimal`, which `cargo xtask test` builds. It stands for the reader's.
const WEB_DIR: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/../web-minimal");

/// What a session needs.
#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    Simulated,
    Live,
    Phone,
}

/// One `console` block: commands that run side by side.
#[derive(Debug)]
pub(crate) struct Session {
    program: &'static str,
    steps: Vec<Step>,
}

#[derive(Debug)]
struct Step {
    arguments: Vec<&'static str>,
    shown: Vec<&'static str>,
}

/// The page's sessions of one kind. Those after its first edit run the edited game.
pub(crate) fn sessions(kind: Kind) -> Vec<Session> {
    let (mut sessions, mut program) = (Vec::new(), env!("CARGO_BIN_EXE_tutorial-before"));
    for (language, lines) in page::blocks() {
        match language {
            "console" => sessions.push(Session { program, steps: steps(&lines) }),
            "diff" => program = env!("CARGO_BIN_EXE_tutorial-after"),
            // Each takes a whole build, and has a test of its own.
            _ => assert!(
                matches!(lines[..], ["midlane new mygame", "cd mygame"] | ["cargo run -- web"]),
                "no test runs {lines:?}"
            ),
        }
    }
    sessions.retain(|session| session.kind() == kind);
    assert!(!sessions.is_empty(), "the page has no session that is {kind:?}");
    sessions
}

fn steps(lines: &[&'static str]) -> Vec<Step> {
    let commands = lines.chunk_by(|_, next| !next.starts_with('$'));
    let step = |lines: &[&'static str]| {
        let command = lines[0].strip_prefix(PROMPT).expect("each command is the game's");
        let words = command.split_whitespace().take_while(|&word| word != "#");
        Step { arguments: words.collect(), shown: lines[1..].to_vec() }
    };
    commands.map(step).collect()
}

impl Session {
    /// Runs each command until it has shown its lines, and gives those that the reader leaves open.
    pub(crate) fn follow(&self, command: impl Fn(&str) -> Command) -> Vec<Terminal> {
        let folder = format!("tutorial-{:?}", self.kind());
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(folder);
        // The last session's files, if there was one.
        let _ = std::fs::remove_dir_all(&folder);
        std::fs::create_dir_all(&folder).unwrap();
        let mut open = Vec::new();
        for step in &self.steps {
            let mut command = command(self.program);
            command.args(&step.arguments).current_dir(&folder);
            if self.kind() == Kind::Phone {
                command.args(["--web-dir", WEB_DIR]);
            }
            let mut terminal = Terminal::open(command);
            terminal.see(&step.shown);
            match step.arguments[0] {
                "play" | "serve" | "host" | "join" => open.push(terminal),
                _ => terminal.succeed(),
            }
        }
        open
    }

    pub(crate) fn windows(&self) -> usize {
        self.steps.iter().filter(|step| step.arguments.contains(&"--window")).count()
    }

    pub(crate) fn address_for_phones(&self) -> &'static str {
        self.offered_address().expect("it is a phone's session")
    }

    fn offered_address(&self) -> Option<&'static str> {
        let mut shown = self.steps.iter().flat_map(|step| &step.shown);
        shown.find_map(|line| line.strip_suffix(" from another device")?.split(' ').next_back())
    }

    fn kind(&self) -> Kind {
        if self.steps.iter().all(|step| matches!(step.arguments[0], "lab" | "replay")) {
            Kind::Simulated
        } else if self.offered_address().is_some() {
            Kind::Phone
        } else {
            Kind::Live
        }
    }
}
