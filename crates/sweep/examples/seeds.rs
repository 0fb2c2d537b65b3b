//! Plays seeds with no game but the small one, which builds in seconds: `seeds 0..100 4711`.

#![allow(clippy::disallowed_methods, reason = "a command")]

use std::process::ExitCode;

use midlane_sweep::{CountingAllocator, Maze, Sweep};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> ExitCode {
    let number = |text: &str| text.parse::<u64>().expect("expected a seed, or FIRST..END");
    let seeds = std::env::args().skip(1).flat_map(|text| match text.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&text)..number(&text) + 1,
    });
    let sweep = Sweep::new(Maze::default());
    let failures = seeds.filter_map(|seed| sweep.run(seed).err());
    ExitCode::from(failures.inspect(|failure| println!("{failure}")).count().min(1) as u8)
}
