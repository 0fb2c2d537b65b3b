//! Getting the standard library for another target, with nothing installed by hand.
//!
//! rustup is asked first. Where it is absent or cannot download, the library is built from its
//! source, once, into a cache folder. Either way one compiler builds every target.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use crate::shell::{Error, Result, Run, cargo, emptied, root, status, which};

pub(crate) const WASM: &str = "wasm32-unknown-unknown";
const WASM_FLAGS: &str = "CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS";

/// `cargo COMMAND --target TARGET`, with that target's standard library in place.
pub(crate) fn cargo_for(target: &str, command: &str) -> Result<Command> {
    let mut cargo = cargo(command);
    cargo.args(["--target", target]);
    let Some(sysroot) = provide(target)? else { return Ok(cargo) };
    // A test that runs this may have been lent the same sysroot, and rustc takes only one.
    cargo.env_remove(WASM_FLAGS);
    let flag = format!("--sysroot={}", sysroot.display());
    match env::var("RUSTFLAGS") {
        // The variable hides every flag that is given as configuration.
        Ok(flags) => {
            let flags: Vec<_> = flags.split_whitespace().chain([flag.as_str()]).collect();
            cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        }
        Err(_) => cargo.arg(format!("--config=target.{target}.rustflags=[{flag:?}]")),
    };
    Ok(cargo)
}

/// Lets whatever `command` starts build for the web with a plain `cargo`, as a game's `web` does.
pub(crate) fn lend_wasm(command: &mut Command) -> Result {
    if let Some(sysroot) = provide(WASM)? {
        command.env(WASM_FLAGS, format!("--sysroot={}", sysroot.display()));
    }
    Ok(())
}

/// Returns the sysroot that has `target`, unless that is the compiler's own.
fn provide(target: &str) -> Result<Option<PathBuf>> {
    if !rustc(&["--print", "target-list"])?.lines().any(|known| known == target) {
        return Err(Error::Usage(format!(
            "unknown target {target:?}; see `rustc --print target-list`"
        )));
    }
    let own = PathBuf::from(rustc(&["--print", "sysroot"])?);
    if library_dir(&own, target).is_dir() {
        return Ok(None);
    }
    let compiler = rustc(&["--version"])?;
    let cache = cache_dir().join(compiler.replace(['(', ')'], "").replace(' ', "-"));
    fs::create_dir_all(&cache).map_err(Error::at(&cache))?;
    let lock = fs::File::create(cache.join("lock")).map_err(Error::at(&cache))?;
    lock.lock().map_err(Error::at(&cache))?;

    if !library_dir(&cache, target).is_dir() {
        if add_with_rustup(target) && library_dir(&own, target).is_dir() {
            return Ok(None);
        }
        let version = compiler.split(' ').nth(1).unwrap_or_default();
        let source = find_source(&own, &cache, version).map_err(|cause| {
            Error::Failed(format!(
                "Rust {version} has no standard library for {target} here, and its source could not \
                 be had: {cause}\nDo one of these, then try again:\n  \
                 - go online and run `rustup target add {target}`\n  \
                 - install your system's package of Rust's source (often `rust-src`)\n  \
                 - put micromamba, mamba or conda on PATH"
            ))
        })?;
        build_library(&source, &cache, target)?;
    }
    Ok(Some(cache))
}

fn add_with_rustup(target: &str) -> bool {
    status("Adding", format_args!("{target} with rustup"));
    let mut rustup = Command::new("rustup");
    rustup.args(["target", "add", target]).current_dir(root());
    // By default it waits minutes for a server that it cannot reach.
    for (name, value) in [("RUSTUP_MAX_RETRIES", "0"), ("RUSTUP_DOWNLOAD_TIMEOUT", "60")] {
        rustup.env(name, env::var_os(name).unwrap_or_else(|| value.into()));
    }
    rustup.stderr(Stdio::null()).output().is_ok_and(|output| output.status.success())
}

/// The standard library's source: the compiler's own copy, or else conda-forge's.
fn find_source(own: &Path, cache: &Path, version: &str) -> Result<PathBuf> {
    const LIBRARY: &str = "lib/rustlib/src/rust/library";
    let prefix = cache.join("source");
    if own.join(LIBRARY).is_dir() {
        return Ok(own.join(LIBRARY));
    }
    if !prefix.join(LIBRARY).is_dir() {
        status(
            "Fetching",
            format_args!("rust-src {version} from conda-forge, as rustup could not help"),
        );
        let partial = emptied(cache.join("source.partial"))?;
        let conda = ["micromamba", "mamba", "conda"].into_iter().find_map(which);
        Command::new(conda.ok_or_else(|| Error::Failed("there is no conda client".into()))?)
            .args(["create", "--yes", "--quiet", "--no-deps", "--override-channels"])
            .args(["--channel", "conda-forge", &format!("rust-src={version}"), "--prefix"])
            .arg(&partial)
            .run()?;
        fs::rename(&partial, emptied(prefix.clone())?).map_err(Error::at(&prefix))?;
    }
    Ok(prefix.join(LIBRARY))
}

/// Builds an empty crate with `-Zbuild-std`, and keeps the libraries that it was built on.
fn build_library(source: &Path, cache: &Path, target: &str) -> Result {
    const MANIFEST: &str =
        "package = { name = 'empty', edition = '2024' }\nlib.path = 'lib.rs'\n[workspace]";
    status(
        "Building",
        format_args!("the standard library for {target}, once, into {}", cache.display()),
    );
    let work = emptied(cache.join("build"))?;
    let staged = work.join("staged");
    fs::create_dir_all(&staged).map_err(Error::at(&work))?;
    fs::write(work.join("Cargo.toml"), MANIFEST).map_err(Error::at(&work))?;
    fs::write(work.join("lib.rs"), "").map_err(Error::at(&work))?;
    cargo("build")
        .args(["--quiet", "--release", "-Zbuild-std=std,panic_abort,test", "--target", target])
        .current_dir(&work)
        .env("CARGO_TARGET_DIR", &work)
        .env("RUSTC_BOOTSTRAP", "1")
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", source)
        // Link-time optimisation needs bitcode in every library, as the official builds have.
        .env("CARGO_ENCODED_RUSTFLAGS", "-Cembed-bitcode=yes")
        .run()?;

    let built = work.join(target).join("release/deps");
    for file in fs::read_dir(&built).map_err(Error::at(&built))?.flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        if (name.ends_with(".rlib") || name.ends_with(".rmeta")) && !name.starts_with("libempty") {
            fs::rename(file.path(), staged.join(name)).map_err(Error::at(&staged))?;
        }
    }
    // One rename, so that an interrupted build never looks like a finished one.
    let library = library_dir(cache, target);
    fs::create_dir_all(&library)
        .and_then(|()| fs::remove_dir(&library))
        .map_err(Error::at(&library))?;
    fs::rename(&staged, &library).map_err(Error::at(&library))?;
    emptied(work).map(drop)
}

fn library_dir(sysroot: &Path, target: &str) -> PathBuf {
    sysroot.join("lib/rustlib").join(target).join("lib")
}

fn cache_dir() -> PathBuf {
    let chosen = |name| {
        env::var_os(name)
            .filter(|dir| !dir.is_empty())
            .and_then(|dir| std::path::absolute(dir).ok())
    };
    let shared = || chosen("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    chosen("MIDLANE_CACHE_DIR")
        .unwrap_or_else(|| shared().unwrap_or_else(crate::target_dir).join("midlane"))
}

pub(crate) fn rustc(args: &[&str]) -> Result<String> {
    Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
        .args(args)
        .current_dir(root())
        .read()
}
