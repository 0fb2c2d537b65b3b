//! What is logged to standard error, and in which form.

use std::io::stderr;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Logs")]
pub(crate) struct Logs {
    /// The least that is logged: error, warn, info or debug [default: warn, or as -v says]
    #[arg(long, value_name = "LEVEL")]
    log_level: Option<Level>,
    /// Log one JSON object a line
    #[arg(long)]
    log_json: bool,
}

impl Logs {
    /// Only our own crates are heard: the others warn of things that a user can do nothing about.
    pub(crate) fn start(self, verbose: u8) {
        let level = [Level::WARN, Level::INFO, Level::DEBUG][usize::from(verbose.min(2))];
        let ours = Targets::new().with_target("midlane", self.log_level.unwrap_or(level));
        let text = tracing_subscriber::fmt::layer().with_writer(stderr);
        let lines =
            if self.log_json { text.json().flatten_event(true).boxed() } else { text.boxed() };
        // A game that has set up logging itself keeps its own.
        tracing_subscriber::registry().with(lines).with(ours).try_init().ok();
    }
}
