//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

/// One message for standard error, and the exit code that goes with it.
#[derive(Debug)]
pub(crate) struct Failure {
    pub(crate) message: String,
    code: u8,
}

impl Failure {
    /// The check or the run failed: exit code 1.
    pub(crate) fn run(message: impl Display) -> Self {
        Self { message: message.to_string(), code: 1 }
    }

    /// The call was wrong, or an input could not be read: exit code 2.
    pub(crate) fn call(message: impl Display) -> Self {
        Self { message: message.to_string(), code: 2 }
    }

    pub(crate) fn report(self) -> ExitCode {
        eprintln!("error: {}", self.message);
        ExitCode::from(self.code)
    }
}

/// Writes a line to standard output. Unlike `println!`, it does not panic when the reader has left.
pub(crate) fn print(text: impl Display) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::run(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}
