//! Feeds Midlane's decoders with bytes that libFuzzer chooses. `cargo xtask fuzz NAME` runs it.
//!
//! A target fails by panicking, overflowing, hanging or outgrowing its memory. Each uses only the
//! public API and the documented formats, and has seeds that must get all the way in.

#![no_main]

extern crate midlane_world as midlane;

mod call;
mod deflate;
mod ends;
mod game;
mod gltf;
mod script;
mod targets;

use std::{env, fs, sync::LazyLock};

use targets::Target;

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = env::var("MIDLANE_FUZZ_TARGET").expect("MIDLANE_FUZZ_TARGET names a target");
    targets::find(&name).expect("there is a target of that name")
});

/// Writes the seeds into the corpus, which is the working folder.
fn sow() {
    for (number, seed) in (TARGET.seeds)().iter().enumerate() {
        assert!((TARGET.run)(seed).is_some(), "seed {number} is refused: has the format changed?");
        fs::write(format!("seed-{number}"), seed).expect("the corpus can be written");
    }
}

libfuzzer_sys::fuzz_target!(init: sow(), |input: &[u8]| {
    (TARGET.run)(input);
});
