//! The world, as a game uses it.

extern crate midlane_world as midlane;

mod allocation;
mod bits;
mod desync;
mod entities;
mod joins;
mod limits;
mod values;
mod yard;

#[test]
fn what_would_break_determinism_does_not_compile_and_the_error_says_what_to_use() {
    trybuild::TestCases::new().compile_fail("tests/refused/*.rs");
}
