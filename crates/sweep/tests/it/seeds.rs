//! A quick fixed set of seeds.

use midlane_sweep::{Sweep, internal::Maze};

use crate::planted::{DEDICATED, LOCKSTEP};

fn assert_pass(seeds: impl IntoIterator<Item = u64>) {
    let sweep = Sweep::new(Maze::default());
    let failures = seeds.into_iter().filter_map(|seed| sweep.run(seed).err());
    let told: Vec<_> = failures.map(|failure| failure.to_string()).collect();
    assert!(told.is_empty(), "{}", told.join("\n"));
}

#[test]
fn the_first_seeds_pass() {
    let first = 0..30;
    assert!([DEDICATED, LOCKSTEP].iter().all(|seed| first.contains(seed)));
    assert_pass(first);
}

/// Each has once failed, and they differ in why.
#[test]
fn the_seeds_that_have_found_faults_pass() {
    assert_pass([
        196, 350, 355, 468, 616, 802, 818, 1118, 1208, 1398, 1845, 2070, 2346, 2814, 3505, 3531,
        4638, 6518, 8823,
    ]);
}
