//! `lab --sweep`: many seeds, each with a model and faults of its own, on every core.

use std::{
    num::NonZero,
    ops::Range,
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
    thread,
};

use indicatif::{ProgressBar, ProgressStyle};
use midlane_sweep::{CountingAllocator, Sweep};
use midlane_world::Game;

use super::Options;
use crate::failure::{self, Failure};

/// Where there is no terminal, a line tells of the progress after this many seeds.
const SEEDS_PER_LINE: u64 = 100;

/// `content` is what the command was given in place of the game's own.
pub(super) fn run<G: Game>(
    sweep: &Sweep<G>,
    runs: u64,
    options: &Options,
    content: Option<&Path>,
) -> Result<(), Failure> {
    let too_many = || Failure::call(format!("there are not {runs} seeds from {} on", options.seed));
    let seeds = options.seed..options.seed.checked_add(runs).ok_or_else(too_many)?;
    if !CountingAllocator::is_installed() {
        eprintln!("warning: memory is not checked, since `CountingAllocator` is not the allocator");
    }
    let threads = options.threads.or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
    let failures = play_all(sweep, seeds, threads.min(runs as usize), &command(content));

    failure::print(match options.json {
        true => serde_json::json!({ "runs": runs, "failures": failures }).to_string(),
        false => format!("{:<26}{runs}\n{:<26}{failures:?}", "runs", "failures"),
    })?;
    match failures.len() {
        0 => Ok(()),
        count => Err(Failure::run(format!("{count} of {runs} seeds failed"))),
    }
}

/// Tells of each failure as it is found, and gives their seeds in order.
fn play_all<G: Game>(
    sweep: &Sweep<G>,
    seeds: Range<u64>,
    threads: usize,
    command: &str,
) -> Vec<u64> {
    let runs = seeds.end - seeds.start;
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} seeds, {eta} left");
    let progress = ProgressBar::new(runs).with_style(style.expect("it is valid"));
    progress.tick();
    let (begun, done) = (AtomicU64::new(0), AtomicU64::new(0));
    let next = || Some(begun.fetch_add(1, Ordering::Relaxed)).filter(|&nth| nth < runs);
    let fails = |&seed: &u64| {
        let failure = sweep.run(seed).err().inspect(|failure| {
            let repeat = format!("{command} --sweep 1 --seed {seed}");
            progress.suspend(|| eprintln!("{failure}\nTo repeat it: {repeat}\n"));
        });
        progress.inc(1);
        let done = done.fetch_add(1, Ordering::Relaxed) + 1;
        if progress.is_hidden() && done.is_multiple_of(SEEDS_PER_LINE) {
            eprintln!("{done}/{runs} seeds");
        }
        failure.is_some()
    };
    let work = || -> Vec<_> {
        std::iter::from_fn(next).map(|nth| seeds.start + nth).filter(fails).collect()
    };
    let mut failures: Vec<_> = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|it| it.join().expect("a seed keeps its panic")).collect()
    });
    progress.finish_and_clear();
    failures.sort_unstable();
    failures
}

/// `lab`, as this process was called.
fn command(content: Option<&Path>) -> String {
    let program = std::env::args_os().next().unwrap_or_else(|| "midlane".into());
    let content = content.map_or_else(String::new, |path| format!(" --content {path:?}"));
    format!("{} lab{content}", program.display())
}
