//! Running a benchmark of the `benches` workspace.

use std::fs;

use crate::shell::{Error, Result, Run, cargo, root, target_dir};

/// `args` is the benchmark's name, then its own arguments.
pub(crate) fn run(args: &[&str]) -> Result {
    let benches = root().join("benches");
    let mut names: Vec<_> = fs::read_dir(&benches)
        .map_err(Error::at(&benches))?
        .flatten()
        .filter(|entry| entry.path().join("src/main.rs").is_file())
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    names.sort();
    let Some((name, args)) =
        args.split_first().filter(|(name, _)| names.iter().any(|known| known == *name))
    else {
        return Err(Error::Usage(format!(
            "`bench` takes one of these names first: {}",
            names.join(", ")
        )));
    };
    cargo("run")
        .args([
            "--release",
            "--manifest-path",
            "benches/Cargo.toml",
            "--package",
            &format!("bench-{name}"),
            "--",
        ])
        .args(args)
        .env("CARGO_TARGET_DIR", target_dir().join("benches"))
        .hand_over()
}
