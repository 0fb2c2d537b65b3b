//! The reader's game, as `midlane new` writes it.

include!(concat!(env!("OUT_DIR"), "/before.rs"));
