//! Plays the small game's seeds, with no other game to build: `seeds 0..100 4711`.

#![forbid(unsafe_code)]
#![allow(clippy::disallowed_methods, reason = "a command")]

use std::process::ExitCode;

use midlane_sweep::{CountingAllocator, internal::Maze};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> ExitCode {
    let number = |text: &str| text.parse::<u64>().expect("expected a seed, or FIRST..END");
    let seeds = std::env::args().skip(1).flat_map(|text| match text.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&text)..number(&text) + 1,
    });
    let (mut runs, mut failures) = (0, 0);
    for seed in seeds.filter(|&seed| Maze::plays(seed)) {
        runs += 1;
        if let Err(failure) = Maze::default().run(seed) {
            failures += 1;
            println!("{failure}");
        }
    }
    eprintln!("{failures} of {runs} seeds failed");
    ExitCode::from(u8::from(failures > 0))
}
