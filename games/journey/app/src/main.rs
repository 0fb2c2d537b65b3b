//! The `midlane` command, with Journey as its game.

use std::process::ExitCode;

use journey_rules::Journey;
use midlane::tools::Cli;

/// Where `cargo xtask web` puts the web client.
const WEB_DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../target/web");

fn main() -> ExitCode {
    Cli::new(Journey::new()).players(6).web_dir(WEB_DIR).window(journey_client::run).run()
}
