//! Running a target of the `fuzz` workspace, with nothing but stable Rust and a C++ compiler.

use std::{fs, process::Command};

use crate::shell::{Error, Result, Run, cargo, root, target_dir};

/// The counters that guide libFuzzer.
const COVERAGE: &str = "--cfg fuzzing -Cpasses=sancov-module \
    -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
    -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";
/// An input that takes more memory or time than this is a finding.
const CAPS: [&str; 3] = ["-rss_limit_mb=1024", "-timeout=10", "-max_len=4096"];

/// `args` is the target's name, then how long to run, or a saved input to run once.
pub(crate) fn run(args: &[&str]) -> Result {
    let names = names()?;
    let (name, then) = match *args {
        [name] if names.iter().any(|known| known == name) => (name, "300"),
        [name, then] if names.iter().any(|known| known == name) => (name, then),
        _ => return Err(Error::Usage(format!("`fuzz` takes one of: {}", names.join(", ")))),
    };
    let work = match (then.parse::<u32>(), fs::canonicalize(then)) {
        (Ok(1..), _) => vec![format!("-max_total_time={then}"), ".".into()],
        (_, Ok(input)) => vec![input.to_string_lossy().into()],
        _ => return Err(Error::Usage(format!("{then:?} is neither seconds nor a file"))),
    };

    // With a target named, the flags spare build scripts and macros, which have no libFuzzer.
    let host = Command::new("rustc").args(["--print", "host-tuple"]).read()?;
    let dir = target_dir().join("fuzz");
    cargo("build")
        .args(["--manifest-path", "fuzz/Cargo.toml", "--target", &host])
        .env("CARGO_TARGET_DIR", &dir)
        .env("RUSTFLAGS", COVERAGE)
        .run()?;

    let corpus = dir.join("corpus").join(name);
    fs::create_dir_all(&corpus).map_err(Error::at(&corpus))?;
    Command::new(dir.join(host).join("debug/midlane-fuzz"))
        .current_dir(corpus)
        .env("MIDLANE_FUZZ_TARGET", name)
        .arg(format!("-artifact_prefix={}-", dir.join(name).display()))
        .args(CAPS)
        .args(work)
        .run()
}

fn names() -> Result<Vec<String>> {
    let dir = root().join("fuzz/src/targets");
    let files = fs::read_dir(&dir).map_err(Error::at(&dir))?.flatten();
    let stems = files.filter_map(|file| Some(file.path().file_stem()?.to_str()?.to_owned()));
    let mut names: Vec<_> = stems.filter(|name| name != "mod").collect();
    names.sort();
    Ok(names)
}
