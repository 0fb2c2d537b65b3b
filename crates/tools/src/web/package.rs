//! The Cargo package that this program was started from, and its build for the web.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::pack::pack;
use crate::failure::Failure;

const TARGET: &str = "wasm32-unknown-unknown";

pub(super) struct Package {
    cargo: OsString,
    folder: PathBuf,
}

impl Package {
    /// As `cargo run` describes it to what it runs, so that the program holds no path.
    pub(super) fn running() -> Result<Self, String> {
        let (cargo, folder) = env::var_os("CARGO").zip(env::var_os("CARGO_MANIFEST_DIR")).ok_or(
            "in the game's source, run `cargo run -- web`, and give --web-dir the folder that it names",
        )?;
        let package = Self { cargo, folder: folder.into() };
        match package.page().join("index.html") {
            index if index.is_file() => Ok(package),
            index => Err(format!("write its page, {}, as `midlane new` does", index.display())),
        }
    }

    /// The command that builds the web client where this program looks for it.
    pub(super) fn command(&self) -> String {
        let mut words = vec!["cargo run".to_owned()];
        if env::current_dir().is_ok_and(|here| !here.starts_with(&self.folder)) {
            words.extend(env::var("CARGO_PKG_NAME").map(|name| format!("--package {name}")));
        }
        if env::current_exe().is_ok_and(|it| it.parent().is_some_and(|it| it.ends_with("release")))
        {
            words.push("--release".into());
        }
        words.join(" ") + " -- web"
    }

    /// Brings the web client in `out` up to date.
    pub(super) fn build(&self, out: &Path) -> Result<(), Failure> {
        pack(&self.compile()?, &self.page(), out).map_err(Failure::run)
    }

    fn page(&self) -> PathBuf {
        self.folder.join("web")
    }

    /// Returns the module. Cargo's progress and the compiler's messages go to standard error.
    fn compile(&self) -> Result<PathBuf, Failure> {
        let mut cargo = Command::new(&self.cargo);
        cargo.args(["rustc", "--lib", "--crate-type=cdylib", "--profile=wasm", "--target", TARGET]);
        cargo.arg("--message-format=json-render-diagnostics").current_dir(&self.folder);
        let output = cargo.stderr(Stdio::inherit()).output();
        let output = output.map_err(|error| Failure::run(format!("cannot run Cargo: {error}")))?;

        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
        let files = messages.map_while(Result::ok).flat_map(|message| {
            serde_json::from_value::<Vec<PathBuf>>(message["filenames"].clone()).unwrap_or_default()
        });
        match files.filter(|file| file.extension() == Some("wasm".as_ref())).last() {
            Some(module) if output.status.success() => Ok(module),
            _ if self.lacks_target() => Err(Failure::run(format!(
                "Rust's library for the web is not installed; run `rustup target add {TARGET}`"
            ))),
            _ => Err(Failure::run("the game's library did not build for the web; see above")),
        }
    }

    fn lacks_target(&self) -> bool {
        let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args(["--print", "target-libdir", "--target", TARGET]).current_dir(&self.folder);
        rustc.output().is_ok_and(|output| {
            let library = String::from_utf8_lossy(&output.stdout);
            output.status.success() && !Path::new(library.trim()).is_dir()
        })
    }
}
