//! Navigation, through its public API.

#![allow(
    clippy::disallowed_types,
    clippy::disallowed_methods,
    reason = "the checks work in floats, apart from the code that they check, and read files"
)]

mod allocation;
mod crowds;
mod fixtures;
#[cfg(feature = "import")]
mod imports;
#[cfg(feature = "bake")]
mod levels;
mod limits;
mod meshes;
mod obstacles;
mod outlines;
mod paths;
#[cfg(feature = "import")]
mod reference;
mod scenarios;
mod sticks;
