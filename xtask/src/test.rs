//! Running every test that this machine can run, and naming the rest.
//!
//! A plain `cargo test` prints each ignored test with its reason. Those with the same reason are a
//! suite, which runs if this machine has what the reason names. So no list of tests can go stale.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::lint::BEVY_PLUGIN;
use crate::needs::{self, Need};
use crate::shell::{Error, Result, Run, cargo, failure, status};
use crate::toolchain;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope<'a> {
    /// Everything for which this machine has the tools.
    Available,
    /// Everything; a missing tool is a failure.
    All,
    /// Only the suites whose reason holds this text.
    Only(&'a str),
}

/// The names of ignored tests, by reason.
type Suites = BTreeMap<String, Vec<String>>;

pub(crate) fn run(scope: Scope) -> Result {
    let (mut suites, mut verdicts) = (Suites::new(), Vec::new());
    if let Scope::Only(text) = scope {
        // As benchmarks, no test runs, but the ignored ones still give their reasons.
        gather(&["--tests", "--", "--bench"], &mut suites, |_| ())?;
        suites.retain(|reason, _| reason.to_lowercase().contains(&text.to_lowercase()));
        if suites.is_empty() {
            return Err(Error::Usage(format!("no test needs {text:?}")));
        }
    } else {
        let verdict = gather(&["--"], &mut suites, |line| println!("{line}"));
        verdicts.push(("the tests that need nothing".to_owned(), verdict));
        let verdict = cargo("test").args(["--manifest-path", BEVY_PLUGIN]).run();
        verdicts.push(("the Bevy plugin's tests".to_owned(), verdict));
    }

    let mut skipped = Vec::new();
    for (reason, tests) in &suites {
        let needs = needs::named_in(reason);
        match needs.iter().find(|need| !(need.is_met)()) {
            Some(need) => skipped
                .extend(tests.iter().map(|test| format!("{test} ({reason}: {})", need.remedy))),
            None => verdicts.push((format!("the suite that {reason}"), run_suite(&needs, tests))),
        }
    }

    eprintln!();
    for (suite, verdict) in &verdicts {
        match verdict {
            Ok(()) => status("Passed", suite),
            Err(error) => status("Failed", format_args!("{suite}: {error}")),
        }
    }
    skipped.iter().for_each(|test| status("Skipped", test));
    if verdicts.iter().any(|(_, verdict)| verdict.is_err()) {
        Err(Error::Failed("tests failed".into()))
    } else if scope != Scope::Available && !skipped.is_empty() {
        Err(Error::Failed("tests that were asked for could not run".into()))
    } else {
        Ok(())
    }
}

/// Every run selects the same packages, so that their features agree and nothing is built twice.
fn cargo_test() -> Command {
    let mut cargo = cargo("test");
    cargo.args(["--workspace", "--all-features", "--no-fail-fast"]);
    cargo
}

/// Runs the tests, and notes those that were ignored.
fn gather(args: &[&str], suites: &mut Suites, show: fn(&str)) -> Result {
    let mut tests = cargo_test();
    // Cargo may be configured to ask for the terse format, which names no test.
    tests.args(args).arg("--format=pretty");
    let mut child = tests.stdout(Stdio::piped()).spawn().map_err(|error| failure(&tests, error))?;
    let output = BufReader::new(child.stdout.take().expect("it is piped"));
    for line in output.split(b'\n').map_while(std::io::Result::ok) {
        let line = String::from_utf8_lossy(&line);
        show(&line);
        if let Some((test, reason)) = ignored_test(&line) {
            suites.entry(reason.into()).or_default().push(test.into());
        }
    }
    let exit = child.wait().map_err(|error| failure(&tests, error))?;
    if exit.success() { Ok(()) } else { Err(failure(&tests, exit)) }
}

/// The name and the reason, if `line` reports a test that was ignored with one.
fn ignored_test(line: &str) -> Option<(&str, &str)> {
    let (test, reason) = line.strip_prefix("test ")?.split_once(" ... ignored, ")?;
    Some((test.trim_end_matches(" - should panic"), reason.trim_end()))
}

fn run_suite(needs: &[&Need], tests: &[String]) -> Result {
    if needs.is_empty() {
        return Err(Error::Failed(
            "it names nothing in xtask/src/needs.rs; add a row there".into(),
        ));
    }
    needs.iter().try_for_each(|need| (need.prepare)())?;
    let mut cargo = cargo_test();
    if needs.iter().any(|need| need.name == "Chromium") {
        toolchain::lend_wasm(&mut cargo)?;
    }
    // One at a time: browsers and emulators that share two cores miss their deadlines.
    cargo
        .args(["--quiet", "--tests", "--", "--ignored", "--test-threads=1", "--exact"])
        .args(tests)
        .run()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ignored_test_is_matched_to_all_that_it_needs() {
        let line = "test window::opens ... ignored, needs xvfb and the reference data\r";
        let (test, reason) = ignored_test(line).unwrap();
        let needs: Vec<_> = needs::named_in(reason).iter().map(|need| need.name).collect();
        assert_eq!((test, needs), ("window::opens", vec!["reference data", "Xvfb"]));
        assert_eq!(ignored_test("test window::opens ... ok"), None);
    }

    #[test]
    fn a_suite_that_names_no_known_need_fails() {
        assert!(run_suite(&needs::named_in("slow"), &["forgotten".into()]).is_err());
    }
}
