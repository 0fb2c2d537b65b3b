//! Running other programs, and where things are.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fmt, fs, io};

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Debug)]
pub(crate) enum Error {
    /// The call was wrong.
    Usage(String),
    /// The work failed.
    Failed(String),
}

impl Error {
    pub(crate) fn report(self) -> ExitCode {
        eprintln!("error: {self}");
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }

    /// For `map_err`: names the file that an operation failed on.
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Failed(format!("{}: {error}", path.display()))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Usage(message) | Self::Failed(message)) = self;
        f.write_str(message)
    }
}

/// Ways to run a command whose errors say which command it was.
pub(crate) trait Run {
    /// Runs it to the end. Its output goes to standard error, since ours may have to be JSON.
    fn run(&mut self) -> Result;
    /// Runs it to the end, and returns its standard output, trimmed.
    fn read(&mut self) -> Result<String>;
    /// Makes it the last thing this process does: its output, signals and exit code are ours.
    fn hand_over(&mut self) -> Result;
}

impl Run for Command {
    fn run(&mut self) -> Result {
        self.stdout(io::stderr()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let output =
            self.stderr(Stdio::inherit()).output().map_err(|error| failure(self, error))?;
        if !output.status.success() {
            return Err(failure(self, output.status));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim().into())
    }

    fn hand_over(&mut self) -> Result {
        #[cfg(unix)]
        let error = std::os::unix::process::CommandExt::exec(self);
        #[cfg(not(unix))]
        let error = match self.status() {
            Ok(status) => std::process::exit(status.code().unwrap_or(1)),
            Err(error) => error,
        };
        Err(failure(self, error))
    }
}

pub(crate) fn failure(command: &Command, cause: impl fmt::Display) -> Error {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default();
    let words: Vec<_> = [program]
        .into_iter()
        .chain(command.get_args())
        .map(|word| word.to_string_lossy())
        .collect();
    Error::Failed(format!("`{}` failed: {cause}", words.join(" ")))
}

/// `cargo COMMAND`, in the workspace's root.
pub(crate) fn cargo(command: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.arg(command).current_dir(root()).env("CARGO_TARGET_DIR", target_dir());
    // `cargo run` describes this package in these. Build scripts that watch them would run again
    // whenever a plain `cargo` and `cargo xtask` take turns.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"]
            .iter()
            .any(|own| name.to_string_lossy().starts_with(own))
        {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// Cargo's target folder, however it was configured: this program is in a profile's folder there.
pub(crate) fn target_dir() -> PathBuf {
    let program = env::current_exe().unwrap_or_default();
    program.ancestors().nth(2).map_or_else(|| root().join("target"), Path::to_owned)
}

/// Where `program` is on `PATH`.
pub(crate) fn which(program: &str) -> Option<PathBuf> {
    // npm and conda are scripts there.
    let endings: &[_] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };
    env::split_paths(&env::var_os("PATH")?)
        .flat_map(|dir| endings.iter().map(move |ending| dir.join(format!("{program}{ending}"))))
        .find(|path| path.is_file())
}

/// All that is under `dir` and is no folder, in order.
pub(crate) fn files_in(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir).map_err(Error::at(dir))? {
        let path = entry.map_err(Error::at(dir))?.path();
        files.extend(if path.is_dir() { files_in(&path)? } else { vec![path] });
    }
    files.sort();
    Ok(files)
}

/// Removes whatever an earlier run left at `dir`.
pub(crate) fn emptied(dir: PathBuf) -> Result<PathBuf> {
    if dir.exists() {
        fs::remove_dir_all(&dir).map_err(Error::at(&dir))?;
    }
    Ok(dir)
}

/// Says what is about to take a while, in line with Cargo's own progress.
pub(crate) fn status(verb: &str, what: impl fmt::Display) {
    eprintln!("{verb:>12} {what}");
}
