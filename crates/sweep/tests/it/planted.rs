//! The checks can fail: each planted fault is caught, by the check that is there for it.

use midlane_sweep::{
    Promise, Sweep,
    internal::{Flaw, Maze},
};

/// Seeds that pass when nothing is planted. The first ends in a long calm.
pub(crate) const DEDICATED: u64 = 0;
pub(crate) const LOCKSTEP: u64 = 3;

#[track_caller]
fn assert_caught(flaw: Flaw, seed: u64, promise: Promise, words: &str) {
    let failure = Maze::flawed(flaw).run(seed).expect_err("the flaw goes unnoticed");
    let told = failure.to_string();
    assert!(failure.promise() == promise && told.contains(words), "{told}");
}

#[test]
fn rules_that_read_outside_the_world_break_agreement() {
    assert_caught(Flaw::StrayState, LOCKSTEP, Promise::Agreement, "hashes were wrong");
}

#[test]
fn a_mole_that_the_fog_shows_breaks_secrecy() {
    assert_caught(Flaw::ThinFog, DEDICATED, Promise::Secrecy, "the other team's mole");
}

#[test]
fn a_press_that_is_applied_twice_is_caught() {
    assert_caught(Flaw::DoublePress, DEDICATED, Promise::AtMostOnce, "has taken effect twice");
}

#[test]
fn an_event_that_is_told_twice_is_caught() {
    assert_caught(Flaw::DoubleEvent, DEDICATED, Promise::AtMostOnce, "for the second time");
}

#[test]
fn a_runner_beyond_the_boundary_breaks_the_invariant() {
    assert_caught(Flaw::Ejection, DEDICATED, Promise::Invariant, "is off the mesh");
}

#[test]
fn a_slow_leak_shows_in_a_long_calm() {
    assert_caught(Flaw::Leak, DEDICATED, Promise::Memory, "of calm");
}

#[test]
fn a_player_who_stays_cut_off_breaks_recovery() {
    assert_caught(Flaw::LateHealing, DEDICATED, Promise::Recovery, "all is well at");
}

#[test]
fn a_games_own_invariant_is_checked_on_every_tenth_seed() {
    let sweep = Sweep::new(Maze::default()).invariant(|_, _| Err("it never holds".into()));
    let failure = sweep.run(9).unwrap_err();
    assert!(failure.promise() == Promise::Invariant && failure.to_string().contains("never holds"));
}

#[test]
fn a_quick_leak_shows_in_a_storm() {
    let sweep = Sweep::new(Maze::default()).invariant(|_, _| {
        std::hint::black_box(vec![0_u8; 64 << 10].leak());
        Ok(())
    });
    let failure = sweep.run(9).unwrap_err();
    assert!(failure.promise() == Promise::Memory && failure.to_string().contains("the lab holds"));
}

#[test]
fn a_panic_is_a_failure_of_its_seed() {
    let sweep = Sweep::new(Maze::default()).invariant(|_, _| panic!("out of cheese"));
    let failure = sweep.run(9).unwrap_err();
    assert!(failure.promise() == Promise::Soundness && failure.to_string().contains("cheese"));
}

#[test]
fn a_seed_fails_in_the_same_way_every_time() {
    let run = || Maze::flawed(Flaw::LateHealing).run(LOCKSTEP).unwrap_err();
    assert_eq!(run(), run());
}
