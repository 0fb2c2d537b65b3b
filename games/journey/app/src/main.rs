//! The `midlane` command, with Journey as its game.

use std::process::ExitCode;

use journey_rules::Journey;
use midlane::tools::Cli;

/// Where `cargo xtask web` puts the web client.
const WEB_DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../target/web");

fn main() -> ExitCode {
    let cli = Cli::new(Journey::new()).players(6).web_dir(WEB_DIR);
    #[cfg(feature = "window")]
    let cli = cli.window(journey_client::run);
    cli.run()
}
