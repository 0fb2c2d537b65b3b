//! Builds, tests and benchmarks Midlane. It has no dependencies, so that it starts at once.

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_types, clippy::disallowed_methods, reason = "a build tool")]

mod api;
mod bench;
mod dist;
mod fuzz;
mod lint;
mod needs;
mod notices;
mod package;
mod shell;
mod test;
mod toolchain;
mod web;

use std::process::ExitCode;

use shell::{Error, Result, Run, cargo, target_dir};

const USAGE: &str = "\
usage: cargo xtask COMMAND

  play [ARGS]            build Journey, then run `midlane play ARGS`
  web [journey|minimal]  build a web client, by default Journey's into target/web
  dist [--debug]         build an archive of `midlane` with the web client in it, into target/dist
  test [--all]           run all tests, naming those that lack a tool; with --all they fail
  test --only NEED       run only the tests that need, say, Chromium
  lint [PART...]         all or some of: fmt, js, package, native, api, web, phones, bevy
  api                    record the public API in api/, to accept a change of it
  bench NAME [--json] [--case PREFIX]
                         run a benchmark beside its peers
  fuzz NAME [SECONDS|FILE]
                         fuzz a decoder, by default for 300 s, or run one saved input
  cross TARGET ARGS      run `cargo ARGS --target TARGET`, getting the target first";

fn main() -> ExitCode {
    let args: Vec<_> =
        std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into_owned()).collect();
    let args: Vec<_> = args.iter().map(String::as_str).collect();
    let result = match args[..] {
        ["play", ref rest @ ..] => play(rest),
        ["web"] => web::build("journey").map(drop),
        ["web", game] => web::build(game).map(drop),
        ["dist"] => dist::run("release"),
        ["dist", "--debug"] => dist::run("debug"),
        ["test"] => test::run(test::Scope::Available),
        ["test", "--all"] => test::run(test::Scope::All),
        ["test", "--only", need] => test::run(test::Scope::Only(need)),
        ["lint", ref parts @ ..] => lint::run(parts),
        ["api"] => api::write(),
        ["bench", ref rest @ ..] => bench::run(rest),
        ["fuzz", ref rest @ ..] => fuzz::run(rest),
        ["cross", target, command, ref rest @ ..] => {
            toolchain::cargo_for(target, command).and_then(|mut cargo| cargo.args(rest).run())
        }
        ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        [] => Err(Error::Usage(format!("name a command\n\n{USAGE}"))),
        _ => Err(Error::Usage(format!("cannot make sense of {:?}\n\n{USAGE}", args.join(" ")))),
    };
    result.map_or_else(Error::report, |()| ExitCode::SUCCESS)
}

fn play(args: &[&str]) -> Result {
    let site = web::build("journey")?;
    // These are what an edit of the game rebuilds. An archive or a benchmark builds them whole.
    let incremental = ["journey-rules", "journey-client", "journey"]
        .map(|name| format!("--config=profile.release.package.{name}.incremental=true"));
    cargo("build")
        .args(["--release", "--package", "journey", "--features", &needs::device_features()])
        .args(incremental)
        .run()?;
    let mut play = std::process::Command::new(target_dir().join("release/midlane"));
    play.arg("play");
    if !args.iter().any(|arg| arg.starts_with("--web-dir")) {
        play.arg("--web-dir").arg(site);
    }
    play.args(args).hand_over()
}
