//! The reader's game, with the tutorial's edits.

include!(concat!(env!("OUT_DIR"), "/after.rs"));
