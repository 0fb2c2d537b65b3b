//! One recorded match, replayed by each build of `trace`.

#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "it runs other programs")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use determinism::Recording;

static MATCH: LazyLock<Recording> = LazyLock::new(determinism::record);

#[test]
fn a_debug_build_replays_a_whole_match_hash_for_hash() {
    assert!(MATCH.finished && MATCH.trace.len() > 5000, "the bots played no real match");
    replay(Command::new(env!("CARGO_BIN_EXE_trace")));
}

#[test]
#[ignore = "needs a minute"]
fn a_release_build_gives_the_same_hashes() {
    cargo(&["build", "--release"], &[]);
    replay(Command::new(built("release/trace")));
}

#[test]
#[ignore = "needs qemu"]
fn arm_with_neon_gives_the_same_hashes() {
    const TARGET: &str = "aarch64-unknown-linux-gnu";
    let linker = ("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    cargo(&["xtask", "cross", TARGET, "build", "--release"], &[linker]);
    let mut qemu = Command::new("qemu-aarch64");
    qemu.args(["-L", "/usr/aarch64-linux-gnu"]).arg(built(TARGET).join("release/trace"));
    assert_eq!(replay(qemu), "neon");
}

#[test]
#[ignore = "needs node"]
fn wasm_with_simd_gives_the_same_hashes() {
    const TARGET: &str = "wasm32-unknown-unknown";
    cargo(&["xtask", "cross", TARGET, "build", "--profile", "wasm"], &[]);
    let mut node = Command::new("node");
    node.arg("run-wasm.mjs").arg(built(TARGET).join("wasm/trace.wasm"));
    assert_eq!(replay(node), "simd128");
}

/// Asserts that `program` traces the match as it was recorded, and returns its instruction set.
fn replay(mut program: Command) -> String {
    let mut child = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(&MATCH.inputs).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{program:?}: {}", output.status);

    let text = String::from_utf8(output.stdout).unwrap();
    let (instruction_set, trace) = text.split_once('\n').unwrap();
    for (replayed, recorded) in trace.lines().zip(&MATCH.trace) {
        assert_eq!(replayed, recorded, "the first difference; the replay is on the left");
    }
    assert_eq!(trace.lines().count(), MATCH.trace.len());
    let digest = |name| trace.lines().find_map(|line| line.strip_prefix(name)).unwrap();
    assert_eq!(digest("vector kernels"), digest("scalar kernels"));
    println!("{instruction_set}: the same up to {}", trace.lines().last().unwrap());
    instruction_set.into()
}

fn cargo(args: &[&str], variables: &[(&str, &str)]) {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(args).args(["--package", "determinism"]).env("CARGO_TARGET_DIR", built(""));
    assert!(cargo.envs(variables.iter().copied()).status().unwrap().success(), "{cargo:?} failed");
}

/// A path in the target folder.
fn built(path: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name(path)
}
