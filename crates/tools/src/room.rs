//! The flags that say how a match is run, shared by every command that runs one.

use std::time::Duration;

use clap::{Args, ValueEnum, value_parser};
use midlane_sync::{LateInput, RoomOptions};

/// Covers a retransmitted input on a poor link, and keeps the replay short.
const REWIND_WINDOW: Duration = Duration::from_millis(100);

#[derive(Args, Clone)]
pub(crate) struct RoomFlags {
    /// The length of a tick, from 7 to 66
    #[arg(long, default_value_t = 16, value_parser = value_parser!(u32).range(7..=66))]
    tick_ms: u32,
    /// What becomes of an input that misses its tick
    #[arg(long, value_enum, default_value_t = Late::Carry)]
    late_input: Late,
}

#[derive(Clone, Copy, ValueEnum)]
enum Late {
    /// It is lost
    Drop,
    /// Its presses take effect on the next tick
    Carry,
    /// The server goes back, up to 100 ms, and simulates again
    Rewind,
}

impl RoomFlags {
    pub(crate) fn tick_ms(&self) -> u32 {
        self.tick_ms
    }

    pub(crate) fn options(&self) -> RoomOptions {
        let mut options = RoomOptions::default();
        options.late_input = match self.late_input {
            Late::Drop => LateInput::Drop,
            Late::Carry => LateInput::Carry,
            Late::Rewind => LateInput::Rewind(REWIND_WINDOW),
        };
        options
    }
}
